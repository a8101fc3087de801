! -fstack-arrays, as of -Ofast, puts automatic arrays on the stack. One that was
! entered and never exited leaves the table when it dies.
program dead_arrays
  implicit none
  integer :: value
  do value = 1, 3
    if (sum_of_entered(100, value) /= 500*value) stop 1
  end do
contains
  integer function sum_of_entered(n, value) result(total)
    integer :: n, value, first(n), second(2, n), i
    first = value
    second = 2*value
    !$acc enter data copyin(first, second)
    total = 0
    !$acc parallel loop reduction(+:total) default(present)
    do i = 1, n
      total = total + first(i) + second(1, i) + second(2, i)
    end do
  end function
end program
