! Loops with a step, whose range is more than their index's kind can hold.
#include "tests/support/check.fi"

program wide_ranges
  implicit none
  integer, parameter :: big = 2000000000
  call compare(-big, big, 1000000)
  call compare(big, -big, -3000000)
  call compare(1, huge(1) - 10**8, 10**8)
  call compare(big, -big, 7)
  call compare(-big, big, -7)
  call compare(5, 4, 2)
  call compare(4, 4, -2)
contains
  subroutine compare(first, last, step)
    integer, intent(in) :: first, last, step
    integer(8) :: expected, total, k
    integer :: i, j
    expected = 0
    do k = first, last, step
      expected = expected + k + 1
    end do
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = first, last, step
      total = total + i + 1
    end do
    CHECK(total == expected)
    total = 0
    !$acc parallel loop collapse(2) reduction(+:total)
    do j = 1, 3, 2
      do i = first, last, step
        total = total + i + 1
      end do
    end do
    CHECK(total == 2 * expected)
  end subroutine
end program
