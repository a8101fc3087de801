! A module's declare create array is first used by a kernel with no clause for it.
! Allocate made the device copy, so the kernel's values stay there until the update.
module scratch
  real, allocatable :: flux(:)
  !$acc declare create(flux)
end module
program declare_module_default
  use scratch
  implicit none
  integer :: i
  allocate(flux(40)); flux = -1
  !$acc parallel loop default(present)
  do i = 1, 40
    flux(i) = i
  end do
  if (any(flux /= -1)) stop 1
  !$acc update self(flux)
  if (any(flux /= [(i, i = 1, 40)])) stop 2
end program
