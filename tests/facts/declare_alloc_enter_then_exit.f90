! exit data delete does not end a declare create array: update self then brings the kernel's 2.
module m_daee
  real, allocatable :: a(:)
  !$acc declare create(a)
end module
program p
  use m_daee
  integer :: i
  allocate(a(1000)); a = 1
  !$acc update device(a)
  !$acc enter data create(a)
  !$acc parallel loop present(a)
  do i = 1, 1000
    a(i) = 2
  end do
  !$acc exit data delete(a) finalize
  !$acc update self(a)
  print *, 'expected 2, got', a(5)
  if (any(a /= 2)) stop 1
end program
