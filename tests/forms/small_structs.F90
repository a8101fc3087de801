! The host returns these in registers, and the GPU in memory.
#include "tests/support/check.fi"

module vectors
  implicit none
  type plane
    real(8) :: x, y
  end type
  type space
    real(4) :: x, y, z
  end type
contains
  type(plane) function added(a, b)
    !$acc routine seq
    type(plane), intent(in) :: a, b
    added%x = a%x + b%x
    added%y = a%y + b%y
  end function

  type(space) function turned(a)
    type(space), value :: a
    turned = space(a%y, a%z, a%x)
  end function
end module

program small_structs
  use vectors
  implicit none
  integer, parameter :: n = 40
  type(plane) :: p(n)
  type(space) :: s(n)
  integer :: i

  !$acc parallel loop copyout(p, s)
  do i = 1, n
    p(i) = added(plane(i + 0.5d0, 2d0 * i), plane(1d0, -1d0))
    s(i) = turned(space(real(i), 2.0, 3.0))
  end do
  CHECK(all(p%x == [(i + 1.5d0, i = 1, n)]))
  CHECK(all(p%y == [(2d0 * i - 1, i = 1, n)]))
  CHECK(all(s%x == 2 .and. s%y == 3 .and. s%z == [(i, i = 1, n)]))
end program
