! `update` directives in free form move exactly the elements that they name.
#define HALO 2
#define FACE(a) a(:, HALO, :)

module fixtures
  use openacc
  implicit none

  ! -1 everywhere on the device and 0 on the host, between checks.
  integer, allocatable, target :: u(:, :, :)
  ! The elements that the next check expects to have arrived.
  logical, allocatable :: named(:, :, :)
  integer :: calls = 0

  type cell
    integer :: before = 0, wanted(2) = 0, after = 0
  end type

  type, extends(cell) :: object
    integer :: extra = 0
  contains
    procedure, nopass :: counted
  end type

  type holder
    integer, pointer :: view(:, :, :)
    integer, allocatable :: unallocated(:)
    type(object) :: member
  end type

contains

  subroutine reset
    u = -1
    call acc_update_device(u)
    u = 0
    named = .false.
  end subroutine

  subroutine check(line)
    integer, intent(in) :: line
    if (any(u /= merge(-1, 0, named))) error stop line
    call reset
  end subroutine

  integer function counted(value)
    integer, intent(in) :: value
    calls = calls + 1
    counted = value
  end function
end module

program free_form
  use fixtures
  implicit none
  allocate(u(0:5, 7, -1:3), named(0:5, 7, -1:3))
  !$acc enter data create(u)
  call reset
  call shapes
  call through_dummies(u(0:4:2, :, :), u)
  call source_forms
  call clauses
  call waits
  call components
  call components_of_allocatables
  call objects
  call anything
#if __GNUC__ < 15
  call objects_within_objects
#endif

contains

  subroutine shapes
    type(holder) :: h
    !$acc update self(u(2, :, :))
    named(2, :, :) = .true.
    call check(__LINE__)
    !$acc update host(u(5:0:-2, 2:6:4, 0), u(0, 1, 3))
    named(1::2, 2:6:4, 0) = .true.
    named(0, 1, 3) = .true.
    call check(__LINE__)
    !$acc update self(u(:, 3:1, :), u(:, :, 3:1), u(4:3, :, :))
    call check(__LINE__)
    !$acc update device(u(:, 4, 1:))
    !$acc update self(u)
    named = .true.
    named(:, 4, 1:) = .false.
    call check(__LINE__)
    h%view => u(1::2, :, :)
    !$acc update self(h%view(2:, 1, ::2))
    named(3::2, 1, ::2) = .true.
    call check(__LINE__)
  end subroutine

  subroutine through_dummies(assumed_shape, assumed_size)
    integer :: assumed_shape(:, :, :), assumed_size(6, 7, *)
    !$acc update self(assumed_shape(2:3, :, 1), assumed_size(6, :, 2:3))
    named(2:4:2, :, -1) = .true.
    named(5, :, 0:1) = .true.
    call check(__LINE__)
  end subroutine

  subroutine source_forms
    ! Names of the program's that hide intrinsics and keywords.
    integer :: size = 1, block = 2
    !$ACC UPDATE SELF(U(SIZE, & ! A comment, with a ' and a (.

    ! Another.
#ifdef HALO
    !$acc & blo&
#else
    !$acc & no_such_&
#endif
    !$Acc&ck, &
    !$acc :)) if('!' /= "'")
    named(1, 2, :) = .true.
    call check(__LINE__)
    !$acc update self(FACE(u))
    named(:, HALO, :) = .true.
    call check(__LINE__)
    include 'fetch_edge.fi'
    named(0, 1, :) = .true.
    call check(__LINE__)
