! PRINT in a kernel, for which libgfortran 12 has no code on the GPU.
program printing
  implicit none
  character(len=8) :: word = 'halo'
  !$acc serial copyin(word)
  print *, word(1:3), -7_2, 5000000000_8, .true., 1.5, (2.25d0, -0.5d0)
  !$acc end serial
end program
