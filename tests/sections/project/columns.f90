module columns
  use openacc
  integer, parameter :: third = 3
end module
