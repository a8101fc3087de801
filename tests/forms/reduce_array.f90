! A reduction on a whole array.
! Each element gets its own sum, on top of its first value.
program reduce_array
  implicit none
  integer :: moments(3), i
  moments = [1, 0, 0]
  !$acc parallel loop reduction(+:moments)
  do i = 1, 1000
    moments(1) = moments(1) + 1
    moments(2) = moments(2) + i
    moments(3) = moments(3) + mod(i, 7)
  end do
  if (any(moments /= [1001, 500500, 3003])) stop 1
end program
