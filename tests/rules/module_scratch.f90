! A `declare create` array that only routines use, and that no directive brings.
module scratch
  implicit none
  integer, allocatable :: work(:), unrelated(:)
  !$acc declare create(work, unrelated)
contains
  subroutine add_to_work(i)
    !$acc routine seq
    integer, value :: i
    work(i) = work(i) + i
  end subroutine
end module

program module_scratch
  use cases
  use scratch
  implicit none
  integer :: i, length
  allocate (unrelated(n), source=0)
  do length = 1, 201, 100
    allocate (work(length), source=1)
    !$acc parallel loop
    do i = 1, length
      call add_to_work(i)
    end do
    !$acc parallel loop async(1)
    do i = 1, length
      call add_to_work(i)
    end do
    unrelated = length
    !$acc update self(work) wait(1)
    call check(all(work == [(1 + 2*i, i=1, length)]) .and. all(unrelated == length))
    deallocate (work)
  end do
end program
