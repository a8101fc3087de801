! An `async` kernel that passes a local variable on leaves no copy under way to it.
#include "tests/support/check.fi"

module weights
  implicit none
  type settings
    real(8) :: dt
  end type
contains
  real(8) function second(w)
    real(8), intent(in) :: w(3)
    second = w(2)
  end function

  real(8) function step(s)
    type(settings), intent(in) :: s
    step = s%dt
  end function

  real(8) function unpromised(w)
    real(8) :: w(:)
    unpromised = w(1)
  end function

  subroutine only_read(a, value)
    real(8) :: a(4), value, w(3)
    type(settings) :: s
    integer :: i
    w = value
    s%dt = value
    !$acc parallel loop async(1) present(a)
    do i = 1, 4
      a(i) = a(i) + second(w) + step(s)
    end do
  end subroutine

  subroutine maybe_written(a, value)
    real(8) :: a(4), value, small(3), large(100)
    integer :: i
    small = value
    large = value
    !$acc parallel loop async(1) present(a)
    do i = 1, 4
      a(i) = a(i) + unpromised(small) + unpromised(large)
    end do
    !$acc kernels async(1) present(a)
    !$acc loop independent
    do i = 1, 2
      a(i) = a(i) + unpromised(large)
    end do
    !$acc loop independent
    do i = 3, 4
      a(i) = a(i) + unpromised(small)
    end do
    !$acc end kernels
    small = -1
    large = -1
    !$acc wait
    CHECK(all(small == -1) .and. all(large == -1))
  end subroutine
end module

program async_implicit_data
  use openacc
  use weights
  implicit none
  real(8) :: a(4)
  integer :: k
  logical, volatile :: arrived
  a = 0
  arrived = .false.
  !$acc data copy(a)
  !$acc serial async(1) copyout(arrived)
  arrived = .true.
  !$acc end serial
  do k = 1, 3
    call only_read(a, 1d0 * k)
  end do
  ! The emulated device works only when it is awaited.
  if (acc_get_device_type() == acc_device_emulated) then
    CHECK(.not. arrived)
  end if
  call maybe_written(a, 10d0)
  !$acc end data
  CHECK(all(a == 12 + 30) .and. arrived)
end program
