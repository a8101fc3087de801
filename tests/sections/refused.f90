! A section that leaves its mapping is refused, by name and line.
program refused
  implicit none
  real :: u(8, 8) = 0
  !$acc enter data copyin(u(:, 1:4))
  !$acc update self(u(2, 1:5))
end program
