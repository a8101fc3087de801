! What the source pass rewrites for gfortran's parser keeps its meaning.
#include "tests/support/check.fi"

module helpers
  implicit none (type, external)
  !$acc routine(scale_row) vector
contains
  subroutine scale_row(row)
    integer :: row(8), i
    !$acc declare present(row)
    !$acc loop vector
    do i = 1, 8
      row(i) = 2 * row(i)
    end do
  end subroutine

  pure integer function total(row)
    !$acc routine seq
    integer, intent(in) :: row(8)
    integer :: i
    total = 0
    !$acc loop seq reduction(+:total)
    do i = 1, 8
      total = total + row(i)
    end do
  end function

  integer function origin()
    !$acc routine seq bind(device_origin)
    origin = 1
  end function

  integer function device_origin()
    device_origin = 2
  end function

  subroutine increment(values, n)
    integer :: n, values(*), i
    !$acc parallel loop copy(values(:n))
    do i = 1, n
      values(i) = values(i) + 1
    end do
    !$acc end parallel
  end subroutine
end module

program rewritten
  use helpers
  use openacc
  implicit none (type, external)
  integer :: a(8, 6), sums(6), i, j, t, s
  common /results/ sums, s

  call routines
  call concurrent_loops
  call loop_shapes

contains

  subroutine routines
    a = 1
    call increment(a, 48)
    !$acc parallel loop gang copy(a)
    do j = 1, 6
      call scale_row(a(:, j))
    end do
    !$acc parallel loop gang copy(a) copy(/results/) if(.not. acc_is_present(a))
    do j = 1, 6
      sums(j) = total(a(:, j)) + origin()
    end do
    CHECK(all(sums == 34) .and. origin() == 1)
  end subroutine

  subroutine concurrent_loops
    a = 0
    s = 0
    t = 100
    !$acc parallel loop
    cells: do concurrent (i = 1:8, j = 6:1:-1, i /= j) local_init(t) reduce(+:s)
      if (i == 8) cycle cells
      t = t + i
      a(i, j) = t
      s = s + 1
    end do cells
    CHECK(s == 36 .and. t == 100 .and. a(1, 1) == 0 .and. a(7, 2) == 107 .and. a(8, 2) == 0)

    !$acc kernels
    do concurrent (integer(8) :: k = 1:6)
      sums(k) = int(k)
    end do
    !$acc end kernels
    CHECK(sum(sums) == 21)

    j = -1
    do concurrent (j = 1:6)
      !$acc parallel loop copyout(a(:, j))
      do i = 1, 8
        a(i, j) = j
      end do
    end do
    CHECK(sum(a) == 168 .and. j == -1)
  end subroutine

  subroutine loop_shapes
    a = 0
    !$acc parallel loop collapse(force:2) private(t)
    do j = 1, 6
      t = 10 * j
      do i = 1, 8
        a(i, j) = t + i
      end do
    end do
    !$acc parallel num_gangs(2, 3)
    !$acc loop gang(dim:2)
    do 10 j = 1, 6
      !$acc loop gang(dim:1) private(t)
      do 20 i = 1, 8
        t = a(i, j)
        a(i, j) = t + 1
20    continue
10  continue
    !$acc end parallel
    CHECK(all(a == reshape([((10 * j + i + 1, i = 1, 8), j = 1, 6)], [8, 6])))
  end subroutine
end program
