! The host would never see `v` allocated.
program other_shape_serial
  implicit none
  real, allocatable :: u(:), v(:)
  allocate (u(4), source=1.0)
  !$acc serial
  v = u + 1
  !$acc end serial
end program
