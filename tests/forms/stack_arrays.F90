! -Ofast would put array temporaries and automatic arrays on the stack.
#include "tests/support/check.fi"

program stack_arrays
  implicit none
  integer :: a(40, 3), i, j, n

  n = 40 + command_argument_count()
  a = spread([(i, i = 1, n)], 2, 3)
  !$acc kernels
  a(1:n, :) = a(n:1:-1, :)
  !$acc end kernels
  CHECK(all(a(:, 2) == [(i, i = n, 1, -1)]))

  !$acc parallel loop
  do j = 1, 3
    a(1:n, j) = a(n:1:-1, j) + j
  end do
  CHECK(all(a(:, 2) == [(i + 2, i = 1, n)]))
end program
