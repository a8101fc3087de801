! The module accx: sections in Fortran's order, pitched arrays, and clauses.
program extensions
  use, intrinsic :: iso_c_binding
  use openacc
  use accx
  implicit none
  integer, target :: a(5, 4), b(5, 4), original(5, 4)
  integer :: n

  original = reshape([(n, n = 1, 20)], shape(original))
  call updates
  call pitched
  call clauses
  call accx_trim

contains

  subroutine updates
    type(accx_section) :: row
    a = original
    call acc_copyin(a)
    row = accx_section_of(a)
    row%slices(1) = accx_slice(extent=5, first=2, count=1)
    a = -original
    call accx_update_device(row, async=1)
    call acc_wait(1)
    a = 0
    row%slices(1) = accx_slice(extent=5, first=5, count=2, step=-3)
    call accx_update_self(row)
    b = 0
    b(2, :) = -original(2, :)
    b(5, :) = original(5, :)
    if (any(a /= b)) stop 1
    call acc_delete(a)
  end subroutine

  subroutine pitched
    type(accx_section) :: matrix, stack, column
    matrix = accx_malloc_pitched(c_sizeof(n), 5, 4)
    stack = accx_malloc_pitched(c_sizeof(n), 5, 4, 3)
    if (matrix%rank /= 2 .or. any(stack%slices(:3)%count /= [5, 4, 3])) stop 2
    if (matrix%slices(1)%extent <= 5 .or. matrix%slices(2)%extent /= 4) stop 3
    call accx_memcpy_to_device(matrix, accx_section_of(original))
    stack%slices(3) = accx_slice(extent=3, first=3, count=1)
    call accx_memcpy_device(stack, matrix, async=2)
    call accx_memcpy_from_device(accx_section_of(b), stack, async=2)
    call acc_wait(2)
    if (any(b /= original)) stop 4
    column = matrix
    column%slices(2) = accx_slice(extent=4, first=4, count=1)
    call accx_memcpy_from_device(accx_section_of(b(:, 1)), column)
    if (any(b(:, 1) /= original(:, 4))) stop 5
    call acc_free(matrix%array)
    call acc_free(stack%array)
  end subroutine

  subroutine clauses
    type(accx_clause), target :: list(2)
    type(accx_dimension), target :: row
    integer(c_size_t) :: structured, dynamic
    a = original
    ! The implicit copy doesn't change how the explicitly named bytes move.
    list(1) = accx_clause(accx_copyin, data=c_loc(a), element_size=c_sizeof(a))
    list(2) = accx_clause(accx_copy, accx_implicit, c_loc(a), c_sizeof(a))
    call accx_data_begin(accx_directive(c_loc(list), 2))
    call accx_enter_data(accx_directive(c_loc(list), 1))
    if (.not. accx_get_counts(a, structured, dynamic)) stop 6
    if (structured == 0 .or. dynamic /= 1) stop 7
    list(1)%action = accx_delete
    call accx_exit_data(accx_directive(c_loc(list), 1))
    a = 0
    row = accx_dimension(count=4, stride=5 * c_sizeof(n))
    list(1) = accx_clause(accx_self, 0, c_loc(a(3, 1)), c_sizeof(n), 1, c_loc(row))
    call accx_update(accx_directive(c_loc(list), 1))
    call accx_data_end
    if (any(a(3, :) /= original(3, :)) .or. count(a /= 0) /= 4) stop 8
    if (accx_get_counts(a, structured, dynamic)) stop 9
  end subroutine
end program
