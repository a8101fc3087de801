! A private work array whose size is known only at run time.
! Each iteration has its own.
program private_runtime_size
  implicit none
  real :: r(500)
  integer :: i
  call columns(r, 12)
  if (any(r /= [(78.0*i, i = 1, 500)])) stop 1
contains
  subroutine columns(r, levels)
    real, intent(out) :: r(500)
    integer, intent(in) :: levels
    real :: w(levels)
    integer :: i, k
    !$acc parallel loop gang vector private(w) copyout(r)
    do i = 1, 500
      do k = 1, levels
        w(k) = i*k
      end do
      r(i) = sum(w)
    end do
  end subroutine
end program
