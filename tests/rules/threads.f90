! Threads launch kernels on the same absent data, for which GCC passes no entry.
! Each must hold it until its own kernel ends.
module thread_cases
  use iso_c_binding
  implicit none
  type table
    integer :: values(2000) = 3
  end type
  type(table) :: shared_table
  integer, allocatable :: shared_extra(:)
  ! GCC can't offload a program that also has OpenMP directives.
  interface
    integer(c_int) function pthread_create(thread, attributes, start, argument) bind(c)
      import
      integer(c_intptr_t) :: thread
      type(c_ptr), value :: attributes, argument
      type(c_funptr), value :: start
    end function
    integer(c_int) function pthread_join(thread, result) bind(c)
      import
      integer(c_intptr_t), value :: thread
      type(c_ptr), value :: result
    end function
  end interface
contains
  recursive subroutine add_last(this, extra, total)
    class(table) :: this
    integer, allocatable :: extra(:)
    integer :: total
    !$acc serial firstprivate(extra) copyout(total)
    total = this%values(2000) + extra(2000)
    !$acc end serial
  end subroutine

  recursive type(c_ptr) function fill(totals) bind(c)
    integer(c_int) :: totals(250)
    integer :: k
    do k = 1, size(totals)
      call add_last(shared_table, shared_extra, totals(k))
    end do
    fill = c_null_ptr
  end function
end module

program threads
  use cases
  use thread_cases
  implicit none
  integer(c_int), target :: totals(250, 4) = 0
  integer(c_intptr_t) :: ids(4)
  integer :: k
  allocate (shared_extra(2000), source=1)
  do k = 1, size(ids)
    call check(pthread_create(ids(k), c_null_ptr, c_funloc(fill), c_loc(totals(1, k))) == 0)
  end do
  do k = 1, size(ids)
    call check(pthread_join(ids(k), c_null_ptr) == 0)
  end do
  call check(all(totals == 4))
end program
