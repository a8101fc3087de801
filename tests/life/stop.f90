! STOP in a queued kernel ends the program with what it had written.
program stop_in_a_kernel
  implicit none
  integer :: values(8)

  values = 1
  print '(a)', 'before the kernel'
  !$acc serial copy(values) async(1)
  if (values(1) == 1) stop 3
  !$acc end serial
  !$acc wait(1)
  print '(a)', 'after the kernel'
end program
