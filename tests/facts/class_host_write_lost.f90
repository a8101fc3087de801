! The host's write to this%step stays while a queued kernel names only this%a.
module m_ctq
  type t
    real :: a(100), b(100)
    integer :: step = 0
  end type
contains
  subroutine work(this)
    class(t) :: this
    integer :: i
    !$acc parallel loop copyout(this%a) async(1)
    do i = 1, 100
      this%a(i) = 2
    end do
    this%step = this%step + 1
    !$acc wait
  end subroutine
end module
program q
  use m_ctq
  type(t) :: x
  call work(x)
  print *, 'expected 2 1, got', x%a(1), x%step
  if (x%a(1) /= 2 .or. x%step /= 1) stop 1
end program
