! An assignment of the same shape leaves an allocatable where it is, and present.
#include "tests/support/check.fi"

program same_shape
  use openacc
  implicit none
  type field
    integer, allocatable :: values(:)
  end type
  type(field) :: f
  integer, allocatable :: a(:, :), fresh(:, :)
  character(3), allocatable :: names(:)
  integer :: b(2, 2), total

  b = reshape([1, 2, 3, 4], [2, 2])
  allocate(a(0:1, 2), f%values(2), names(2))
  !$acc enter data create(a, f%values, names)
  a = spread([1, 2], 2, 2)
  a = cshift(a, 1)
  CHECK(all(a(0, :) == 2) .and. all(a(1, :) == 1))
  a = reshape(b, [2, 2], order=[2, 1])
  a = eoshift(a, 1)
  f%values = maxval(a, dim=1)
  names = cshift(['one', 'two'], size(a) - 3)
  CHECK(acc_is_present(a) .and. acc_is_present(f%values) .and. acc_is_present(names))
  CHECK(all(f%values == [3, 4]) .and. names(1) == 'two' .and. names(2) == 'one')
  !$acc update device(a)
  !$acc kernels present(a)
  total = sum(a)
  !$acc end kernels
  CHECK(total == 7)
  !$acc exit data delete(a, f%values, names)

  a = reshape(b, [1, 4])
  fresh = cshift(a, 1, 2)
  CHECK(all(shape(a) == [1, 4]) .and. all(fresh(1, :) == [2, 3, 4, 1]))
end program
