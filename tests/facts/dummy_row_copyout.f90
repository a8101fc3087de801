! copyout(x) of an assumed-shape dummy whose actual is the row m(3,:) changes nothing else, in m or
! after it.
program q
  implicit none
  type t
    sequence
    real :: m(4, 100), after(4)
  end type
  type(t) :: s
  s%m = 1; s%after = 9
  call fill(s%m(3, :))
  print *, 'expected 2 1 9 9, got', s%m(3, 1), s%m(4, 1), s%after(1:2)
  if (any(s%m(4, :) /= 1) .or. any(s%after /= 9)) stop 1
contains
  subroutine fill(x)
    real, intent(out) :: x(:)
    integer :: i
    !$acc parallel loop copyout(x)
    do i = 1, size(x)
      x(i) = 2
    end do
  end subroutine
end program
