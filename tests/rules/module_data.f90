! `declare` on a module's variables and inside procedures.
module module_data_cases
  use cases
  use openacc
  implicit none
  integer :: factor, table(n)
  integer, allocatable :: work(:)
  !$acc declare create(factor, table, work)
contains
  integer function scaled(i)
    !$acc routine seq
    integer, value :: i
    scaled = table(i)*factor + work(i)
  end function

  subroutine routine_reads_module_variables()
    integer :: out(n), i
    factor = 2; table = from(0); work = -from(0)
    ! GCC 12 drops an `update` of a declared variable unless it is a section.
    call acc_update_device(factor, 4)
    !$acc update device(table(1:n), work)
    factor = 0; table = 0; work = 0
    !$acc parallel loop copyout(out)
    do i = 1, n
      out(i) = scaled(i)
    end do
    call check(all(out == from(0)))
    deallocate (work)
  end subroutine

  subroutine kernel_is_first_to_use_the_array()
    integer :: k, i
    do k = 1, 3
      allocate (work(k:k*n), source=0)
      !$acc parallel loop
      do i = lbound(work, 1), ubound(work, 1)
        work(i) = i
      end do
      !$acc update self(work)
      call check(work(k) == k .and. work(k*n) == k*n)
      deallocate (work)
    end do
  end subroutine

  subroutine section_is_first_to_be_updated()
    integer :: k, i
    do k = 1, 3
      allocate (work(k*n), source=k)
      !$acc update device(work(2:3)) async(1)
      !$acc parallel loop present(work) async(1)
      do i = 4, size(work)
        work(i) = work(2) + work(3)
      end do
      !$acc update self(work(4:)) wait(1)
      call check(work(3) == k .and. all(work(4:) == 2*k))
      deallocate (work)
    end do
  end subroutine

  subroutine fill(a)
    integer :: a(n), i
    !$acc parallel loop present(a)
    do i = 1, n
      a(i) = i
    end do
  end subroutine

  subroutine dummy_is_first_to_use_the_array()
    allocate (work(n), source=0)
    call fill(work)
    !$acc update self(work)
    call check(all(work == from(1)))
    deallocate (work)
  end subroutine

  subroutine routines_see_the_array_come_and_go()
    integer, allocatable :: other(:)
    allocate (work(n), source=0)
    !$acc update device(work)
    call check(acc_is_present(work))
    deallocate (work)
    allocate (other(n), source=1)
    call check(.not. acc_is_present(other))
  end subroutine

  subroutine finalize_leaves_the_array()
    allocate (work(5), source=1)
    !$acc update device(work)
    !$acc enter data create(work)
    !$acc exit data delete(work) finalize
    work = 0
    !$acc update self(work)
    call check(all(work == 1))
    deallocate (work)
  end subroutine

  subroutine array_is_also_entered_by_hand()
    integer :: k, i
    integer, allocatable :: other(:)
    do k = 1, 2
      allocate (work(k*n), source=k)
      !$acc enter data copyin(work)
      !$acc parallel loop
      do i = 1, size(work)
        work(i) = work(i) + 1
      end do
      !$acc exit data copyout(work)
      call check(all(work == k + 1))
      deallocate (work)
    end do
  end subroutine

  integer function element_or_size(i)
    !$acc routine seq
    integer, value :: i
    element_or_size = -1
    if (allocated(work)) element_or_size = merge(work(max(i, 1)), size(work), i > 0)
  end function

  integer function ask_device(i)
    integer, value :: i
    integer :: answer
    !$acc serial copyout(answer)
    answer = element_or_size(i)
    !$acc end serial
    ask_device = answer
  end function

  subroutine enter_dummy(a)
    integer :: a(:)
    !$acc enter data copyin(a)
  end subroutine

  subroutine routine_follows_the_array_however_it_arrives()
    integer :: k
    do k = 1, 3
      allocate (work(k*n), source=k)
      if (k == 1) call acc_copyin(work)
      if (k == 2) call acc_copyin_async(work, 1)
      if (k == 3) call enter_dummy(work)
      call acc_wait(1)
      work = 0
      call check(ask_device(0) == k*n .and. ask_device(k*n) == k)
      !$acc kernels
      work(1) = 7
      !$acc end kernels
      call check(ask_device(1) == 7)
      call acc_delete(work)
      deallocate (work)
      call check(ask_device(0) == -1)
    end do
  end subroutine

  integer function with_declared_locals(first)
    integer :: first, in(n), scratch(n), total
    !$acc declare create(in, scratch)
    in = from(first)
    !$acc update device(in)
    !$acc serial present(in, scratch) copyout(total)
    scratch = in
    total = scratch(2)
    !$acc end serial
    with_declared_locals = total
  end function

  subroutine locals_are_declared_anew_in_each_call()
    integer :: k
    do k = 1, 3
      call check(with_declared_locals(k) == k + 1)
    end do
  end subroutine
end module

program module_data
  use module_data_cases
  implicit none
  if (wanted('routine_reads_module_variables')) call routine_reads_module_variables()
  if (wanted('kernel_is_first_to_use_the_array')) call kernel_is_first_to_use_the_array()
  if (wanted('section_is_first_to_be_updated')) call section_is_first_to_be_updated()
  if (wanted('dummy_is_first_to_use_the_array')) call dummy_is_first_to_use_the_array()
  if (wanted('routines_see_the_array_come_and_go')) call routines_see_the_array_come_and_go()
  if (wanted('finalize_leaves_the_array')) call finalize_leaves_the_array()
  if (wanted('array_is_also_entered_by_hand')) call array_is_also_entered_by_hand()
  if (wanted('routine_follows_the_array_however_it_arrives')) call routine_follows_the_array_however_it_arrives()
  if (wanted('locals_are_declared_anew_in_each_call')) call locals_are_declared_anew_in_each_call()
  call require_a_case()
end program
