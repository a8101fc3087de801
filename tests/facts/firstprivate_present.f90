! The scalar argument alpha is firstprivate, so the kernel sees the host's 5, though coef is
! present.
program p
  implicit none
  real(8) :: coef(4) = 1, y(10) = 1
  !$acc enter data copyin(coef)
  coef(2) = 5
  call scale(coef(2), y)
  print *, 'expected 5, got', y(1)
  if (y(1) /= 5) stop 1
contains
  subroutine scale(alpha, y)
    real(8) :: alpha, y(10)
    integer :: i
    !$acc parallel loop copy(y) firstprivate(alpha)
    do i = 1, 10
      y(i) = alpha * y(i)
    end do
  end subroutine
end program
