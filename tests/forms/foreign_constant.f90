! A routine of another source may read these, with no `declare`.
module species
  implicit none
  real(8), parameter :: mass(4) = [1, 12, 14, 16]
  character(2), parameter :: symbol(4) = ['H ', 'C ', 'N ', 'O ']
end module
