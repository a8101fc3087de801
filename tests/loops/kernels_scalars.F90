! A scalar of a `kernels` construct is one variable for all its launches and for
! the host's part, by whatever name they reach it.
#include "tests/support/check.fi"

module clock
  implicit none
  integer :: step
  !$acc declare create(step)
end module

program kernels_scalars
  use clock
  implicit none
  integer :: a(40), b(40), i

  a = [(i, i = 1, 40)]
  call private_to_a_loop_in_order()
  call index_with_a_device_copy()
  call address_taken_inside()
  call pointer_from_outside()

contains
  subroutine private_to_a_loop_in_order()
    integer :: t, factor, work(40)
    b = 0
    !$acc kernels loop private(factor, work)
    do t = 1, 3
      factor = a(t)
      work = a * factor
      b = b + work(40:1:-1)
    end do
    CHECK(b(1) == 240 .and. b(40) == 6)
  end subroutine

  subroutine index_with_a_device_copy()
    integer :: t
    b = 0
    t = 0
    !$acc kernels copy(t)
    do t = 1, 3
      b = b + t
    end do
    do step = 1, 4
      if (step == 3) exit
      b = b + 10 * step
    end do
    b = b + 100 * step
    !$acc end kernels
    CHECK(t == 4 .and. all(b == 336))
  end subroutine

  subroutine address_taken_inside()
    integer :: level
    level = 2
    !$acc kernels
    associate (same => level)
      same = a(3)
      b = same
    end associate
    b = b + level
    !$acc end kernels
    CHECK(level == 3 .and. all(b == 6))
  end subroutine

  subroutine pointer_from_outside()
    integer, target :: limit
    integer, pointer :: alias
    integer :: t, k
    limit = 30
    alias => limit
    b = 0
    !$acc kernels copy(limit)
    do t = 1, limit
      alias = 7
      b = b + 1
    end do
    do k = 1, 40
      limit = a(k)
      b(k) = b(k) + alias
    end do
    !$acc end kernels
    CHECK(all(b == 30 + a))
  end subroutine
end program
