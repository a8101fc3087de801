! Present data stays present on its way through dummy arguments.
#include "tests/support/check.fi"

module solver
  implicit none
  type base
    real(8) :: x(5) = 2
  contains
    procedure, non_overridable :: get
  end type
  type, extends(base) :: child
    real(8) :: y(5) = 0
  end type
contains
  subroutine add_on_device(a)
    real(8), contiguous :: a(:, :)
    !$acc kernels default(present)
    a = a + 1
    !$acc end kernels
  end subroutine

  real(8) function sum_on_device(a) result(total)
    real(8), contiguous, intent(in) :: a(:)
    !$acc kernels present(a)
    total = sum(a)
    !$acc end kernels
  end function

  subroutine fill_on_device(a)
    real(8), contiguous, intent(out) :: a(:)
    !$acc kernels present(a)
    a = 7
    !$acc end kernels
  end subroutine

  subroutine pass_on(a, total)
    real(8) :: a(:, :), total
    call add_on_device(a)
    call add_on_device(a(:, 2:size(a, 2)))
    call fill_on_device(a(:, 1))
    total = sum_on_device(a(:, 1)) + sum_on_device(a(2:3, 2))
  end subroutine

  subroutine number(a)
    integer, contiguous :: a(:, :)
    integer :: i
    a = a + reshape([(i, i = 1, size(a))], shape(a))
  end subroutine

  subroutine shift(from, to)
    integer, contiguous, intent(in) :: from(:)
    integer :: to(:), i
    do i = 2, size(to)
      to(i) = from(i - 1)
    end do
  end subroutine

  subroutine clear_and_sum(from, to, total)
    integer, contiguous, intent(in) :: from(:, :)
    integer :: to(:, :), total
    to = 0
    total = sum(from)
  end subroutine

  subroutine fill(a)
    integer, contiguous, intent(out) :: a(:)
    a = -1
  end subroutine

  ! Each of these needs its copy.
  subroutine with_gaps(a, order)
    integer :: a(:, :), order(:), longer(5)
    call number(a(1:2, :))
    CHECK(all(reshape(a, [6]) == [1, 2, 0, 3, 4, 0]))
    call number(a(:, 2:1:-1))
    CHECK(all(reshape(a, [6]) == [5, 7, 6, 4, 6, 3]))
    call shift((a(:, 1)), a(:, 1))
    CHECK(all(a(:, 1) == [5, 5, 7]))
    call shift(int(a(:, 2)), a(:, 2))
    CHECK(all(a(:, 2) == [4, 4, 6]))
    call clear_and_sum(transpose(a(:, 1:1:-1)), a, longer(1))
    CHECK(longer(1) == 17)
    call fill(a(size(a, 1) - 1:, maxval(order) - 3))
    CHECK(all(reshape(a, [6]) == [0, 0, 0, 0, -1, -1]))
    call shift(order(order), longer)
    CHECK(all(longer(2:) == [1, 2, 5, 3]))
  end subroutine

  real(8) function get(this, i)
    !$acc routine seq
    class(base), intent(in) :: this
    integer, intent(in) :: i
    get = this%x(i)
  end function

  subroutine call_inherited(this)
    class(child) :: this
    integer :: i
    !$acc parallel loop default(present)
    do i = 1, 5
      this%y(i) = this%get(i)
    end do
  end subroutine
end module

program dummy_arguments
  use solver
  implicit none
  real(8) :: u(4, 3), total
  integer :: numbers(3, 2), order(5), i
  class(child), allocatable :: object

  u = 1
  !$acc data copy(u)
  call pass_on(u, total)
  CHECK(all(u == 1))
  !$acc end data
  CHECK(all(u(:, 1) == 7) .and. all(u(:, 2:) == 3) .and. total == 34)

  numbers = 0
  order = [1, 2, 4, 5, 3]
  call with_gaps(numbers, order)

  allocate(object)
  !$acc data copy(object)
  call call_inherited(object)
  !$acc parallel loop
  do i = 1, 5
    object%y(i) = object%y(i) + get(object, i)
  end do
  !$acc end data
  CHECK(all(object%y == 4))
end program
