! update device of a declare global sends it.
module m_duf
  integer :: n = 0
  !$acc declare create(n)
end module
program p
  use m_duf
  integer :: r
  n = 5
  !$acc update device(n)
  !$acc serial copyout(r)
  r = n
  !$acc end serial
  print *, 'expected 5, got', r
  if (r /= 5) stop 1
end program
