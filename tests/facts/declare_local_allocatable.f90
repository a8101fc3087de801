! A procedure's own allocatable is in declare create.
! It is present from each allocate until the procedure returns.
program declare_local_allocatable
  implicit none
  if (total(10) /= 55) stop 1
  if (total(100) /= 5050) stop 2
contains
  integer function total(n)
    integer, intent(in) :: n
    integer, allocatable :: work(:)
    !$acc declare create(work)
    integer :: i
    allocate(work(n)); work = 0
    !$acc parallel loop present(work)
    do i = 1, n
      work(i) = i
    end do
    !$acc update self(work)
    total = sum(work)
  end function
end program
