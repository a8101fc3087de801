! Lowered updates of evenly spaced rows reach the driver as one copy.
program fused_rows
  implicit none
  interface
    ! Since the last call.
    integer(4) function take_transfers() bind(c)
    end function
  end interface
  integer, parameter :: rows = 200, width = 64
  integer :: u(width, rows), v(width * rows), j

  u = 1
  v = 1
  !$acc enter data copyin(u, v)
  !$acc update self(u, v)
  if (take_transfers() == 0) error stop 1
  u = 0
  v = 0

  do j = 1, rows
    !$acc update self(u(1:2, j)) async(1)
  end do
  !$acc wait(1)
  if (take_transfers() > 1 .or. any(u(1:2, :) /= 1) .or. any(u(3:, :) /= 0)) error stop 2

  do j = 0, rows - 1
    !$acc update self(v(j * width + 1:j * width + 2)) async(1)
  end do
  !$acc wait(1)
  if (take_transfers() > 1 .or. any(reshape(v, shape(u)) /= u)) error stop 3
end program
