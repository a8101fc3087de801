! Reductions of several parts of one array, and of one part on several levels.
#include "tests/support/check.fi"

program reduce_neighbours
  implicit none
  integer, parameter :: n = 12, m = 70
  integer :: totals(3), columns(3, 2), i

  call elements()
  call elements_of_a_private_array()
  call nested_element()
  call part_inside_the_whole()
  call two_columns()
  columns = 1
  call beside_a_column(columns)
  CHECK(all(columns(:, 1) == 1) .and. all(columns(:, 2) == [79, 79 + n * m, 79]))

  totals = 0
  !$acc parallel loop gang
  do i = 1, 3
    call add_row(totals(i))
  end do
  CHECK(all(totals == m * (m + 1) / 2))

contains
  subroutine elements()
    integer :: s(4), i, j
    s = 1
    !$acc parallel loop gang reduction(+:s(1), s(2)) reduction(max:s(4))
    do i = 1, n
      !$acc loop vector
      do j = 1, m
        s(1) = s(1) + i
        s(2) = s(2) + 1
        s(4) = max(s(4), j)
      end do
    end do
    CHECK(all(s == [1 + 78 * m, 1 + n * m, 1, m]))
  end subroutine

  subroutine elements_of_a_private_array()
    integer :: s(2), rows(2, n), i, j
    !$acc parallel loop gang private(s)
    do i = 1, n
      s = i
      !$acc loop vector reduction(+:s(1), s(2))
      do j = 1, m
        s(1) = s(1) + 1
        s(2) = s(2) + 2
      end do
      rows(:, i) = s
    end do
    CHECK(all(rows(:, 5) == [5 + m, 5 + 2 * m]))
  end subroutine

  subroutine nested_element()
    integer, allocatable :: s(:)
    integer :: i, j
    allocate(s(0:2), source=0)
    !$acc parallel loop gang reduction(+:s(1))
    do i = 1, n
      !$acc loop vector reduction(+:s(1))
      do j = 1, m
        s(1) = s(1) + 1
      end do
    end do
    CHECK(all(s == [0, n * m, 0]))
  end subroutine

  subroutine part_inside_the_whole()
    integer :: s(40), i, j
    s = 0
    !$acc parallel loop gang reduction(+:s)
    do i = 1, n
      !$acc loop vector reduction(+:s(i))
      do j = 1, m
        s(i) = s(i) + 1
      end do
      !$acc loop vector reduction(+:s(21:30))
      do j = 1, m
        s(21 + mod(j, 10)) = s(21 + mod(j, 10)) + 1
      end do
    end do
    CHECK(all(s(:n) == m) .and. all(s(21:30) == 7 * n) .and. sum(s) == 2 * n * m)
  end subroutine

  subroutine two_columns()
    integer, allocatable :: s(:, :)
    integer :: i, j
    allocate(s(0:1, 3), source=1)
    !$acc parallel loop gang reduction(+:s(:, 1)) reduction(max:s(:, 3))
    do i = 1, n
      !$acc loop vector
      do j = 1, m
        s(mod(j, 2), 1) = s(mod(j, 2), 1) + 1
        s(mod(j, 2), 3) = max(s(mod(j, 2), 3), j)
      end do
    end do
    CHECK(all(reshape(s, [6]) == [421, 421, 1, 1, m, m - 1]))
  end subroutine

  subroutine beside_a_column(s)
    integer :: s(3, 2), i, j
    !$acc parallel loop reduction(+:s(:, 2)) copy(s)
    do i = 1, n
      s(:, 2) = s(:, 2) + s(:, 1) * i
    end do
    !$acc parallel loop gang reduction(+:s(1:2, 2)) copy(s)
    do i = 1, n
      !$acc loop vector reduction(+:s(1:2, 2))
      do j = 1, m
        call add(s(2, 2), s(3, 1))
      end do
    end do
  end subroutine

  subroutine add(total, term)
    !$acc routine seq
    integer :: total, term
    total = total + term
  end subroutine

  subroutine add_row(total)
    !$acc routine vector
    integer :: total, j
    !$acc loop vector reduction(+:total)
    do j = 1, m
      call add(total, j)
    end do
  end subroutine
end program
