! After swapping two declare create pointers, update self(u) brings the kernel's 2.
module m_dps
  real, pointer :: u(:), v(:)
  !$acc declare create(u, v)
end module
program p
  use m_dps
  real, pointer :: t(:)
  integer :: i
  allocate(u(1000), v(1000)); u = 1; v = 0
  !$acc update device(u, v)
  !$acc parallel loop present(u, v)
  do i = 1, 1000
    v(i) = u(i) + 1
  end do
  t => u; u => v; v => t
  !$acc update self(u)
  print *, 'expected 2, got', u(5)
  if (any(u /= 2)) stop 1
end program
