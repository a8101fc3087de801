! Fortran's intrinsics become calls that C programs don't make. Each result must agree with the host's.
program intrinsics
  implicit none
  integer, parameter :: dp = kind(1d0), count = 400, exact = 8, all = 14
  real(dp) :: x(count), device(all, count), host(all, count)
  integer :: i

  x = [((i - count / 2 + 0.5_dp * mod(i, 3)) * merge(1.0_dp, 0.37_dp, mod(i, 2) == 0), i = 1, count)]
  !$acc parallel loop copyin(x) copyout(device)
  do i = 1, count
    call evaluate(x(i), mod(i, 23) - 11, device(:, i))
  end do
  do i = 1, count
    call evaluate(x(i), mod(i, 23) - 11, host(:, i))
  end do

  if (any(device(:exact, :) /= host(:exact, :))) error stop 'an exact result differs'
  if (.not. near(device(exact + 1:all - 2, :), host(exact + 1:all - 2, :), 2d-15)) error stop 'a double differs'
  if (.not. near(device(all - 1:, :), host(all - 1:, :), 1d-6)) error stop 'a float differs'

contains

  subroutine evaluate(x, n, y)
    !$acc routine seq
    real(dp), value :: x
    integer, value :: n
    real(dp), intent(out) :: y(all)
    real :: short

    short = real(x)
    y(1) = x**n
    y(2) = short**n
    y(3) = mod(x, 1.7_dp)
    y(4) = modulo(short, -1.7)
    y(5) = nint(x) + 1000 * nint(short)
    y(6) = nint(x * 2d0**40, 8) + nint(short * 2.0**40, 8)
    y(7) = anint(x) + 1000 * anint(short)
    y(8) = scale(x, n)
    y(9) = sin(x) * cos(x)
    y(10) = abs(cmplx(x, n, dp))
    y(11) = aimag(exp(cmplx(n, x, dp)))
    y(12) = abs(x)**1.4_dp
    y(13) = sin(short) * cos(short)
    y(14) = abs(cmplx(short, n))
  end subroutine

  logical function near(a, b, tolerance)
    real(dp), intent(in) :: a(:, :), b(:, :), tolerance

    near = .not. any(.not. abs(a - b) <= tolerance * abs(b))
  end function
end program