#include "fetch_edge.fi"
    named(0, 1, :) = .true.
    call check(__LINE__)
  end subroutine

  subroutine clauses
    integer :: absent(3, 3), scalar
    !$acc update self(u(counted(1), counted(2):counted(6):counted(2), :)) &
    !$acc& if(counted(1) > 0) async(counted(7)) wait(counted(8))
    !$acc wait(7)
    if (calls /= 7) error stop __LINE__
    named(1, 2:6:2, :) = .true.
    call check(__LINE__)
    !$acc update self(u(counted(1), :, :)) if(.false.)
    if (calls /= 7) error stop __LINE__
    call check(__LINE__)
    !$acc update self(absent(1, :), scalar, u(3, :, :)) if_present async
    !$acc wait(acc_async_noval)
    named(3, :, :) = .true.
    call check(__LINE__)
  end subroutine

  ! The emulated device runs nothing on a queue until something waits for it.
  subroutine waits
    !$acc update device(u(0, :, :)) async(1)
    !$acc update device(u(1, :, :)) async(2)
    !$acc update self(u(0:2, :, :)) wait(1, 2) async(3)
    !$acc wait(3)
    named(2, :, :) = .true.
    call check(__LINE__)
  end subroutine

  subroutine components
    type(cell) :: grid(4, 3)
    complex :: z(4)
    character(4) :: words(3)
    grid = cell(1, 2, 3)
    z = (1, 2)
    words = 'abcd'
    !$acc enter data copyin(grid, z, words)
    grid = cell()
    z = 0
    words = '....'
    !$acc update self(grid%before)
    !$acc update self(grid(2, :)%wanted(2), z(::2)%im, words(2:)(2:3))
    if (any(grid%before /= 1) .or. any(grid%after /= 0)) error stop __LINE__
    if (any(grid(2, :)%wanted(2) /= 2) .or. sum(grid%wanted(2)) /= 6) error stop __LINE__
    if (any(grid%wanted(1) /= 0)) error stop __LINE__
    if (any(z /= [(0, 2), (0, 0), (0, 2), (0, 0)])) error stop __LINE__
    if (any(words /= ['....', '.bc.', '.bc.'])) error stop __LINE__
    !$acc exit data delete(grid, z, words)
  end subroutine

  ! gfortran 12 by itself would move `grid` when it passes one of these.
  subroutine components_of_allocatables
    type record
      integer :: a = 0, b = 0, c = 0, d = 0
      character(4) :: label = '....'
    end type
    type(record), allocatable :: grid(:)
    allocate(grid(0:2), source=record(1, 2, 3, 4, 'abcd'))
    !$acc enter data copyin(grid)
    grid(:) = record()
    !$acc update self(grid%b)
    !$acc update self(grid%label(2:3))
    if (any(grid%b /= 2) .or. any(grid%label /= '.bc.')) error stop __LINE__
    if (size(grid) == 3) &
      call acc_update_self(grid%c); call acc_update_self_async(async_arg=1, &
      ! Keywords, and a comment.
      data_arg=grid%label)
    call acc_wait(1)
    if (any(grid%c /= 3) .or. any(grid%label /= 'abcd')) error stop __LINE__
    if (any(grid%a /= 0) .or. any(grid%d /= 0)) error stop __LINE__
    !$acc exit data delete(grid)
  end subroutine

  subroutine objects
    type(object), target :: bound(3, 3)
    class(cell), pointer :: polymorphic(:, :)
    type(holder) :: h
    bound = object(1, 2, 3, 4)
    h%member%extra = 5
    !$acc enter data copyin(bound, h)
    bound = object()
    h%member%extra = 0
    polymorphic => bound
    !$acc update self(bound(1, :), h%member, h%unallocated)
    !$acc update self(polymorphic(3, 2:))
    if (any(bound%extra /= reshape([4, 0, 0, 4, 0, 4, 4, 0, 4], [3, 3]))) error stop __LINE__
    if (h%member%extra /= 5) error stop __LINE__
    bound = object()
    !$acc update self(bound(::2, 2:3), polymorphic(2:2, 1))
    if (any(bound%extra /= reshape([0, 4, 0, 4, 0, 4, 4, 0, 4], [3, 3]))) error stop __LINE__
    !$acc exit data delete(bound, h)
  end subroutine

  subroutine anything
    type box
      class(*), pointer :: any(:)
    end type
    integer(2), target :: numbers(5)
    type(box) :: b
    numbers = 1
    !$acc enter data copyin(numbers)
    numbers = 0
    b%any => numbers
    !$acc update self(b%any(2:4:2))
    if (any(numbers /= [0, 1, 0, 1, 0])) error stop __LINE__
    !$acc exit data delete(numbers)
  end subroutine

#if __GNUC__ < 15
  ! Later releases don't say how far apart such elements lie.
  subroutine objects_within_objects
    type(holder), target :: many(3)
    type(object), pointer :: members(:)
    many%member%extra = 5
    !$acc enter data copyin(many)
    many%member%extra = 0
    members => many%member
    call fetch_ends(members)
    if (any(many%member%extra /= [5, 0, 5])) error stop __LINE__
    !$acc exit data delete(many)
  end subroutine

  subroutine fetch_ends(members)
    type(object), pointer :: members(:)
    !$acc update self(members(1:3:2))
  end subroutine
#endif
end program
