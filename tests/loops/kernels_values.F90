! What one launch of a `kernels` construct computes reaches the next, also if
! nothing reads it after the construct.
#include "tests/support/check.fi"

module fields
  implicit none
  type field
    real(8), allocatable :: v(:, :), w(:, :)
    real(8) :: dt = 0.5
  end type
contains
  subroutine fill_inside(a, n)
    integer :: n, last, i
    real(8) :: a(n)
    !$acc kernels
    last = n - 1
    do i = 2, last
      a(i) = 1
    end do
    !$acc end kernels
  end subroutine

  subroutine scale(a, dt, dx, weight)
    real(8) :: a(:), dt, dx, factor
    real(8), optional :: weight
    !$acc kernels
    factor = dt / dx
    if (present(weight)) factor = factor * weight
    a = a * factor
    !$acc end kernels
  end subroutine

  ! Here the values are bounds that gfortran keeps in temporaries.
  subroutine step(self)
    class(field) :: self
    !$acc kernels
    self%v = self%v + self%dt * self%w
    where (self%w > 1) self%w = -self%v
    !$acc end kernels
  end subroutine
end module

program kernels_values
  use fields
  implicit none
  real(8) :: a(40)
  type(field) :: f

  a = 0
  call fill_inside(a, 40)
  call scale(a, 4d0, 2d0)
  call scale(a, 4d0, 2d0, 3d0)
  CHECK(a(1) == 0 .and. all(a(2:39) == 12) .and. a(40) == 0)

  allocate(f%v(16, 3), source=1d0)
  f%w = spread([1d0, 2d0, 4d0], 1, 16)
  !$acc data copy(f, f%v, f%w)
  call step(f)
  !$acc end data
  CHECK(all(f%v == spread([1.5d0, 2d0, 3d0], 1, 16)))
  CHECK(all(f%w == spread([1d0, -2d0, -3d0], 1, 16)))
end program
