! Plain GCC does not tell that the array is there from its allocation. Once a
! directive has taken it for absent, one that needs its values must stop.
module neglected_data
  integer, allocatable :: work(:)
  !$acc declare create(work)
end module

program neglected
  use neglected_data
  implicit none
  allocate (work(100), source=1)
  if (command_argument_count() == 0) then
    !$acc serial create(work)
    work(1) = 2
    !$acc end serial
  else
    !$acc update device(work) if_present
  end if
  !$acc update self(work)
end program
