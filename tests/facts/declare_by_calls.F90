! A `declare` variable follows what other procedures do to it, and no more.
#define CHECK(condition) if (.not. (condition)) error stop __LINE__

module declare_by_calls
  use openacc
  implicit none
  integer, allocatable :: q(:)
  integer, pointer :: p(:)
  character(:), allocatable :: text
  !$acc declare create(q, p, text)
contains
  subroutine renew(a, b)
    integer, allocatable :: a(:)
    integer, pointer :: b(:)
    deallocate (a)
    allocate (a(4))
    deallocate (b)
    allocate (b(4))
  end subroutine

  subroutine at_the_same_address
    allocate (q(4), p(4))
    call renew(q, p)
    CHECK(acc_is_present(q) .and. acc_is_present(p))
    deallocate (q, p)
  end subroutine

  logical function makes(a)
    integer, allocatable :: a(:)
    allocate (a(3))
    makes = .true.
  end function

  subroutine in_a_condition
    if (makes(q)) then
      CHECK(acc_is_present(q))
    end if
    deallocate (q)
  end subroutine

  subroutine aim(pointer, target)
    integer, pointer :: pointer(:)
    integer, target :: target(:)
    pointer => target
  end subroutine

  integer function first()
    !$acc routine seq
    first = p(1)
  end function

  subroutine aimed_and_not_allocated
    integer, target :: a(2)
    integer :: seen
    call aim(p, a)
    CHECK(.not. acc_is_present(a))
    a = [3, 4]
    !$acc enter data copyin(a)
    a = 0
    call aim(p, a(2:))
    !$acc serial copyout(seen)
    seen = first()
    !$acc end serial
    nullify (p)
    !$acc exit data delete(a)
    CHECK(seen == 4 .and. .not. acc_is_present(a))
  end subroutine

  subroutine pass_on(a)
    integer, allocatable :: a(:)
    !$acc declare copyin(a)
    call leave_alone(a)
  end subroutine

  subroutine leave_alone(a)
    integer, allocatable :: a(:)
    CHECK(acc_is_present(a))
  end subroutine

  subroutine held_only_for_the_call
    integer, allocatable :: a(:)
    allocate (a(3), source=0)
    call pass_on(a)
    CHECK(.not. acc_is_present(a))
  end subroutine

  subroutine longer_string
    text = 'abc'
    text = text//repeat('d', 100)
    !$acc update device(text)
    text(:) = ''
    !$acc update self(text)
    CHECK(len_trim(text) == 103)
  end subroutine

  subroutine two_ways_in
    integer :: work(3)
    !$acc declare create(work)
    entry second_way_in
    CHECK(acc_is_present(work))
  end subroutine
end module

use declare_by_calls
call at_the_same_address
call in_a_condition
call aimed_and_not_allocated
call held_only_for_the_call
call longer_string
call two_ways_in
call second_way_in
end
