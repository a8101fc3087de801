! update self(c(2)) of a polymorphic array brings all of that element, the extension's e too.
module m_uce
  type t
    real :: x
  end type
  type, extends(t) :: t2
    real :: e
  end type
contains
  subroutine pull(c)
    class(t) :: c(:)
    !$acc update self(c(2))
  end subroutine
end module
program p
  use m_uce
  type(t2) :: o(4)
  o = t2(1, 1)
  !$acc enter data copyin(o)
  o = t2(0, 0)
  call pull(o)
  print *, 'expected 1 1, got', o(2)
  if (o(2)%x /= 1 .or. o(2)%e /= 1) stop 1
end program
