! use_device names a component, as codes do before they call MPI or cuBLAS.
! Inside the construct it has the device's address, and afterwards the host's.
program host_data_component
  use iso_c_binding
  implicit none
  type :: halo
    real, pointer :: send(:)
  end type
  type(halo) :: h
  integer(c_intptr_t) :: host, inside
  allocate(h%send(16)); h%send = 1
  host = loc(h%send)
  !$acc enter data copyin(h)
  !$acc enter data copyin(h%send)
  !$acc host_data use_device(h%send)
  inside = loc(h%send)
  !$acc end host_data
  if (inside == host .or. inside == 0) stop 1
  if (loc(h%send) /= host) stop 2
end program
