! A routine may use an IEEE module, around which gfortran saves the host's flags.
module screening
  implicit none
contains
  real function or_zero(x)
    use, intrinsic :: ieee_arithmetic
    !$acc routine seq
    real, value :: x
    or_zero = merge(0.0, x, ieee_is_nan(x) .or. .not. ieee_is_finite(x))
  end function
end module

program ieee_module
  use, intrinsic :: ieee_arithmetic
  use screening
  implicit none
  real :: a(3)
  integer :: i
  a = [2.0, ieee_value(1.0, ieee_quiet_nan), ieee_value(1.0, ieee_positive_inf)]
  !$acc parallel loop copy(a)
  do i = 1, 3
    a(i) = or_zero(a(i))
  end do
  if (any(a /= [2.0, 0.0, 0.0])) error stop
end program
