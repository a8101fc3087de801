! A routine has an automatic array, which -Ofast would put on the stack.
! It links with device code, and gives each call its own array.
module physics
contains
  real function column(n, x)
    !$acc routine seq
    integer, value :: n
    real, value :: x
    real :: w(n)
    integer :: k
    do k = 1, n
      w(k) = x + k
    end do
    column = w(1 + mod(int(x), n)) + w(n)
  end function
end module
program routine_automatic
  use physics
  implicit none
  real :: r(64)
  integer :: i, n
  n = 8 + command_argument_count()
  !$acc parallel loop copyout(r)
  do i = 1, 64
    r(i) = column(n, real(i))
  end do
  if (any(r /= [(2.0*i + 9 + mod(i, 8), i = 1, 64)])) stop 1
end program
