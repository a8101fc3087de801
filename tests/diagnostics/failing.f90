! Has an error for the checker, and output that Fortran flushes only at exit.
module ocean
  real(8) :: rho(64)
end module

program failing
  use ocean
  open (10, file="result.txt")
  write (10, *) "complete"
  !$acc data copyout(rho)
  !$acc end data
end program
