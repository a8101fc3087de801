! acc_attach, acc_detach and acc_is_present see their argument itself, where
! gfortran alone would pass a copy.
#include "tests/support/check.fi"

program calls
  use, intrinsic :: iso_c_binding
  use openacc
  implicit none
  type point
    integer :: x = 1, y = 2
  end type
  type holder
    integer, pointer :: view(:), scalar, deep(:, :, :, :, :, :, :, :)
    integer, allocatable :: owned(:)
    type(c_ptr), pointer :: raw
  end type
  type(point), target :: points(3)

  call acc_copyin(points)
  call arrays
  call late_parent
  call other_pointers
  call queries
  call components_of_whole_arrays
  call acc_delete(points)

contains

  ! How many words of `h` differ on the device, which is one for each attachment.
  integer function attached(h)
    type(holder) :: h
    integer(8), dimension(storage_size(h) / 64) :: on_host, on_device
    on_host = transfer(h, on_host)
    call acc_memcpy_from_device(on_device, acc_deviceptr(h), 8 * size(on_device))
    attached = count(on_host /= on_device)
  end function

  subroutine arrays
    type(holder) :: h
    integer :: seen
    ! From here on, gfortran copies any array of `h` that it passes.
    h%view => points%y
    allocate(h%owned(4), source=5)
    call acc_copyin(h)
    call acc_copyin(h%owned)
    if (acc_is_present(h%owned)) call acc_attach(h%owned); call acc_attach(ptr_addr=h%view)
    CHECK(attached(h) == 2)
    h%owned = 0
    !$acc parallel num_gangs(1) present(h) copyout(seen)
    seen = h%owned(4) + h%view(3)
    !$acc end parallel
    CHECK(seen == 7)
    call acc_attach_async(h%view, 1)
    call acc_detach_async(async_arg=1, ptr_addr=h%owned)
    call acc_wait(1)
    CHECK(attached(h) == 1)
    call acc_detach_finalize(h%view)
    CHECK(attached(h) == 0)
    call acc_delete(h%owned)
    call acc_delete(h)
  end subroutine

  subroutine late_parent
    type(holder) :: h
    integer :: seen
    allocate(h%owned(3:4), source=[5, 6])
    call acc_copyin(h%owned)
    call acc_attach(h%owned)
    call acc_create(h)
    !$acc parallel num_gangs(1) present(h) copyout(seen)
    seen = 10 * lbound(h%owned, 1) + h%owned(4)
    !$acc end parallel
    CHECK(seen == 36)
    call acc_detach(h%owned)
    call acc_delete(h)
    call acc_delete(h%owned)
  end subroutine

  subroutine other_pointers
    type(holder) :: h
    type(c_ptr) :: seen
    h%scalar => points(2)%x
    allocate(h%deep(1, 1, 1, 1, 1, 1, 1, 2))
    allocate(h%raw)
    h%raw = c_loc(points)
    call acc_copyin(h)
    call acc_copyin(h%deep)
    call acc_copyin(h%raw)
    call acc_attach(h%scalar)
    call acc_attach(h%deep)
    CHECK(attached(h) == 2)
    ! The C pointer is attached, not the Fortran pointer that leads to it.
    call acc_attach(h%raw)
    call acc_memcpy_from_device(seen, acc_deviceptr(h%raw), 8)
    CHECK(c_associated(seen, acc_deviceptr(points)))
    call acc_detach(h%raw)
    call acc_detach(h%scalar)
    call acc_detach_finalize_async(h%deep, 2)
    call acc_wait(2)
    CHECK(attached(h) == 0)
    call acc_delete(h%raw)
    call acc_delete(h%deep)
    call acc_delete(h)
    deallocate(h%raw, h%deep)
  end subroutine

  subroutine queries
    character(20) :: text
    integer, pointer :: view(:)
    class(point), allocatable :: object
    call acc_copyin(text(2:4))
    CHECK(acc_is_present(text(2:4)))
    CHECK(.not. acc_is_present(text(2:5)))
    call acc_delete(text(2:4))
    view => points%y
    CHECK(acc_is_present(view))
    CHECK(acc_is_present(points(:)%x))
    CHECK(acc_is_present(view, 20))
    CHECK(.not. acc_is_present(view, bytes=21_8))
    ! gfortran 12 can't pass this one in the exact way.
    allocate(object)
    if (.not. associated(view)) then
      error stop __LINE__
    else if (acc_is_present(object)) then
      error stop __LINE__
    end if
    call acc_copyin(object%x, 8)
    CHECK(acc_is_present(object))
    call acc_delete(object%x, 8)
    do while (acc_is_present(object))
      error stop __LINE__
    end do
  end subroutine

  ! Passed in the exact way, gfortran 12 would move `grid`.
  subroutine components_of_whole_arrays
    type(point), allocatable :: grid(:)
    allocate(grid(3))
    CHECK(.not. acc_is_present(grid%y))
    CHECK(all(grid%x == 1))
  end subroutine
end program
