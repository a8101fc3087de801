! 2.6.1: the lanes share a variable also if they reach it by another name.
#include "tests/support/check.fi"

module columns
  implicit none
contains
  subroutine mark(flag, condition)
    !$acc routine seq
    integer :: flag
    logical :: condition
    if (condition) flag = 1
  end subroutine

  subroutine double(x, twice)
    !$acc routine seq
    integer :: x, twice
    twice = 2 * x
  end subroutine

  subroutine column(first, total)
    !$acc routine vector
    integer :: first, total, work(40), k
    !$acc loop vector
    do k = 1, 40
      call level(k)
    end do
    total = sum(work)
  contains
    subroutine level(at)
      !$acc routine seq
      integer :: at
      work(at) = first + at
    end subroutine
  end subroutine
end module

program lanes_share_indirectly
  use columns
  implicit none
  integer :: totals(4), flags(4), doubled(40, 4), flag, temporary, i, k
  complex(8) :: waves(4), wave
  complex :: phases(4), phase

  !$acc parallel loop gang private(wave, phase) copyout(totals, flags, waves, phases, doubled)
  do i = 1, 4
    call column(i, totals(i))
    flag = 0
    wave = 0
    phase = (0, 1)
    !$acc loop vector
    do k = 1, 40
      call mark(flag, k == 10 * i + 5)
      if (k == i + 3) wave = cmplx(k, -k, 8)
      if (k == i + 7) phase%re = k
      ! This one is read too, so it stays each lane's own.
      call double(k, temporary)
      doubled(k, i) = temporary
    end do
    flags(i) = flag
    waves(i) = wave
    phases(i) = phase
  end do
  CHECK(phases(2) == (9, 1))
  CHECK(all(totals == [860, 900, 940, 980]) .and. all(flags == [1, 1, 1, 0]))
  CHECK(all(waves == [4, 5, 6, 7] * (1, -1)) .and. sum(doubled) == 4 * 1640)
end program
