! Other ways to a CONTIGUOUS dummy than those of dummy_arguments.F90.
#include "tests/support/check.fi"

module physics
  implicit none
contains
  subroutine heat(t, tendency)
    real(8), contiguous, intent(in) :: t(:)
    real(8), contiguous, intent(inout), optional :: tendency(:)
    integer :: i
    if (.not. present(tendency)) return
    !$acc parallel loop
    do i = 1, size(t)
      tendency(i) = tendency(i) + t(i)
    end do
  end subroutine

  subroutine pass_optional(t, tendency)
    real(8), intent(in) :: t(:)
    real(8), intent(inout), optional :: tendency(:)
    call heat(t, tendency)
  end subroutine

  ! The caller reads the argument to find the size of the result.
  function totals(a, sizes)
    real(8), contiguous, intent(in) :: a(:)
    integer, contiguous, intent(in) :: sizes(:)
    real(8) :: totals(sizes(2)), total
    !$acc kernels
    total = sum(a)
    !$acc end kernels
    totals = total
  end function

  logical function is_present(a)
    use iso_c_binding
    use openacc
    real(8), contiguous, target :: a(..)
    real(8), pointer :: first(:)
    call c_f_pointer(c_loc(a), first, [1])
    is_present = acc_is_present(first)
  end function

  subroutine spread_first(from, to)
    integer, contiguous :: from(:), to(:)
    to = from(1) + 10
  end subroutine

  subroutine pass_on(a, sizes)
    real(8) :: a(:)
    integer :: sizes(:)
    CHECK(sum(totals(a, sizes)) == 3 * 8)
    CHECK(is_present(a))
    call spread_first(sizes([1, 2]), sizes)
  end subroutine
end module

program contiguous_forms
  use physics
  implicit none
  real(8) :: t(4), tendency(4)
  integer :: sizes(3)

  t = 0
  tendency = 1
  sizes = [1, 3, 5]
  !$acc data copyin(t) copy(tendency)
  !$acc kernels
  t = 2
  !$acc end kernels
  call pass_optional(t, tendency)
  call pass_optional(t)
  call pass_on(t, sizes)
  !$acc end data
  CHECK(all(tendency == 3) .and. all(sizes == 11))

  t = 1
  call pass_optional(t(1:2), tendency(1:4:2))
  CHECK(all(tendency == [4, 3, 4, 3]))
end program
