! Designators that tests/generated does not write move exactly their bytes.
#include "tests/support/check.fi"

module odd_designators
  use iso_c_binding
  use openacc
  implicit none
  type cell
    integer :: x, y
  end type
contains
  subroutine fetch_for_c(a, b) bind(c)
    integer(c_int) :: a(:)
    integer(c_int), allocatable :: b(:)
    !$acc update self(a(2:), b(2))
  end subroutine

  subroutine fetch_any_rank(whole, matrix)
    integer :: whole(..), matrix(..)
    !$acc update self(whole)
    select rank (matrix)
    rank (2)
      !$acc update self(matrix(1, :))
    end select
  end subroutine

  subroutine dummies
    integer :: a(6), m(3, 2)
    integer, allocatable :: b(:)
    allocate (b(2), source=1)
    a = 1; m = 1
    !$acc data copyin(a, b, m)
    a = 0; b = 0; m = 0
    call fetch_for_c(a(::2), b)
    CHECK(all(a == [0, 0, 1, 0, 1, 0]) .and. all(b == [0, 1]))
    call fetch_any_rank(a(2::4), m(3:1:-1, :))
    CHECK(all(a == [0, 1, 1, 0, 1, 1]) .and. all([m] == [0, 0, 1, 0, 0, 1]))
    !$acc end data
  end subroutine

  subroutine strings
    character(4) :: words(3)
    character(:), allocatable :: deferred(:)
    character(len=3, kind=4) :: wide
    type person
      integer :: age
      character(2) :: name
    end type
    type roster
      character(:), allocatable :: names(:)
    end type
    type(person) :: people(2)
    type(roster) :: team
    integer :: len
    allocate (character(3) :: deferred(2))
    words = 'aaaa'; deferred(:) = 'aaa'; wide = 4_'aaa'; len = 2
    !$acc data copyin(words, deferred, wide)
    words = 'bbbb'; deferred(:) = 'bbb'; wide = 4_'bbb'
    associate (middles => words(::2)(2:3))
      !$acc update self(middles(len), deferred(2:)(2:), wide(:len))
    end associate
    !$acc end data
    CHECK(all(words == ['bbbb', 'bbbb', 'baab']))
    CHECK(all(deferred == ['bbb', 'baa']) .and. wide == 4_'aab')

    people = person(1, 'aa')
    !$acc data copyin(people)
    people = person(0, 'bb')
    associate (names => people%name)
      !$acc update self(names(1))
    end associate
    !$acc end data
    CHECK(all(people%name == ['aa', 'bb']) .and. all(people%age == 0))

    allocate (character(3) :: team%names(2))
    team%names(:) = 'aaa'
    !$acc data copyin(team%names)
    team%names(:) = 'bbb'
    !$acc update self(team%names(2)(2:))
    !$acc end data
    CHECK(all(team%names == ['bbb', 'baa']))
  end subroutine

  subroutine overlays
    integer :: a(4), middle(2)
    integer, target :: t(6)
    integer, pointer :: p(:, :)
    equivalence(a(2), middle)
    a = 1; t = 1
    !$acc data copyin(a, t)
    a = 0; t = 0
    p(0:1, 3:3) => t(::3)
    !$acc update self(middle, p(1, :))
    !$acc end data
    CHECK(all(a == [0, 1, 1, 0]) .and. all(t == [0, 0, 0, 1, 0, 0]))
  end subroutine

  ! The kernel uses the parent, which is copied but for what a clause names.
  subroutine components
    type(cell) :: cells(3)
    cells = cell(1, 2)
    !$acc serial copyin(cells%x)
    cells%x = 5
    cells%y = 6
    !$acc end serial
    CHECK(all(cells%x == 1) .and. all(cells%y == 6))
    call components_with_gaps(cells(::2))
    CHECK(all(cells%x == 1) .and. all(cells%y == [7, 6, 7]))
  end subroutine

  subroutine components_with_gaps(cells)
    type(cell) :: cells(:)
    !$acc serial copyin(cells%x)
    cells%x = 5
    cells%y = 7
    !$acc end serial
  end subroutine

  subroutine swapped_in_a_region
    integer, target :: a(20), b(20)
    integer, pointer :: u(:), v(:), spare(:)
    a = 0; b = 0
    u => a; v => b
    !$acc data copy(u(3:4), v(15:16))
    spare => u; u => v; v => spare
    !$acc serial
    u(15) = 1
    v(4) = 2
    !$acc end serial
    !$acc end data
    CHECK(b(15) == 1 .and. a(4) == 2 .and. sum(a + b) == 3)
  end subroutine
end module

use odd_designators
call dummies
call strings
call overlays
call components
call swapped_in_a_region
end
