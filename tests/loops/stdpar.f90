! As under nvfortran -stdpar=gpu: directives move the data, `do concurrent` computes on the device.
program p
  implicit none
  integer :: i, j, v(4, 4)
  v = 1
  !$acc enter data copyin(v)
  do concurrent (j=1:4, i=1:4)
    v(i, j) = v(i, j) + i*j
  end do
  !$acc exit data copyout(v)
  if (sum(v) /= 116) error stop 1
end program
