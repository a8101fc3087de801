! Passes only with libacc's module, on libacc, on a device with its own memory.
program hello
  use openacc
  implicit none
  integer :: a(7) = 0, i
  character(2) :: digit = ' 1'
  call acc_copyin(a)
  !$acc kernels present(a)
  do i = 1, 7
    a(i) = i
  end do
  !$acc end kernels
  ! These come from gfortran's library and the mathematical one.
  !$acc serial present(a)
  digit = adjustl(digit)
  a(1) = nint(bessel_jn(2, real(a(2))))
  !$acc end serial
  if (acc_get_device_type() /= acc_device_emulated .or. a(7) /= 0) stop 1
  call acc_copyout(a)
  print '(a, i0)', 'hello ', a(7)
end program
