! Reallocating a `declare` array takes as many instructions beside 100,000
! mappings as beside 10,000.
module reallocated
  real, allocatable :: work(:)
  !$acc declare create(work)
end module

program reallocation
  use iso_c_binding, only: c_long
  use openacc
  use reallocated
  implicit none
  interface
    subroutine start_counting_steps() bind(c)
    end subroutine
    integer(c_long) function stop_counting_steps() bind(c)
      import
    end function
  end interface
  real, save :: others(4, 100000)
  integer(c_long) :: few, many

  few = steps_beside(1, 10000)
  many = steps_beside(10001, 100000)
  print '(i0, a, i0, a)', few, ' instructions beside 10,000 mappings, and ', many, ' beside 100,000'
  if (few < 100 .or. many > 1.2*few) error stop

contains

  integer(c_long) function steps_beside(first, last)
    integer, intent(in) :: first, last
    integer :: i
    do i = first, last
      call acc_create(others(:, i))
    end do
    call reallocate(100)
    call reallocate(200)
    call start_counting_steps()
    call reallocate(100)
    steps_beside = stop_counting_steps()
  end function

  subroutine reallocate(length)
    integer, intent(in) :: length
    if (allocated(work)) deallocate (work)
    allocate (work(length), source=1.0)
    !$acc update device(work)
  end subroutine
end program
