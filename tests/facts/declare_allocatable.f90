! A module allocatable is named in declare create, then allocated and deallocated twice.
! Allocate also creates the device copy, so update and present work at once.
module store
  real, allocatable :: q(:)
  !$acc declare create(q)
end module
program declare_allocatable
  use store
  use openacc
  implicit none
  integer :: n
  do n = 8, 16, 8
    allocate(q(n)); q = n
    if (.not. acc_is_present(q)) stop 1
    !$acc update device(q)
    q = 0
    !$acc update self(q)
    if (any(q /= n)) stop 2
    deallocate(q)
  end do
end program
