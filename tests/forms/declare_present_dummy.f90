! declare present on an assumed-shape dummy argument.
! The procedure's kernels use the caller's device copy.
program declare_present_dummy
  implicit none
  real :: u(6,5) = 1
  !$acc data copy(u)
  call triple(u)
  if (any(u /= 1)) stop 1
  !$acc end data
  if (any(u /= 3)) stop 2
contains
  subroutine triple(a)
    real :: a(:,:)
    !$acc declare present(a)
    integer :: i, j
    !$acc parallel loop collapse(2)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i,j) = 3 * a(i,j)
      end do
    end do
  end subroutine
end program
