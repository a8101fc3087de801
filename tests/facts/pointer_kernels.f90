! p = p + 1 on a pointer array in kernels adds 1 to each element. It shows only on a GPU.
program q
  real, pointer :: p(:)
  allocate(p(100)); p = 1
  !$acc kernels
  p = p + 1
  !$acc end kernels
  if (any(p /= 2)) stop 1
end program
