! The init, set and shutdown directives, and device_type on a loop.
! Each does what its routine does, and clauses for other devices are left out.
program init_set_shutdown
  use openacc
  implicit none
  integer :: v(100), i
  !$ACC INIT
  !$ACC SET DEVICE_NUM(0) &
  !$ACC&    DEFAULT_ASYNC(7)
  if (acc_get_default_async() /= 7) stop 1
  !$ACC PARALLEL LOOP COPYOUT(v) DEVICE_TYPE(radeon) VECTOR_LENGTH(64) DEVICE_TYPE(nvidia) VECTOR_LENGTH(32)
  do i = 1, 100
    v(i) = i
  end do
  if (sum(v) /= 5050) stop 2
  !$ACC ENTER DATA COPYIN(v)
  !$ACC SHUTDOWN
  !$ACC INIT
  if (acc_is_present(v)) stop 3
end program
