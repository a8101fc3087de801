! A kernel may call the library's `matmul`.
#include "tests/support/check.fi"

program matrix_product
  implicit none
  real(8) :: vectors(3, 40), m(3, 3)
  integer :: i

  vectors = 1
  m = 2
  !$acc parallel loop copy(vectors)
  do i = 1, 40
    vectors(:, i) = matmul(matmul(m, m), vectors(:, i))
  end do
  CHECK(all(vectors == 36))
end program
