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
  if (mistake == 'wide_queue') call acc_wait(2_8**32)
  if (mistake == 'temporary') call attach
  if (mistake == 'polymorphic') call fetch(a)
contains
  subroutine enter(x)
    real :: x(*)
    call acc_copyin(x)
  end subroutine

  subroutine attach
    type holder
      real, pointer :: view(:)
    end type
    type point
      real :: x, y
    end type
    type(holder) :: h
    type(point), target :: points(3)
    h%view => points%y
    call acc_copyin(points)
    call acc_copyin(h)
    call acc_attach(h%view)
  end subroutine

  subroutine fetch(x)
    class(*) :: x(:, :)
    call acc_update_self(x)
  end subroutine
end program
