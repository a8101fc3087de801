! Every Fortran routine of OpenACC. Built three ways: against GCC's module, which
! has only some of them, and with -DLIBACC against libacc's module and, with
! -DINCLUDE_FILE too, against its include file.
#include "tests/support/check.fi"

program api
  use, intrinsic :: iso_c_binding
#ifdef INCLUDE_FILE
  implicit none
  include 'openacc_lib.h'
#else
  use openacc
  implicit none
#endif
  integer(acc_device_kind) :: device
  integer, target :: a(8)

  call devices
  call queues
  call whole_arrays
  call byte_counts
  call other_types(a)
  call on_queues
#ifdef LIBACC
  call more_queues
  call finalize_on_queues
  call polymorphic
  call sections
  call device_addresses
  call attachment
  call attachment_before_the_parent
  call acc_shutdown_device(0, device)
  call acc_init_device(0, device)
#endif
  call acc_shutdown(device)

contains

  ! Leaves a's host copy at 0.
  logical function device_holds(values)
    integer, intent(in) :: values(8)
    !$acc update self(a)
    device_holds = all(a == values)
    a = 0
  end function

  subroutine devices
    character(200) :: name
    character(3) :: short
    logical :: on_host, off_host
    device = acc_get_device_type()
    call acc_init(device)
    call acc_set_device_type(device)
    call acc_set_device_num(0, device)
    CHECK(device /= acc_device_host .and. acc_get_num_devices(device) >= 1)
    CHECK(acc_get_device_num(device) == 0)
    CHECK(acc_get_property(0, device, acc_property_memory) > 0)
    name = repeat('?', len(name))
    call acc_get_property_string(0, device, acc_property_name, name)
    call acc_get_property_string(0, device, acc_property_name, short)
    CHECK(short == name(:3) .and. short /= '' .and. scan(name, '?'//achar(0)) == 0)
    CHECK(acc_on_device(acc_device_host))
    !$acc parallel copyout(on_host, off_host)
    on_host = acc_on_device(acc_device_host)
    off_host = acc_on_device(acc_device_not_host)
    !$acc end parallel
#if __GNUC__ >= 15
    ! gfortran answers "host" itself in the kernel that the emulated device, 16, runs.
    if (device == 16) return
#endif
    CHECK(off_host .and. .not. on_host)
  end subroutine

  subroutine queues
    a = 1
    call acc_copyin_async(a, 1)
    call acc_wait_async(1, 2)
    call acc_wait_all_async(3)
    call acc_wait(3)
    CHECK(acc_async_test(1))
    call acc_async_wait(2)
    call acc_delete_async(a, 2)
    call acc_wait_all
    call acc_async_wait_all
    CHECK(acc_async_test_all() .and. .not. acc_is_present(a))
  end subroutine

  subroutine whole_arrays
    a = 1
    call acc_copyin(a)
    call acc_pcopyin(a)
    call acc_present_or_copyin(a)
    CHECK(acc_is_present(a) .and. acc_is_present(a(8)))
    a = 2
    call acc_update_device(a(3:4))
    CHECK(device_holds([1, 1, 2, 2, 1, 1, 1, 1]))
    call acc_update_self(a(4))
    call acc_copyout(a)
    CHECK(sum(a) == 2 .and. acc_is_present(a))
    call acc_copyout_finalize(a)
    CHECK(sum(a) == 10 .and. .not. acc_is_present(a))
    call acc_create(a(:4))
    call acc_pcreate(a(:4))
    call acc_present_or_create(a(:4))
    call acc_delete(a(:4))
    CHECK(acc_is_present(a(:4)) .and. .not. acc_is_present(a))
    call acc_delete_finalize(a(:4))
    CHECK(.not. acc_is_present(a(:4)))
    call acc_copyin(a(8:1))
    CHECK(.not. acc_is_present(a(8)))
  end subroutine

  subroutine byte_counts
    a = 1
    call acc_copyin(a, 32)
    call acc_copyin(a(1), 32_8)
    a = 2
    call acc_update_device(a(2), 8)
    call acc_update_device(a(8:), 4_8)
    CHECK(device_holds([1, 2, 2, 1, 1, 1, 1, 2]))
    call acc_update_self(a, 4)
    call acc_update_self(a(3), 4_8)
    call acc_copyout(a, 32)
    CHECK(all(a(:4) == [1, 0, 2, 0]) .and. acc_is_present(a, 32))
    call acc_copyout(a, 32_8)
    CHECK(sum(a) == 11 .and. .not. acc_is_present(a, 32_8))
    call acc_create(a, 16)
    call acc_pcreate(a, 16_8)
    call acc_pcopyin(a, 16)
    call acc_delete(a, 16_8)
    CHECK(acc_is_present(a, 16_8) .and. .not. acc_is_present(a, 17))
    call acc_delete_finalize(a, 16)
    CHECK(.not. acc_is_present(a, 16))
  end subroutine

  subroutine other_types(assumed_size)
    integer :: assumed_size(2, *)
    type pair
      real(8) :: x
      character(5) :: label
    end type
    type(pair) :: one, many(2, 3)
    character(7) :: word
    one = pair(1, 'first')
    many = pair(2, 'other')
    word = 'letters'
    call acc_copyin(one)
    call acc_copyin(many)
    call acc_copyin(word)
    call acc_copyin(assumed_size, 24)
    CHECK(acc_is_present(assumed_size(:, 3)) .and. .not. acc_is_present(assumed_size(1, 4)))
    one = pair(0, '')
    many = one
    word = ''
    call acc_copyout(one)
    call acc_copyout(many)
    call acc_copyout(word)
    call acc_delete(assumed_size(:, :3))
    CHECK(one%label == 'first' .and. all(many%label == 'other') .and. word == 'letters')
  end subroutine

  subroutine on_queues
    a = 1
    call acc_create_async(a, 32, 1)
    call acc_copyin_async(a, 32_8, 1)
    call acc_update_device_async(a, 1)
    call acc_wait(1)
    a = 2
    call acc_update_device_async(a, 4, 1)
    call acc_update_self_async(a(8), 4_8, 1)
    call acc_update_self_async(a(6:7), 1)
    call acc_delete_async(a, 32, 1)
    call acc_wait(1)
    CHECK(all(a == [2, 2, 2, 2, 2, 1, 1, 1]))
    call acc_copyout_async(a, 1)
    call acc_wait(1)
    CHECK(sum(a) == 9 .and. .not. acc_is_present(a))
  end subroutine

#ifdef LIBACC
  subroutine more_queues
    integer(acc_handle_kind) :: list(2)
    call acc_set_default_async(5)
    CHECK(acc_get_default_async() == 5)
    call acc_set_default_async(acc_async_default)
    CHECK(acc_get_default_async() /= 5)
    call acc_copyin_async(a, 4)
    list = [acc_async_sync, 4]
    CHECK(acc_wait_any(2, list) == 2)
    CHECK(acc_wait_any_device(1, list, 0) == -1)
    call acc_delete_async(a, 4)
    call acc_wait_device_async(4, 5, 0)
    call acc_wait_all_device_async(6, 0)
    call acc_wait_device(6, 0)
    CHECK(acc_async_test_device(4, 0))
    call acc_wait_all_device(0)
    CHECK(acc_async_test_all_device(0))
    CHECK(acc_get_property(0, device, acc_property_shared_memory_support) == 0)
  end subroutine

  subroutine finalize_on_queues
    ! The symbol that GCC 16's module calls.
    external :: acc_delete_finalize_async_32_h
    integer :: form
    do form = 1, 4
      a = 1
      call acc_copyin(a)
      call acc_copyin(a)
      a = 0
      if (form == 1) call acc_copyout_finalize_async(a, 1)
      if (form == 2) call acc_copyout_finalize_async(a, 32_8, 1)
      if (form == 3) call acc_delete_finalize_async(a, 1)
      if (form == 4) call acc_delete_finalize_async_32_h(a, 32, 1)
      call acc_wait(1)
      CHECK(all(a == merge(1, 0, form <= 2)) .and. .not. acc_is_present(a))
    end do
  end subroutine

  subroutine polymorphic
    class(*), pointer :: one, many(:)
    character(12), target :: word
    a = 1
    many => a
    call acc_copyin(many, 24)
    CHECK(acc_is_present(a(:6)) .and. .not. acc_is_present(a(7)))
    call acc_delete(many, 24)
    one => a(2)
    call acc_copyin(one)
    CHECK(acc_is_present(a(2)) .and. .not. acc_is_present(a(3)))
    call acc_delete(one, 4)
    CHECK(.not. acc_is_present(a(2)))
    one => word
    call acc_create(one)
    CHECK(acc_is_present(word))
    call acc_delete(one)
  end subroutine

  subroutine sections
    type cell
      integer :: x, y
    end type
    type(cell) :: grid(3)
    a = 1
    grid = cell(1, 1)
    call acc_copyin(a)
    call acc_copyin(grid)
    a = 2
    grid = cell(2, 2)
    call acc_update_device(a(7:1:-3))
    CHECK(acc_is_present(a(8:1:-2)) .and. device_holds([2, 1, 1, 2, 1, 1, 2, 1]))
    call acc_update_self_async(a(::2), 1)
    call acc_wait(1)
    CHECK(all(a == [2, 0, 1, 0, 1, 0, 2, 0]))
    call acc_update_device(grid%y)
    call acc_copyout(grid)
    CHECK(all(grid%x == 1) .and. all(grid%y == 2))
    call acc_delete(a)
  end subroutine

  subroutine device_addresses
    type(c_ptr) :: first, second
    integer :: b(8)
    first = acc_malloc(32)
    second = acc_malloc(32_c_size_t)
    call acc_map_data(a, second, 32)
    CHECK(c_associated(acc_deviceptr(a), second) .and. c_associated(acc_hostptr(second), c_loc(a)))
    b = 1
    call acc_memcpy_to_device(first, b, 32)
    call acc_memcpy_device(second, first, 32_8)
    b = 2
    call acc_memcpy_to_device_async(first, b(7), 8_8, 1)
    call acc_memcpy_device_async(second, first, 4, 1)
    call acc_memcpy_from_device_async(b(2:), second, 8, 1)
    call acc_wait(1)
    CHECK(all(b(:4) == [2, 2, 1, 2]))
    call acc_memcpy_from_device(b, first, 32_8)
    CHECK(sum(b) == 10)
    b = 3
    call acc_copyin(b)
    call acc_memcpy_d2d(a(3), b, 4, 0, 0)
    call acc_memcpy_d2d_async(a(7:), b, 8_8, 0, 0, 1)
    call acc_wait(1)
    CHECK(device_holds([2, 1, 3, 1, 1, 1, 3, 3]))
    call acc_delete(b)
    call acc_unmap_data(a)
    CHECK(.not. acc_is_present(a))
    call acc_free(first)
    call acc_free(second)
  end subroutine

  subroutine attachment
    type holder
      integer, pointer :: view(:, :) => null()
      type(c_ptr) :: raw
    end type
    type(holder), target :: h, seen
    integer :: bound
    h%raw = c_loc(a)
    a = 7
    call acc_copyin(a)
    call acc_copyin(h)
    h%view(3:4, 5:8) => a
    call acc_attach(h%view)
    call acc_attach_async(h%view, 1)
    call acc_attach(h%raw)
    call acc_detach_async(h%view, 1)
    call acc_wait(1)
    !$acc parallel present(h) copyout(bound)
    bound = lbound(h%view, 2)
    h%view(4, 5) = 9
    !$acc end parallel
    CHECK(bound == 5 .and. device_holds([7, 9, 7, 7, 7, 7, 7, 7]))
    call acc_memcpy_from_device(seen, acc_deviceptr(h), storage_size(h) / 8)
    CHECK(c_associated(seen%raw, acc_deviceptr(a)))
    call acc_attach(h%view)
    call acc_detach_finalize(h%view)
    call acc_detach(h%raw)
    call acc_memcpy_from_device(seen, acc_deviceptr(h), storage_size(h) / 8)
    CHECK(associated(seen%view, h%view) .and. c_associated(seen%raw, h%raw))
    call acc_delete(h)
    call acc_delete(a)
  end subroutine

  subroutine attachment_before_the_parent
    type field
      integer :: step
      integer, allocatable :: values(:)
    end type
    type(field) :: f
    integer :: seen
    allocate(f%values(3:4), source=[5, 6])
    call acc_copyin(f%values)
    call acc_attach(f%values)
    call acc_create(f)
    !$acc parallel num_gangs(1) present(f) copyout(seen)
    seen = 10 * lbound(f%values, 1) + f%values(4)
    !$acc end parallel
    CHECK(seen == 36)
    call acc_detach(f%values)
    call acc_delete(f)
    call acc_delete(f%values)
  end subroutine
#endif
end program
