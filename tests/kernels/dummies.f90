! Fortran's scalars and arrays reach a kernel through cells and descriptors.
module kernels
  implicit none

  type :: grid
    integer :: n
    real(8), allocatable :: x(:, :)
  end type

contains

  subroutine scale_and_measure(a, b, factor, total, most)
    real(8), intent(out) :: a(:, :)
    real(8), allocatable, intent(in) :: b(:, :)
    real(8), intent(in) :: factor
    real(8), intent(inout) :: total, most
    integer :: i, j
    !$acc parallel loop collapse(2) copyout(a) copyin(b) reduction(+:total) reduction(max:most)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i, j) = factor * b(i, j)
        total = total + a(i, j)
        most = max(most, a(i, j))
      end do
    end do
  end subroutine

  subroutine add_later(a, n, k, term)
    integer, intent(in) :: n, k
    real(8), intent(inout) :: a(n)
    real(8), intent(in) :: term
    integer :: i
    !$acc parallel loop present(a) async(1)
    do i = k, n
      a(i) = a(i) + term
    end do
  end subroutine

  subroutine count_in_kernels(n, count, unchanged)
    integer :: n, count, unchanged, i
    !$acc kernels
    do i = 1, n
      count = count + unchanged
    end do
    !$acc end kernels
  end subroutine

  ! The kernel's pointer to this section lies before the section.
  subroutine set_section(small, before, after)
    integer :: small(8), before, after, i
    !$acc parallel loop copyin(before) copy(small(5:6)) copyin(after)
    do i = 5, 6
      small(i) = small(i) + before * after
    end do
  end subroutine

  subroutine twice(x)
    !$acc routine seq
    real(8), intent(inout) :: x
    x = 2 * x
  end subroutine

  subroutine double_in_routine(x)
    real(8), intent(inout) :: x
    !$acc serial copy(x)
    call twice(x)
    !$acc end serial
  end subroutine

  subroutine fill(g)
    type(grid), intent(inout) :: g
    integer :: i, j
    !$acc parallel loop gang present(g)
    do j = 1, g%n
      !$acc loop vector
      do i = 1, g%n
        g%x(i, j) = i - j
      end do
    end do
  end subroutine

end module

program dummies
  use kernels
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: total, most, line(50), x
  integer :: n, k, count, unchanged, small(8), before, after
  type(grid) :: g

  ! The smallest of these arrays are no larger than a scalar.
  do n = 1, 61, 15
    allocate (a(n, n), b(n, n))
    b = 1
    b(n, 1) = 5
    total = 1
    most = 0
    call scale_and_measure(a, b, 2d0, total, most)
    if (any(a /= 2 * b) .or. total /= 2 * n * n + 9 .or. most /= 10) error stop 1
    deallocate (a, b)
  end do

  line = 0
  !$acc data copy(line)
  do k = 1, 50
    call add_later(line, 50, k, dble(k))
  end do
  !$acc wait
  !$acc end data
  if (any(line /= [(k * (k + 1) / 2, k=1, 50)])) error stop 2

  n = 10
  count = 1
  unchanged = 3
  call count_in_kernels(n, count, unchanged)
  if (count /= 31 .or. unchanged /= 3) error stop 3

  small = 1
  before = 2
  after = 3
  call set_section(small, before, after)
  if (any(small /= [1, 1, 1, 1, 7, 7, 1, 1])) error stop 4

  x = 21
  call double_in_routine(x)
  if (x /= 42) error stop 5

  g%n = 40
  allocate (g%x(40, 40))
  !$acc enter data copyin(g)
  !$acc enter data create(g%x)
  call fill(g)
  !$acc exit data copyout(g%x)
  !$acc exit data delete(g)
  if (g%x(40, 1) /= 39 .or. sum(g%x) /= 0) error stop 6
end program
