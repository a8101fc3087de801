! `loop seq` may stand before any loop, and a construct may have any name. A
! reduction or an atomic may be of any numeric type.
#include "tests/support/check.fi"

program sequential_loops
  implicit none
  integer :: a(8, 4), i, j, pass, root, square
  complex(8) :: waves(20), sum_of_all
  integer(2) :: bins(20)

  a = 0
  type_loop: do pass = 1, 1
    !$acc parallel loop copy(a)
    do j = 1, 4
      !$acc loop seq
      do i = 1, 8
        if (i > j) exit
        a(i, j) = 1
      end do
    end do
  end do type_loop
  CHECK(sum(a) == 10)

  root = 0
  square = -1
  !$acc kernels loop seq private(square) copy(root)
  search: do
    square = root * root
    if (square >= 81) exit search
    root = root + 1
  end do search
  !$acc end kernels loop
  CHECK(root == 9 .and. square == -1)

  waves = 0
  bins = 0
  sum_of_all = 0
  !$acc parallel loop reduction(+:waves, bins) copy(sum_of_all)
  do i = 1, 200
    waves(mod(i, 20) + 1) = waves(mod(i, 20) + 1) + (1, 2)
    bins(mod(i, 20) + 1) = bins(mod(i, 20) + 1) + 1_2
    !$acc atomic
    sum_of_all = sum_of_all + (1, -1)
  end do
  CHECK(all(waves == (10, 20)) .and. all(bins == 10))
  CHECK(sum_of_all == (200, -200))
end program
