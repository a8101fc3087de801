! A kernel sees what it writes to a scalar by another name.
#include "tests/support/check.fi"

module shared_counter
  implicit none
  integer :: counter
  common /counters/ counter
  !$acc declare create(/counters/)
contains
  subroutine set_counter
    !$acc routine seq
    counter = 9
  end subroutine
end module

program other_names
  use shared_counter
  implicit none
  integer, target :: n
  integer, pointer :: p
  integer :: seen

  n = 0
  p => n
  !$acc serial copy(n) copyout(seen)
  p = 5
  seen = n
  !$acc end serial
  CHECK(seen == 5 .and. n == 5)

  counter = 1
  !$acc update device(counter)
  !$acc serial copyout(seen)
  call set_counter
  seen = counter
  !$acc end serial
  CHECK(seen == 9)
end program
