! 2.6.1: the lanes share a routine's local arrays, and a gang's scalars.
#include "tests/support/check.fi"

module columns
  implicit none
  integer, parameter :: levels = 40
contains
  subroutine fill(work, value, found)
    !$acc routine vector
    real :: work(levels), value
    logical :: found
    integer :: k
    !$acc loop vector
    do k = 1, levels
      work(k) = value
      if (k == 7) found = .true.
    end do
  end subroutine

  real function total(value)
    !$acc routine vector
    real :: value, work(levels), bins(20)
    logical :: found
    integer :: k
    found = .false.
    call fill(work, value, found)
    bins = 0
    !$acc loop vector reduction(+:bins)
    do k = 1, levels
      bins(mod(k, 20) + 1) = bins(mod(k, 20) + 1) + work(k)
    end do
    total = merge(sum(bins), -1.0, found)
  end function
end module

program column_routines
  use columns
  implicit none
  real :: totals(4)
  integer :: counts(4), n, j, k

  !$acc parallel loop gang copyout(totals, counts)
  do j = 1, 4
    totals(j) = total(real(j))
    n = 0
    !$acc loop vector
    do k = 1, levels
      !$acc atomic
      n = n + 1
    end do
    counts(j) = n
  end do
  CHECK(all(totals == levels * [1, 2, 3, 4]) .and. all(counts == levels))
end program
