! A clause names a component of an optional argument that is absent.
! The clause does nothing.
module tracers
  type :: tracer
    real, allocatable :: q(:)
  end type
contains
  subroutine advance(u, t)
    real :: u(:)
    type(tracer), optional :: t
    integer :: i
    !$acc enter data copyin(t)
    !$acc enter data copyin(t%q)
    !$acc parallel loop copy(u)
    do i = 1, size(u)
      u(i) = u(i) + 1
    end do
    !$acc exit data delete(t%q)
    !$acc exit data delete(t)
  end subroutine
end module
program optional_component
  use tracers
  real :: u(8) = 0
  type(tracer) :: t
  allocate(t%q(8)); t%q = 0
  call advance(u, t)
  call advance(u)
  if (any(u /= 2)) stop 1
end program
