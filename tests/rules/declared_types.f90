! `declare create` on derived types and pointers.
module declared_type_cases
  use cases
  use openacc
  implicit none
  type field
    integer :: step = 1
    integer, allocatable :: a(:)
  end type
  type(field) :: global
  type(field), allocatable :: globals(:)
  integer, pointer :: current(:)
  !$acc declare create(global, globals, current)
contains
  subroutine declared_type_takes_components(q)
    integer :: q, i
    global%a = from(0)
    !$acc enter data copyin(global%a) async(q)
    !$acc parallel loop async(q)
    do i = 1, n
      global%a(i) = global%a(i) + 1
    end do
    !$acc exit data copyout(global%a) async(q)
    !$acc wait
    call check(all(global%a == from(1)))
    deallocate (global%a)
  end subroutine

  subroutine declared_array_of_types_takes_components(q)
    integer :: q, i
    allocate (globals(2))
    globals(2)%a = from(0)
    !$acc enter data copyin(globals(2)%a) async(q)
    !$acc parallel loop async(q)
    do i = 1, n
      globals(2)%a(i) = globals(2)%a(i) + 1
    end do
    !$acc exit data copyout(globals(2)%a) async(q)
    !$acc wait
    call check(all(globals(2)%a == from(1)))
    deallocate (globals)
  end subroutine

  subroutine declared_pointer_swaps(q)
    integer :: q, i, k
    integer, target :: a(n, 2)
    a = 0
    !$acc data copy(a)
    do k = 1, 2
      current => a(:, k)
      !$acc enter data attach(current) async(q)
      !$acc parallel loop async(q)
      do i = 1, n
        current(i) = k
      end do
      !$acc exit data detach(current) async(q)
      !$acc wait
    end do
    !$acc end data
    nullify (current)
    call check(all(a(:, 1) == 1) .and. all(a(:, 2) == 2))
  end subroutine
end module

program declared_types
  use declared_type_cases
  implicit none
  call on_both('declared_type_takes_components', declared_type_takes_components)
  call on_both('declared_array_of_types_takes_components', declared_array_of_types_takes_components)
  call on_both('declared_pointer_swaps', declared_pointer_swaps)
  call require_a_case()
end program
