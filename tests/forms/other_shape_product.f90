! gfortran inlines this product, with an allocation of its own.
program other_shape_product
  implicit none
  real, allocatable :: a(:, :), b(:, :)
  allocate (b(3, 3), source=1.0)
  !$acc kernels
  a = matmul(b, b)
  !$acc end kernels
end program
