! compiles, as with gfortran -fopenacc.
program p
  real :: u(4, 4) = 1
  !$acc enter data copyin(u)
  !$acc update self(u(:, 2))
end program
