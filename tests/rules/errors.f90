! Each case must end in an error. A second argument puts it on a queue.
module error_cases
  use cases
  use openacc
  implicit none
  type field
    integer :: step = 1
    integer, allocatable :: a(:)
  end type
contains
  subroutine present_missing(q)
    integer :: q
    integer, allocatable :: a(:)
    allocate (a(1000))
    !$acc serial present(a) async(q)
    a(1) = 0
    !$acc end serial
  end subroutine

  subroutine present_missing_component(q)
    integer :: q
    type(field) :: f
    allocate (f%a(1000))
    !$acc enter data copyin(f)
    !$acc serial present(f%a) async(q)
    f%a(1) = 0
    !$acc end serial
  end subroutine

  subroutine callee(w, m, q)
    integer :: m, w(m), q
    !$acc serial present(w) async(q)
    w(1) = 0
    !$acc end serial
  end subroutine

  subroutine present_too_large(q)
    integer :: q, work(4096)
    !$acc enter data create(work(1:125))
    call callee(work, 3000, q)
  end subroutine

  subroutine stale_mapping(q)
    integer :: q, work(4096)
    call acc_copyin_async(work(1:1000), q)
    call acc_copyin_async(work(1:3000), q)
  end subroutine

  subroutine overrun_fixed(q)
    integer :: q, a(2048)
    !$acc enter data copyin(a(1:1000))
    !$acc update device(a(1:1500)) async(q)
  end subroutine

  subroutine overrun_allocatable(q)
    integer :: q
    integer, allocatable :: a(:)
    allocate (a(2048))
    !$acc enter data copyin(a(1:1000))
    !$acc update device(a(1:1500)) async(q)
  end subroutine

  subroutine overrun_whole_allocatable(q)
    integer :: q
    integer, allocatable :: a(:, :)
    allocate (a(100, 100))
    !$acc enter data copyin(a(:, 1:10))
    !$acc update self(a) async(q)
  end subroutine

  subroutine overrun_component(q)
    integer :: q
    type(field) :: f
    allocate (f%a(2048))
    !$acc enter data copyin(f%a(1:1000))
    !$acc update device(f%a) async(q)
  end subroutine

  subroutine overrun_routine(q)
    integer :: q, a(2048)
    call acc_copyin(a(1:1000))
    call acc_update_device_async(a(1:1500), q)
  end subroutine
end module

program errors
  use error_cases
  implicit none
  integer :: q
  q = merge(1, acc_async_sync, command_argument_count() > 1)
  if (wanted('present_missing')) call present_missing(q)
  if (wanted('present_missing_component')) call present_missing_component(q)
  if (wanted('present_too_large')) call present_too_large(q)
  if (wanted('stale_mapping')) call stale_mapping(q)
  if (wanted('overrun_fixed')) call overrun_fixed(q)
  if (wanted('overrun_allocatable')) call overrun_allocatable(q)
  if (wanted('overrun_whole_allocatable')) call overrun_whole_allocatable(q)
  if (wanted('overrun_component')) call overrun_component(q)
  if (wanted('overrun_routine')) call overrun_routine(q)
end program
