! With -Mbounds, checks stand between the nests of a construct and inside them.
#include "tests/support/check.fi"

module subscripts
  implicit none
  type domain
    real(8), allocatable :: u(:)
  end type
contains
  integer function next(counter)
    !$acc routine seq
    integer, intent(inout) :: counter
    counter = counter + 1
    next = counter
  end function

  subroutine shift(d, n)
    real(8) :: d(:, :)
    integer :: n
    !$acc kernels
    d(2:n, :) = d(1:n - 1, :) + 1
    !$acc end kernels
  end subroutine
end module

program bounds_checks
  use subscripts
  implicit none
  type(domain) :: domains(2)
  real(8) :: d(40, 9), sums(9)
  integer :: j, k, n, calls

  n = 37
  d = 1
  call shift(d, n)
  CHECK(all(d(1, :) == 1) .and. all(d(2:n, :) == 2) .and. all(d(n + 1:, :) == 1))

  !$acc kernels
  do j = 1, 9
    sums(j) = sum(d(1:n, j)) + j
  end do
  !$acc end kernels
  CHECK(all(sums == [(73 + j, j = 1, 9)]))

  k = 2
  allocate (domains(k)%u(300), source=1d0)
  !$acc data copyin(domains) copy(domains(k)%u)
  !$acc kernels
  domains(k)%u(:) = domains(k)%u(:) * 2
  !$acc end kernels
  !$acc end data
  CHECK(all(domains(k)%u == 2))

  calls = 0
  !$acc kernels
  d(:, next(calls)) = 5
  !$acc end kernels
  CHECK(calls == 1 .and. all(d(:, 1) == 5) .and. d(2, 2) == 2)
end program
