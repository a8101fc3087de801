! update self(s%z%im) brings the imaginary parts (3) and leaves the real parts (0), as update
! self(z%im) does.
program q
  implicit none
  type t
    complex :: z(4)
  end type
  type(t) :: s
  s%z = (2, 3)
  !$acc enter data copyin(s)
  s%z = 0
  !$acc update self(s%z%im)
  print *, 'expected (0,3), got', s%z(2)
  if (any(s%z /= (0, 3))) stop 1
end program
