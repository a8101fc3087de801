! A dummy argument may lead to a local variable: the host's, or by a new aim.
#include "tests/support/check.fi"

module chains
  implicit none
  integer, parameter :: n = 4000
contains
  subroutine through_host
    integer, target :: chain(n)
    chain = 1
    call count_up(chain)
    CHECK(chain(n) == n)
  contains
    subroutine count_up(same)
      integer, target :: same(:)
      integer :: i
      !$acc kernels
      do i = 1, n - 1
        same(i + 1) = chain(i) + 1
      end do
      !$acc end kernels
    end subroutine
  end subroutine

  subroutine aimed_anew(same)
    integer, pointer :: same(:)
    integer, target :: chain(n)
    integer :: i
    chain = 1
    same => chain
    !$acc kernels
    do i = 1, n - 1
      same(i + 1) = chain(i) + 1
    end do
    !$acc end kernels
    CHECK(chain(n) == n)
  end subroutine
end module

program pointer_dummies
  use chains
  integer, pointer :: p(:)
  call through_host
  call aimed_anew(p)
end program
