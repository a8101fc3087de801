! An update of a(1:100), of which only a(1:50) is present, is an error (as in C), or moves it all.
program p
  implicit none
  character(200) :: self
  integer :: status
  if (command_argument_count() == 1) then
    call body(100)
    stop
  end if
  call get_command_argument(0, self)
  call execute_command_line(trim(self)//' child', exitstat=status)
  print *, 'expected a failing child, got status', status
  if (status == 0) stop 1
contains
  subroutine body(n)
    integer :: n
    real :: a(n)
    a = 1
    !$acc enter data copyin(a(1:50))
    !$acc update self(a(1:100))
  end subroutine
end program
