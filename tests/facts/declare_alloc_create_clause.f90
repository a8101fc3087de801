! A declare create allocatable is present from its allocation, so update self brings back the
! kernel's 2.
module m_dacc
  real, allocatable :: a(:)
  !$acc declare create(a)
end module
program p
  use m_dacc
  integer :: i
  allocate(a(1000)); a = 1
  !$acc parallel loop create(a)
  do i = 1, 1000
    a(i) = 2
  end do
  !$acc update self(a)
  print *, 'expected 2, got', a(5)
  if (any(a /= 2)) stop 1
end program
