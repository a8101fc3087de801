! A pointer that device code has aimed stays so in later kernels.
#include "tests/support/check.fi"

module levels
  implicit none
  type history
    sequence
    integer, pointer :: all(:, :), now(:), before(:), next(:), never_aimed(:)
  end type
  integer, allocatable, target :: field(:, :)
  integer, pointer :: current(:), only_read(:), cell, other_cell
  !$acc declare create(field, current, only_read, cell, other_cell)
contains
  subroutine pick(t)
    !$acc routine seq
    integer, value :: t
    current => field(:t, t)
    cell => field(3, 1)
  end subroutine

  subroutine aim(p, table, t)
    !$acc routine seq
    integer, pointer :: p(:), table(:, :)
    integer, value :: t
    p => table(:, t)
  end subroutine

  subroutine members
    type(history) :: h
    integer :: i
    external aim_elsewhere
    !$acc routine(aim_elsewhere) seq
    allocate(h%all(2, 4), source=0)
    h%now => h%all(:, 1)
    h%before => h%now
    h%next => h%now
    h%never_aimed => h%now
    !$acc data copyin(h) copy(h%all)
    !$acc serial
    h%now => h%all(:, 2)
    call aim(h%before, h%all, 3)
    call aim_elsewhere(h)
    !$acc end serial
    !$acc parallel loop
    do i = 1, 2
      h%never_aimed(i) = 1
      h%now(i) = 2
      h%before(i) = 3
      h%next(i) = 4
    end do
    !$acc end data
    CHECK(all(h%all(1, :) == [1, 2, 3, 4]))

    ! A new device copy has yet to be aimed.
    !$acc parallel loop copy(h%all)
    do i = 1, 2
      h%now(i) = 5
    end do
    CHECK(all(h%all(1, :) == [5, 2, 3, 4]))
    deallocate(h%all)
  end subroutine

  subroutine globals
    integer, target, save :: late(3) = 7, late_cell = 1
    integer :: i, t
    allocate(field(3, 3), source=0)
    current => late
    only_read => late
    other_cell => late_cell
    !$acc update device(field)
    !$acc data copyin(late, late_cell)
    do t = 1, 3
      !$acc serial
      call pick(t)
      !$acc end serial
      !$acc kernels
      do i = 1, size(current)
        current(i) = t * only_read(i) * other_cell
      end do
      !$acc end kernels
    end do
    !$acc serial
    cell = -1
    !$acc end serial
    !$acc end data
    !$acc update self(field)
    CHECK(all(reshape(field, [9]) == [7, 0, -1, 14, 14, 0, 21, 21, 21]))
    deallocate(field)
  end subroutine

  subroutine local
    integer, pointer :: p(:), table(:, :)
    allocate(table(2, 2), source=0)
    p => table(:, 1)
    !$acc data copy(table)
    !$acc data present(p)
    !$acc serial
    call aim(p, table, 2)
    !$acc end serial
    !$acc kernels
    p = 1
    !$acc end kernels
    !$acc end data
    !$acc end data
    CHECK(all(table(1, :) == [0, 1]))
    deallocate(table)
  end subroutine
end module

program aimed_on_device
  use levels
  call members
  call globals
  call local
end program
