! 2.13: a declared common block is one on the device, for every source.
#include "tests/support/check.fi"

program declare_common
  use openacc
  implicit none
  integer :: step, levels(4), seen
  real :: total
  common /state/ step, levels
  common total
  !$acc declare create(/state/, total)
  !$acc routine(advance) seq
  external advance

  CHECK(acc_is_present(levels))
  step = 1
  levels = 0
  !$acc update device(/state/)
  step = 100
  !$acc serial copyout(seen)
  call advance
  seen = step + levels(2)
  !$acc end serial
  CHECK(seen == 7 .and. step == 100)
  !$acc update self(/state/, total)
  CHECK(step == 2 .and. all(levels == [0, 5, 0, 0]) .and. total == 2.5)
end program
