! One directive names a variable in two clauses, and a parent beside its component.
! The clauses merge.
program same_variable_twice
  implicit none
  type :: grid
    integer :: n
    real, allocatable :: h(:)
  end type
  type(grid) :: g
  real :: a(10) = 2
  integer :: i
  g%n = 10; allocate(g%h(10)); g%h = 3
  !$acc enter data copyin(g%h, g)
  !$acc parallel loop copyin(a) copyout(a) present(g, g%h)
  do i = 1, g%n
    a(i) = a(i) * g%h(i)
  end do
  !$acc exit data delete(g, g%h)
  if (any(a /= 6)) stop 1
end program
