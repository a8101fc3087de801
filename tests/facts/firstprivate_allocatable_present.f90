! A kernel's writes to firstprivate(w) stay private: the present w keeps its 1.
program q
  implicit none
  real, allocatable :: w(:)
  real :: r
  allocate(w(100)); w = 1
  !$acc data copy(w)
  !$acc serial firstprivate(w) copyout(r)
  w(1) = w(1) + 5
  r = w(1)
  !$acc end serial
  !$acc end data
  print *, 'expected 6 1, got', r, w(1)
  if (r /= 6 .or. w(1) /= 1) stop 1
end program
