! A loop directive on do concurrent, with a mask.
! The iterations that the mask selects run, on the device.
program do_concurrent
  implicit none
  integer :: a(20,10), i, j
  a = 0
  !$acc data copy(a)
  !$acc parallel loop
  do concurrent (j = 1:10, i = 1:20, i /= j)
    a(i,j) = 1
  end do
  if (any(a /= 0)) stop 1
  !$acc end data
  if (sum(a) /= 190) stop 2
end program
