! Whole variables and single ranges in an `update`: those that GCC gets wrong,
! and all else that it takes there.
#include "tests/support/check.fi"

module globals
  implicit none
  integer :: scalar = 1, fixed(3) = 1
  integer, allocatable :: box(:, :), whole(:), by_routine(:), by_bytes(:)
  !$acc declare create(scalar, fixed, box, whole, by_routine, by_bytes)

  type cell
    integer :: x = 0, y = 0
  end type

  type, extends(cell) :: object
    integer :: z = 0
  contains
    procedure, nopass :: counted
  end type

  type owner
    integer :: n = 0
    integer, allocatable :: values(:), unallocated(:)
    integer, pointer :: view(:) => null(), one => null()
    character(:), allocatable :: text
  end type

  integer :: calls = 0

contains

  integer function counted(value)
    integer, intent(in) :: value
    calls = calls + 1
    counted = value
  end function
end module

program items
  use globals
  use openacc
  implicit none
  ! -1 on the device and 0 on the host, between checks.
  integer, target :: u(4, 4) = -1

  !$acc enter data copyin(u)
  u = 0
  call strided
  call empty
  call declared
  call declared_allocatables
  call without_data
  call characters
  call derived_types
  call polymorphic
  call common_block

contains

  ! Whether just these elements of `u` have arrived.
  logical function arrived(section)
    integer, intent(inout) :: section(:, :)
    arrived = all(section == -1) .and. count(u == -1) == size(section)
    u = 0
  end function

  subroutine fetch(a)
    integer :: a(:, :)
    !$acc update self(a)
  end subroutine

  subroutine fetch_range(a, first, last)
    integer :: a(:), first, last
    !$acc update self(a(counted(first):last))
  end subroutine

  subroutine fetch_assumed_size(a)
    integer :: a(*)
    !$acc update self(a(5:8))
  end subroutine

  subroutine fetch_optional(a, b, c, d, e)
    integer, optional :: a(:, :), b
    integer, allocatable, optional :: c(:)
    type(owner) :: d
    integer :: e(4, 4)
    optional d, e
    !$acc update self(a, b, c)
    !$acc update self(c(1:2), d%values(1:2), e(2, :))
  end subroutine

  subroutine strided
    integer, pointer :: p(:)
    call fetch(u(1:2, :))
    CHECK(arrived(u(1:2, :)))
    call fetch(u(4:1:-2, 3:2:-1))
    CHECK(arrived(u(2::2, 2:3)))
    call fetch_range(u(3, :), 2, 3)
    CHECK(arrived(u(3:3, 2:3)) .and. calls == 1)
    call fetch_assumed_size(u)
    CHECK(arrived(u(:, 2:2)))
    call fetch_optional(u(2:3, :))
    CHECK(arrived(u(2:3, :)))
    p => u(2, :)
    !$acc update self(p(2:)) async(1)
    !$acc wait(1)
    CHECK(arrived(u(2:2, 2:)))
  end subroutine

  subroutine empty
    call fetch_range(u(:, 1), 4, 1)
    call fetch_range(u(1, :), 3, 2)
    call fetch(u(:, 4:1))
    CHECK(all(u == 0))
  end subroutine

  subroutine declared
    scalar = 2
    fixed = 3
    !$acc update device(scalar, fixed)
    scalar = 0
    fixed = 0
    call acc_update_self(scalar)
    call acc_update_self(fixed)
    CHECK(scalar == 2 .and. all(fixed == 3))
    !$acc parallel num_gangs(1)
    fixed(2) = 4
    !$acc end parallel
    scalar = 0
    !$acc update self(scalar, fixed)
    CHECK(scalar == 2 .and. all(fixed == [3, 4, 3]))
  end subroutine

  ! Each array is present from its allocation on.
  subroutine declared_allocatables
    integer :: round
    do round = 1, 2
      allocate(box(round, 3), source=round)
      allocate(whole(round), by_routine(round), by_bytes(round), source=round)
      CHECK(acc_is_present(box))
      !$acc update device(box(:, :))
      !$acc update device(whole)
      call acc_update_device(by_routine)
      call acc_update_device(by_bytes, 4 * round)
      box = 0
      whole = 0
      by_routine = 0
      by_bytes = 0
      !$acc update self(box, whole, by_routine, by_bytes) if_present
      CHECK(all([box, whole, by_routine, by_bytes] == round))
      deallocate(box, whole, by_routine, by_bytes)
    end do
  end subroutine

  subroutine without_data
    integer, allocatable :: unallocated(:), no_scalar
    integer, pointer :: nowhere(:, :) => null(), nothing => null()
    integer :: absent(2)
    call fetch_optional
    !$acc update self(unallocated, no_scalar, nowhere, nothing)
    absent = 5
    !$acc update self(absent, u) if_present
    CHECK(arrived(u) .and. all(absent == 5))
  end subroutine

  subroutine fetch_words(words)
    character(*) :: words(:)
    !$acc update self(words)
  end subroutine

  subroutine characters
    character(3) :: word, words(3)
    character(2, kind=4) :: wide
    character(:), allocatable :: deferred, many(:)
    word = 'abc'
    words = 'def'
    wide = 4_'gh'
    deferred = 'ijklm'
    allocate(many(2), source='nopq')
    !$acc enter data copyin(word, words, wide)
    call acc_copyin(deferred)
    call acc_copyin(many)
    word = ''
    words = ''
    wide = 4_''
    deferred(:) = ''
    many(:) = ''
    !$acc update self(word, wide, deferred, many)
    call fetch_words(words(::2))
    CHECK(word == 'abc' .and. wide == 4_'gh' .and. deferred == 'ijklm')
    CHECK(all(many == 'nopq') .and. all(words == ['def', '   ', 'def']))
    !$acc exit data delete(word, words, wide)
    call acc_delete(deferred)
    call acc_delete(many)
  end subroutine

  subroutine fetch_cells(cells)
    type(cell) :: cells(:)
    !$acc update self(cells)
  end subroutine

  subroutine derived_types
    type(cell), target :: cells(3)
    type(owner), allocatable :: owners(:)
    cells = cell(1, 2)
    allocate(owners(2))
    allocate(owners(2)%values(2), source=3)
    owners%n = 4
    !$acc enter data copyin(cells, owners)
    !$acc enter data copyin(owners(2)%values)
    cells = cell()
    owners%n = 0
    owners(2)%values = 0
    call fetch_cells(cells(::2))
    CHECK(all(cells%x == [1, 0, 1]))
    cells = cell()
    owners(1)%view => cells%y
    owners(1)%one => cells(2)%x
    !$acc update self(owners(1)%view, owners(1)%one, owners(1)%unallocated)
    CHECK(all(cells%x == [0, 1, 0]) .and. all(cells%y == 2))
    !$acc update self(owners(2)%values)
    !$acc update self(owners(2))
    CHECK(all(owners%n == [0, 4]) .and. all(owners(2)%values == 3))
    !$acc exit data delete(owners(2)%values)
    !$acc exit data delete(cells, owners)
  end subroutine

  ! These stay with GCC, which must not keep `a` from being lowered.
  subroutine fetch_objects(one, bound, a)
    class(cell), pointer :: one
    type(object) :: bound
    integer :: a(:, :)
    !$acc update self(one, a, bound)
  end subroutine

  subroutine fetch_object_range(objects)
    type(object) :: objects(:)
    !$acc update self(objects(1:2))
  end subroutine

  subroutine polymorphic
    type(object), target :: objects(4)
    class(cell), pointer :: one
    objects = object(1, 2, 3)
    !$acc enter data copyin(objects)
    objects = object()
    one => objects(2)
    call fetch_objects(one, objects(4), u(1:1, :))
    CHECK(arrived(u(1:1, :)) .and. all(objects%z == [0, 3, 0, 3]))
    objects = object()
    call fetch_object_range(objects(::2))
    CHECK(all(objects%z == [3, 0, 3, 0]))
    !$acc exit data delete(objects)
  end subroutine

  subroutine common_block
    integer :: first, second(2), other
    common /block/ first, second
    first = 1
    second = 2
    other = 3
    !$acc enter data copyin(/block/, other)
    first = 0
    second = 0
    other = 0
    !$acc update self(/block/, other)
    CHECK(first == 1 .and. all(second == 2) .and. other == 3)
    !$acc exit data delete(/block/, other)
  end subroutine
end program
