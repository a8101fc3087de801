! A kernel on a dummy whose actual is a(n:1:-1) works on a device copy: with copyin the host keeps
! its 1.
program q
  use openacc
  implicit none
  real :: a(1000)
  a = 1
  call f(a(1000:1:-1))
  print *, 'expected 1, got', a(5)
  if (any(a /= 1) .and. acc_get_device_type() /= acc_device_host) stop 1
contains
  subroutine f(x)
    real :: x(:)
    integer :: i
    !$acc parallel loop copyin(x)
    do i = 1, size(x)
      x(i) = 2
    end do
  end subroutine
end program
