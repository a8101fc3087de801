! Arrays with gaps, reversed and empty, for which GCC passes a wrong size.
module extent_cases
  use cases
  use openacc
  implicit none
  type field
    integer :: step = 1
    integer, allocatable :: a(:)
    integer, pointer :: now(:) => null(), next(:) => null(), scalar => null()
  end type
contains
  subroutine pointer_to_a_row_is_named_present(q)
    integer :: q, i
    integer, target :: a(n, n)
    integer, pointer :: row(:)
    a = 0
    !$acc data copy(a)
    row => a(n, :)
    !$acc parallel loop present(row) async(q)
    do i = 1, n
      row(i) = i
    end do
    !$acc wait
    !$acc end data
    call check(all(a(n, :) == from(1)) .and. all(a(:n - 1, :) == 0))
  end subroutine

  subroutine pointer_to_a_row_has_no_clause(q)
    integer :: q, i
    integer, target :: a(n, n)
    integer, pointer :: row(:)
    a = 0
    !$acc data copy(a)
    row => a(2, :)
    !$acc parallel loop async(q)
    do i = 1, n
      row(i) = i
    end do
    !$acc wait
    !$acc end data
    call check(all(a(2, :) == from(1)) .and. sum(a) == sum(from(1)))
  end subroutine

  subroutine pointer_runs_backwards(q)
    integer :: q, i
    integer, target :: a(n)
    integer, pointer :: back(:)
    a = 0
    back => a(n:1:-1)
    !$acc data copy(a)
    !$acc parallel loop present(back) async(q)
    do i = 1, n
      back(i) = i
    end do
    !$acc wait
    !$acc end data
    call check(all(back == from(1)))
  end subroutine

  subroutine section_of_an_entered_row(q)
    integer :: q, i
    integer, target :: a(n, n)
    integer, pointer :: row(:)
    a = 0
    row => a(1, :)
    !$acc enter data copyin(row) async(q)
    !$acc parallel loop present(row(3:n)) async(q)
    do i = 3, n
      row(i) = 1
    end do
    !$acc exit data copyout(row) async(q)
    !$acc wait
    call check(all(row(3:) == 1) .and. sum(a) == n - 2 .and. .not. acc_is_present(a(1, 1), 4))
  end subroutine

  subroutine add_to_now(f, q)
    type(field) :: f
    integer :: q, i
    !$acc parallel loop present(f) async(q)
    do i = lbound(f%now, 1), ubound(f%now, 1)
      f%now(i) = f%now(i) + f%step
    end do
  end subroutine

  subroutine pointer_to_a_strided_section(q)
    integer :: q
    type(field) :: f
    integer, target :: a(n, n)
    a = 0
    !$acc enter data copyin(f, a) async(q)
    f%now => a(3, :)
    !$acc enter data attach(f%now) async(q)
    call add_to_now(f, q)
    f%now => a(n:1:-1, n)
    !$acc enter data attach(f%now) async(q)
    call add_to_now(f, q)
    !$acc exit data detach(f%now) finalize async(q)
    !$acc exit data copyout(a) delete(f) async(q)
    !$acc wait
    call check(sum(a) == 2*n .and. a(3, n) == 2)
  end subroutine

  subroutine strided_component_is_updated(q)
    integer :: q
    type(field) :: f
    integer, target :: a(n, n)
    a = 1
    f%now => a(2, :)
    !$acc data copyin(a)
    a = 0
    !$acc update self(f%now) async(q)
    !$acc wait
    !$acc end data
    call check(all(a(2, :) == 1) .and. sum(a) == n)
  end subroutine

  subroutine two_strided_components_in_one_clause(q)
    integer :: q, i
    type(field) :: f
    integer, target :: a(n, n)
    a = 0
    a(:, 1) = from(0)
    f%now => a(n, 2:)
    f%next => a(n:2:-1, 1)
    !$acc enter data copyin(a, f) async(q)
    !$acc enter data copyin(f%now, f%next) async(q)
    !$acc parallel loop present(f%now, f%next) async(q)
    do i = 1, n - 1
      f%now(i) = f%next(i)
    end do
    !$acc exit data delete(f%now, f%next) async(q)
    !$acc exit data copyout(a) delete(f) async(q)
    !$acc wait
    call check(all(f%now == [(n - i, i=1, n - 1)]) .and. .not. acc_is_present(a))
  end subroutine

  subroutine kernel_on_a_pointer_to_a_component(q)
    type point
      integer :: x, y, z
    end type
    integer :: q, i
    type(point), target :: points(n)
    integer, pointer :: y(:)
    points = point(1, 2, 3)
    y => points%y
    !$acc data copy(points)
    !$acc parallel loop present(y) async(q)
    do i = 1, n
      y(i) = i
    end do
    !$acc wait
    !$acc end data
    call check(all(points%y == from(1)) .and. all(points%x == 1))
  end subroutine

  subroutine bounds_cross_by_more_than_one(q)
    integer :: q, seen(2)
    integer, volatile :: first = 5, last = 2
    integer, allocatable :: a(:)
    type(field) :: f
    allocate (a(first:last), f%a(first:last))
    !$acc enter data create(a) copyin(f) async(q)
    !$acc enter data copyin(f%a) async(q)
    !$acc serial present(a, f) copyout(seen) async(q)
    seen(1) = size(a)
    seen(2) = size(f%a)
    !$acc end serial
    !$acc update self(a, f%a) async(q)
    !$acc exit data delete(f%a) async(q)
    !$acc exit data delete(a, f) async(q)
    !$acc wait
    call check(all(seen == 0) .and. .not. acc_is_present(f%step, 4))
  end subroutine

  subroutine routines_on_nothing(q)
    integer :: q, a(n)
    integer, allocatable :: empty(:), never(:)
    allocate (empty(0), never(n))
    call acc_copyin_async(empty, q)
    call acc_create_async(a(5:4), q)
    call acc_update_self_async(empty, q)
    call acc_copyout_async(empty, q)
    call acc_delete_async(never, q)
    call acc_copyout_finalize(never)
    call acc_copyin(a, 0)
    call check(.not. acc_is_present(a))
  end subroutine
end module

program extents
  use extent_cases
  implicit none
  call on_both('pointer_to_a_row_is_named_present', pointer_to_a_row_is_named_present)
  call on_both('pointer_to_a_row_has_no_clause', pointer_to_a_row_has_no_clause)
  call on_both('pointer_runs_backwards', pointer_runs_backwards)
  call on_both('section_of_an_entered_row', section_of_an_entered_row)
  call on_both('pointer_to_a_strided_section', pointer_to_a_strided_section)
  call on_both('strided_component_is_updated', strided_component_is_updated)
  call on_both('two_strided_components_in_one_clause', two_strided_components_in_one_clause)
  call on_both('kernel_on_a_pointer_to_a_component', kernel_on_a_pointer_to_a_component)
  call on_both('bounds_cross_by_more_than_one', bounds_cross_by_more_than_one)
  call on_both('routines_on_nothing', routines_on_nothing)
  call require_a_case()
end program
