! A comment `report:` has what -Minfo=accel must say about its line, and `note:` what the compiler
! must say without that flag.
subroutine loops(a, b, map, n, m, total, last)
  implicit none
  integer :: n, m, map(n), i, j, step, last
  real :: a(n, m), b(n, m), total, t

  !$acc kernels copyin(b) ! report: kernels construct; implicit copy(a)
  do step = 1, 10 ! report: seq; iterations may depend on each other through 'a'
    do i = 1, n ! report: gang vector collapse(2), with 'i' fastest; private 't'
      do j = 1, m ! report: collapsed into the loop around it
        t = b(i, j)
        a(i, j) = a(i, j) + t * t
      end do
    end do
  end do
  a(:, :) = 2 * b ! report: gang vector collapse(2)
  where (b > 0) a = b ! report: gang vector collapse(2)
  forall (i = 1:n) a(i, 1) = b(i, 2) ! report: gang vector
  total = sum(a * b) ! report: gang vector collapse(2); reduction(+)
  total = maxval(a) ! report: reduction(max)
  do i = 1, n ! report: last value of 'last'
    last = map(i)
  end do
  !$acc end kernels

  !$acc parallel loop default(present) ! report: implicit present(a) present(b)
  do j = 1, m
    do i = 1, n ! report: collapsed into the loop around it
      a(i, j) = b(i, j)
    end do
  end do

  !$acc kernels
  do i = 1, n ! note: runs on one thread: iterations may depend on each other through 'a'
    a(map(i), 1) = i
  end do
  !$acc end kernels

  !$acc kernels
  do i = 1, n ! note: 'total' carries a value from one iteration to the next
    total = total + b(i, 1)
    a(i, 1) = total
  end do
  !$acc end kernels

  !$acc kernels
  !$acc loop seq ! report: seq; as asked
  do i = 2, n
    a(i, 1) = a(i - 1, 1)
  end do
  !$acc end kernels
end subroutine

subroutine product(a, b, u)
  real, allocatable :: a(:, :), b(:, :), u(:)
  !$acc kernels
  a = matmul(b, b)
  u(:) = 1 ! report: gang vector
  !$acc end kernels
end subroutine
