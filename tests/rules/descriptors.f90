! Allocatables, pointers and dummy arguments, which bring descriptors and cells.
module descriptor_cases
  use cases
  use openacc
  implicit none
  integer, allocatable :: shared(:)
contains
  subroutine pointers_swap_in_a_time_loop()
    integer, pointer :: now(:), next(:), old(:)
    integer :: step, i
    allocate (now(n), next(n))
    now = from(0)
    !$acc data copy(now, next)
    do step = 1, 5
      !$acc parallel loop present(now, next)
      do i = 1, n
        next(i) = now(i) + 1
      end do
      old => now
      now => next
      next => old
      !$acc parallel loop async(1)
      do i = 1, n
        now(i) = now(i) + 1
      end do
    end do
    !$acc end data
    call check(all(now == from(10)) .and. all(next == from(8)))
    deallocate (now, next)
  end subroutine

  subroutine pointer_changes_its_bounds()
    integer, target :: a(n)
    integer, pointer :: p(:)
    integer :: k, i
    a = from(0)
    p => a
    !$acc enter data copyin(p)
    do k = 1, 2
      p(10*k:) => a(4*k - 3:4*k)
      !$acc parallel loop
      do i = lbound(p, 1), ubound(p, 1)
        p(i) = p(i) + size(p)
      end do
    end do
    p => a
    !$acc exit data copyout(p)
    call check(all(a == from(4)) .and. .not. acc_is_present(a))
  end subroutine

  subroutine allocatables_move_and_grow()
    integer, allocatable :: a(:), b(:)
    integer :: k, i
    do k = 1, 3
      allocate (a(-k:k*n), source=k)
      !$acc enter data copyin(a) async(1)
      call move_alloc(a, b)
      !$acc parallel loop default(present) async(1)
      do i = lbound(b, 1), ubound(b, 1)
        b(i) = b(i) + i
      end do
      !$acc exit data copyout(b) wait(1)
      call check(b(-k) == 0 .and. b(k*n) == k*n + k)
      call check(.not. acc_is_present(b))
      deallocate (b)
    end do
  end subroutine

  subroutine enter_dummies(explicit, assumed, allocated, pointed)
    integer :: explicit(n), assumed(:)
    integer, allocatable :: allocated(:)
    integer, pointer :: pointed(:)
    !$acc enter data copyin(explicit, assumed, allocated, pointed) async(1)
  end subroutine

  subroutine add_to_dummies(explicit, assumed, allocated, pointed)
    integer :: explicit(n), assumed(0:), i
    integer, allocatable :: allocated(:)
    integer, pointer :: pointed(:)
    !$acc parallel loop default(present) async(1)
    do i = 1, size(assumed)
      explicit(i) = explicit(i) + 1
      assumed(i - 1) = assumed(i - 1) + 1
      allocated(i) = allocated(i) + 1
      pointed(i) = pointed(i) + 1
    end do
    !$acc kernels async(1)
    explicit = explicit + 1
    assumed = assumed + 1
    allocated(:) = allocated + 1
    pointed = pointed + 1
    !$acc end kernels
  end subroutine

  subroutine exit_dummies(explicit, assumed, allocated, pointed)
    integer :: explicit(n), assumed(:)
    integer, allocatable :: allocated(:)
    integer, pointer :: pointed(:)
    !$acc update self(explicit(2:3), assumed(2:3), allocated, pointed) async(1)
    !$acc exit data copyout(explicit, assumed, allocated, pointed) async(1)
  end subroutine

  subroutine dummies_of_every_kind()
    integer :: a(n), b(n)
    integer, allocatable :: c(:)
    integer, pointer :: d(:)
    allocate (c(n), d(n))
    a = from(0); b = from(10); c = from(20); d = from(30)
    call enter_dummies(a, b, c, d)
    call scribble_on_stack()
    call add_to_dummies(a, b, c, d)
    call scribble_on_stack()
    call exit_dummies(a, b, c, d)
    call scribble_on_stack()
    !$acc wait
    call check(all(a == from(2)) .and. all(b == from(12)))
    call check(all(c == from(22)) .and. all(d == from(32)))
    call check(.not. (acc_is_present(a) .or. acc_is_present(c)))
    deallocate (d)
  end subroutine

  subroutine add_optionals(a, array, scalar, allocated)
    integer :: a(n), i
    integer, optional :: array(:), scalar
    integer, optional, allocatable :: allocated(:)
    !$acc enter data copyin(array, allocated)
    !$acc update device(array, allocated)
    !$acc data copyin(scalar)
    !$acc parallel loop copy(a) present(array, allocated)
    do i = 1, n
      if (present(array)) a(i) = a(i) + array(1)
      if (present(scalar)) a(i) = a(i) + scalar
      if (present(allocated)) a(i) = a(i) + allocated(1)
    end do
    !$acc end data
    !$acc exit data delete(array, allocated)
  end subroutine

  subroutine optional_arguments()
    integer :: a(n), b(n)
    integer, allocatable :: c(:)
    a = from(0); b = 1; c = from(100)
    call add_optionals(a)
    call add_optionals(a, array=b)
    call add_optionals(a, scalar=10, allocated=c)
    call check(all(a == from(111)) .and. .not. acc_is_present(b))
  end subroutine

  subroutine unallocated_and_empty_arrays()
    integer, allocatable :: never(:), empty(:)
    integer, pointer :: nowhere(:)
    logical :: as_on_host
    allocate (empty(5:4))
    nullify (nowhere)
    !$acc enter data copyin(never, empty, nowhere)
    !$acc update device(never, empty, nowhere)
    !$acc serial copyout(as_on_host) present(never, empty, nowhere)
    as_on_host = .not. allocated(never) .and. allocated(empty) .and. &
                 size(empty) == 0 .and. .not. associated(nowhere)
    !$acc end serial
    !$acc exit data copyout(never, empty, nowhere)
    call check(as_on_host)
  end subroutine

  subroutine allocatable_scalars()
    integer, allocatable :: s
    integer :: seen
    allocate (s, source=3)
    !$acc serial copy(s)
    s = s + 1
    !$acc end serial
    !$acc enter data copyin(s)
    s = 50
    !$acc kernels
    s = s + 1
    !$acc end kernels
    !$acc serial copyout(seen)
    seen = s
    !$acc end serial
    !$acc exit data copyout(s)
    call check(s == 5 .and. seen == 5)
  end subroutine

  subroutine whole_stands_for_its_section()
    integer :: a(n), i
    integer, allocatable :: b(:)
    a = from(0); b = from(0)
    !$acc data copy(a(3:6), b(3:6))
    !$acc parallel loop
    do i = 3, 6
      a(i) = a(i) + 10
      b(i) = b(i) + 10
    end do
    !$acc parallel loop present(a(4:5), b(4:5))
    do i = 4, 5
      b(i) = b(i) + a(i)
    end do
    !$acc end data
    call check(all(a == [0, 1, 12, 13, 14, 15, 6, 7]))
    call check(all(b == [0, 1, 12, 26, 28, 15, 6, 7]))
  end subroutine

  subroutine strided_pointer_updates_its_elements()
    integer, target :: a(n)
    integer, pointer :: p(:)
    a = 0
    !$acc data copyin(a)
    a = from(1)
    p => a(2:n:2)
    !$acc update self(p)
    call check(all(a == [1, 0, 3, 0, 5, 0, 7, 0]))
    p => a(5:1:-4)
    !$acc update self(p) async(1)
    !$acc wait(1)
    call check(all(a == [0, 0, 3, 0, 0, 0, 7, 0]))
    !$acc end data
  end subroutine

  subroutine last_row_is_clamped()
    integer :: fixed(n, n)
    integer, allocatable :: allocated(:, :)
    allocate (allocated(n, n))
    fixed = 1; allocated = 1
    !$acc data copyin(fixed, allocated)
    fixed = 0; allocated = 0
    !$acc update self(allocated(n, :))
    call fetch_last_row(fixed)
    !$acc end data
    call check(all(fixed(n, :) == 1) .and. all(allocated(n, :) == 1))
  end subroutine

  subroutine fetch_last_row(a)
    integer :: a(n, n)
    !$acc update self(a(n, :))
  end subroutine

  subroutine add_on_device(a)
    integer :: a(n), i
    !$acc parallel loop deviceptr(a)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    !$acc data deviceptr(a)
    !$acc parallel loop
    do i = 1, n
      a(i) = a(i) + 1
    end do
    !$acc end data
  end subroutine

  subroutine add_on_declared_device(a)
    integer :: a(n), i
    !$acc declare deviceptr(a)
    !$acc parallel loop
    do i = 1, n
      a(i) = a(i) + 1
    end do
  end subroutine

  subroutine host_data_feeds_deviceptr()
    integer :: a(n), b(n)
    a = from(0); b = from(10)
    !$acc data copy(a, b)
    !$acc host_data use_device(a, b)
    call add_on_device(a)
    call add_on_device(b)
    call add_on_declared_device(b)
    !$acc end host_data
    !$acc end data
    call check(all(a == from(2)) .and. all(b == from(13)))
  end subroutine

  subroutine routines_and_directives_mix()
    integer :: i
    shared = from(0)
    call acc_copyin(shared)
    !$acc enter data copyin(shared)
    !$acc parallel loop present(shared)
    do i = 1, n
      shared(i) = shared(i) + 1
    end do
    call acc_delete(shared)
    call acc_copyout(shared)
    call check(all(shared == from(1)) .and. .not. acc_is_present(shared))
    deallocate (shared)
    shared = [from(5), from(5)]
    !$acc parallel loop
    do i = 1, size(shared)
      shared(i) = shared(i) + 1
    end do
    call check(all(shared == [from(6), from(6)]))
    deallocate (shared)
  end subroutine

  subroutine no_create_and_if_present()
    integer, allocatable :: here(:), away(:)
    logical, volatile :: never
    here = from(0); away = from(0); never = .false.
    !$acc data copyin(here)
    !$acc serial no_create(here, away)
    here(1) = size(away)
    if (never) away(1) = 0
    !$acc end serial
    !$acc update self(here, away) if_present
    !$acc end data
    call check(here(1) == n)
  end subroutine

  subroutine characters_and_reductions()
    character(5) :: word
    complex(8) :: total
    integer :: i
    word = 'hello'; total = 0
    !$acc parallel loop copy(word) reduction(+:total) async(1)
    do i = 1, 5
      word(i:i) = 'x'
      total = total + cmplx(1, i, 8)
    end do
    !$acc wait
    call check(word == 'xxxxx' .and. total == (5, 15))
  end subroutine
end module

program descriptors
  use descriptor_cases
  implicit none
  if (wanted('pointers_swap_in_a_time_loop')) call pointers_swap_in_a_time_loop()
  if (wanted('pointer_changes_its_bounds')) call pointer_changes_its_bounds()
  if (wanted('allocatables_move_and_grow')) call allocatables_move_and_grow()
  if (wanted('dummies_of_every_kind')) call dummies_of_every_kind()
  if (wanted('optional_arguments')) call optional_arguments()
  if (wanted('unallocated_and_empty_arrays')) call unallocated_and_empty_arrays()
  if (wanted('allocatable_scalars')) call allocatable_scalars()
  if (wanted('whole_stands_for_its_section')) call whole_stands_for_its_section()
  if (wanted('strided_pointer_updates_its_elements')) call strided_pointer_updates_its_elements()
  if (wanted('last_row_is_clamped')) call last_row_is_clamped()
  if (wanted('host_data_feeds_deviceptr')) call host_data_feeds_deviceptr()
  if (wanted('routines_and_directives_mix')) call routines_and_directives_mix()
  if (wanted('no_create_and_if_present')) call no_create_and_if_present()
  if (wanted('characters_and_reductions')) call characters_and_reductions()
  call require_a_case()
end program
