! A `declare` variable follows what other procedures do to it, and no more.
#include "tests/support/check.fi"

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

  subroutine make_and_fill(a, b)
    integer, allocatable :: a(:)
    integer, pointer :: b(:)
    allocate (a(4), b(4))
    !$acc serial present(a, b)
    a = 1
    b = 2
    !$acc end serial
  end subroutine

  subroutine present_before_the_return
    integer, allocatable :: local(:)
    !$acc declare create(local)
    call make_and_fill(q, p)
    !$acc update self(q, p)
    CHECK(all(q == 1) .and. all(p == 2))
    deallocate (q, p)
    call make_and_fill(local, p)
    !$acc update self(local)
    CHECK(all(local == 1))
    deallocate (p)
  end subroutine

  subroutine not_declared
    integer, allocatable :: plain(:)
    if (makes(plain)) then
      CHECK(.not. acc_is_present(plain))
    end if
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
  call present_before_the_return
  call not_declared
call in_a_condition
call aimed_and_not_allocated
call held_only_for_the_call
call longer_string
call two_ways_in
call second_way_in
end
