! On the device too, an allocatable keeps its memory when gfortran's library
! computes its new value.
#include "tests/support/check.fi"

module shifts
  implicit none
contains
  subroutine rotate(v, u)
    !$acc routine seq
    integer, allocatable :: v(:)
    integer :: u(4)
    v = cshift(u, 2)
  end subroutine
end module

program library_results
  use shifts
  implicit none
  integer, allocatable :: u(:), v(:), t(:), fresh(:), a(:, :)
  integer :: j

  allocate (u(4), v(0:3), t(4), a(4, 4))
  u = [1, 2, 3, 4]
  !$acc kernels
  v = cshift(u, 1)
  a = spread(v, 2, 4)
  !$acc end kernels
  CHECK(lbound(v, 1) == 0 .and. all(v == [2, 3, 4, 1]) .and. all(a(:, 3) == v))

  !$acc serial
  v = maxval(a, 2) - eoshift(u, 1)
  !$acc end serial
  CHECK(all(v == [0, 0, 0, 1]))

  !$acc parallel loop private(t, fresh)
  do j = 1, 4
    t = cshift(u, j)
    fresh = pack(t, t > 0)
    a(:, j) = fresh
    deallocate (fresh)
  end do
  CHECK(all(a(1, :) == [2, 3, 4, 1]))

  !$acc serial
  call rotate(v, u)
  !$acc end serial
  CHECK(all(v == [3, 4, 1, 2]))
end program
