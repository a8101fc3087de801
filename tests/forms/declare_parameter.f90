! Named constants in declare and in a data clause.
! They are accepted, and the kernel reads their values.
module weights
  real, parameter :: w(3) = [0.25, 0.5, 0.25], scale = 8
  !$acc declare copyin(w)
end module
program declare_parameter
  use weights
  implicit none
  real :: r(3)
  integer :: i
  !$acc parallel loop copyin(scale) copyout(r)
  do i = 1, 3
    r(i) = scale * w(i)
  end do
  if (any(r /= [2, 4, 2])) stop 1
end program
