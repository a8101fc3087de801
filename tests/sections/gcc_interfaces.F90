! Calls that GCC's module takes, and libacc's only because they become markers.
module vectors
  use openacc
  implicit none
  type vector
    integer, pointer :: values(:)
  end type
contains
  subroutine enter(this)
    class(vector) :: this
    call acc_copyin(this, storage_size(this) / 8)
    call enter_anything(this%values, 8)
    call acc_attach(this%values)
  end subroutine

  subroutine enter_anything(anything, bytes)
    type(*) :: anything(*)
    integer :: bytes
    call acc_copyin(a=anything, len=bytes)
  end subroutine
end module

program gcc_interfaces
  use vectors
  implicit none
  type(vector) :: v
  integer :: seen
  allocate(v%values(2), source=3)
  call enter(v)
  if (.not. acc_is_present(v, 8)) error stop __LINE__
  v%values = 0
  !$acc parallel num_gangs(1) present(v) copyout(seen)
  seen = v%values(2)
  !$acc end parallel
  if (seen /= 3) error stop __LINE__
  !$acc update self(v%values(2:1:-1))
  if (any(v%values /= 3)) error stop __LINE__
end program
