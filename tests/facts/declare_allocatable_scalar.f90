! A declare create allocatable scalar is present once allocated, so update device works and the
! kernel sees 1.
module m_das
  real, allocatable :: s
  !$acc declare create(s)
end module
program p
  use m_das
  real :: r
  allocate(s)
  s = 1
  !$acc update device(s)
  !$acc serial copyout(r)
  r = s
  !$acc end serial
  print *, 'expected 1, got', r
  if (r /= 1) stop 1
end program
