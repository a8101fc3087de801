! Chapter 3 declares a device's number and a count as default integers, which
! have 8 bytes here. So has a queue that is written as a literal.
program default_integer_8
  use openacc
  implicit none
  integer :: device = 0, one = 1
  integer(acc_handle_kind) :: queues(1) = 1
  real :: a(4) = 0, b(4) = 5, c(4) = 7

  call acc_init_device(device, acc_get_device_type())
  call acc_copyin(a)
  call acc_copyin(b)
  call acc_copyin(c)

  call acc_memcpy_d2d(a, b, 16, device, device)
  call acc_update_self_async(a, queues(1))
  call acc_wait_device(queues(1), device)
  if (any(a /= 5)) stop 1

  call acc_memcpy_d2d_async(a, c, 8, device, device, queues(1))
  call acc_memcpy_d2d_async(a(3:4), c, 4, device, device, 1)
  call acc_update_self_async(a, queues(1))
  call acc_wait_device_async(1, 2, device)
  call acc_wait_device(2, device)
  if (any(a /= [7, 7, 7, 5])) stop 2

  call acc_wait_device_async(queues(1), queues(1), device)
  call acc_wait_all_device_async(queues(1), device)
  call acc_wait_all_device_async(2, device)
  call acc_wait_all_device(device)
  if (.not. acc_async_test_device(queues(1), device)) stop 3
  if (.not. acc_async_test_device(2, device)) stop 4
  if (.not. acc_async_test_all_device(device)) stop 5
  if (acc_wait_any(one, queues) /= 1) stop 6
  if (acc_wait_any_device(one, queues, device) /= 1) stop 7

  call acc_shutdown_device(device, acc_get_device_type())
  if (acc_is_present(a)) stop 8
end program
