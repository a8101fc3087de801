! At -O0 a polymorphic dummy, which has 16 bytes, is live where the lanes fork.
#include "tests/support/check.fi"

module shapes
  implicit none
  type base
    integer :: x(5)
  end type
  type, extends(base) :: child
    integer :: y(5)
  end type
contains
  integer function get(this, i)
    !$acc routine seq
    class(base), intent(in) :: this
    integer, intent(in) :: i
    get = this%x(i)
  end function

  subroutine fill(this)
    class(child) :: this
    integer :: i
    !$acc parallel loop default(present)
    do i = 1, 5
      this%y(i) = 2 * get(this, i)
    end do
  end subroutine
end module

program unoptimized_class
  use shapes
  implicit none
  type(child) :: object

  object = child([1, 2, 3, 4, 5], 0)
  !$acc data copy(object)
  call fill(object)
  !$acc end data
  CHECK(all(object%y == [2, 4, 6, 8, 10]))
end program
