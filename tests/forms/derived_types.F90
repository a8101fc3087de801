! Types, strings and dummy procedures in code for the GPU.
#include "tests/support/check.fi"

module shapes
  implicit none
  type shape
    integer :: sides = 3
  contains
    procedure, non_overridable :: corners
  end type
  type, extends(shape) :: square
  end type
  type drawing
    integer :: scale
    class(shape), allocatable :: selected
  end type
  type(drawing) :: page
  !$acc declare create(page)
contains
  integer function corners(self)
    !$acc routine seq
    class(shape) :: self
    corners = self%sides
    select type (self)
    type is (square)
      corners = 4
    end select
  end function

  integer function code_of(name)
    !$acc routine seq
    character(*) :: name
    type(shape) :: triangle
    type(square) :: box
    select case (name)
    case ('box')
      code_of = box%corners()
    case ('tri')
      code_of = triangle%corners()
    case default
      code_of = 0
    end select
  end function

  integer function apply(f, name)
    !$acc routine seq
    interface
      integer function f(name)
        !$acc routine seq
        character(*) :: name
      end function
    end interface
    character(*) :: name
    apply = f(name)
  end function
end module

program derived_types
  use shapes
  implicit none
  type work
    integer, allocatable :: own(:)
    integer, pointer :: view(:)
  end type
  type(work) :: w
  character(3) :: names(3) = ['tri', 'box', 'dot']
  integer, target :: codes(3)
  integer :: row(9), i

  CHECK(same_type_as(page%selected, shape()))
  page%scale = 10
  !$acc update device(page%scale)
  associate (part => row(3:6))
    !$acc parallel loop private(w, part) copyout(codes)
    do i = 1, 3
      w%own = [code_of(names(i)), 1]
      w%view => codes
      part = page%scale
      w%view(i) = w%own(1) + sum(part)
    end do
  end associate
  CHECK(all(codes == [43, 44, 40]) .and. apply(code_of, 'box') == 4)
end program
