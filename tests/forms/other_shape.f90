! Memory that a kernel allocated for `v` would be lost to the host.
program other_shape
  implicit none
  real, allocatable :: u(:), v(:)
  allocate (u(4), v(3), source=1.0)
  !$acc kernels
  v = cshift(u, 1)
  !$acc end kernels
end program
