! update device(a) if_present of a declare create allocatable sends the host's 1, which a later
! kernel sees.
module m_daip
  real, allocatable :: a(:)
  !$acc declare create(a)
end module
program p
  use m_daip
  use openacc
  real :: s
  integer :: i
  allocate(a(1000)); a = 1
  !$acc update device(a) if_present
  if (acc_get_device_type() /= acc_device_host) a = 0
  s = 0
  !$acc parallel loop present(a) reduction(+:s)
  do i = 1, 1000
    s = s + a(i)
  end do
  print *, 'expected 1000, got', s
  if (s /= 1000) stop 1
end program
