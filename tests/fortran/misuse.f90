! Makes the mistake that its argument names.
program misuse
  use openacc
  use accx
  implicit none
  real :: a(4, 4) = 0
  type(accx_section) :: section
  character(20) :: mistake
  call get_command_argument(1, mistake)
  if (mistake == 'gaps') call acc_copyin(a(1:2, :))
  if (mistake == 'gaps_with_bytes') call acc_update_self(a(2, :), 16)
  if (mistake == 'negative_bytes') call acc_create(a, -4)
  if (mistake == 'absent') call acc_update_device(a(2, :))
  section = accx_section_of(a)
  section%slices(1)%first = 0
  if (mistake == 'slice') call accx_update_self(section)
  if (mistake == 'assumed_size') call enter(a)
contains
  subroutine enter(x)
    real :: x(*)
    call acc_copyin(x)
  end subroutine
end program
