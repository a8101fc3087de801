! A reduction clause on an outer loop also holds for the loops inside it.
#include "tests/support/check.fi"

module sums
  implicit none
contains
  subroutine add(total, x)
    !$acc routine seq
    real(8) :: total, x
    total = total + x
  end subroutine

  subroutine count_cells(n, cells)
    !$acc routine worker
    integer :: n, cells, i, j
    cells = 0
    !$acc loop worker reduction(+:cells)
    do j = 1, n
      !$acc loop vector
      do i = 1, n
        cells = cells + 1
      end do
    end do
  end subroutine
end module

program reduce_inward
  use sums
  implicit none
  real(8) :: total, rows(6)
  complex(8) :: wave
  integer :: cells(2), i, j, k

  total = 0
  wave = 0
  rows = 0
  !$acc parallel loop gang reduction(+:total, wave, rows) copyout(cells)
  do k = 1, 2
    call count_cells(12, cells(k))
    !$acc loop worker
    do j = 1, 6
      !$acc loop vector
      do i = 1, 40
        call add(total, 1d0)
        wave%im = wave%im + 1
        rows(j) = rows(j) + j
      end do
    end do
  end do
  CHECK(all(cells == 144) .and. total == 480 .and. wave == (0, 480))
  CHECK(all(rows == 80 * [1, 2, 3, 4, 5, 6]))
end program
