! A variable that was entered and never exited leaves the table when it dies, so
! what comes to lie there next is not partly present.
program dead_locals
  implicit none
  integer :: n
  do n = 1, 3
    call enter_and_forget(100*n)
    if (other_shape(n) /= 3000*n) stop 1
  end do
contains
  subroutine enter_and_forget(n)
    integer :: n, fixed(1000), automatic(n)
    integer, allocatable :: heap(:)
    allocate (heap(1000), source=-1)
    fixed = -1
    automatic = -1
    !$acc enter data copyin(fixed, automatic, heap(11:900))
  end subroutine

  integer function other_shape(n) result(total)
    integer :: n, fixed(2000), i
    integer, allocatable :: heap(:)
    allocate (heap(1000), source=n)
    fixed = n
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 1, 1000
      total = total + fixed(i) + fixed(1000 + i) + heap(i)
    end do
  end function
end program
