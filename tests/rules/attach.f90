! Components that are attached by routine or by hand, and that change their target.
module attach_cases
  use cases
  use openacc
  implicit none
  type field
    integer :: step = 1
    integer, allocatable :: a(:)
    integer, pointer :: now(:) => null(), next(:) => null(), scalar => null()
  end type
  type node
    integer :: value = 0
    type(node), pointer :: next => null()
  end type
contains
  subroutine add_to_a(f, q)
    type(field) :: f
    integer :: q, i
    !$acc parallel loop async(q)
    do i = lbound(f%a, 1), ubound(f%a, 1)
      f%a(i) = f%a(i) + f%step
    end do
  end subroutine

  subroutine routines_attach_an_allocatable(q)
    integer :: q
    type(field) :: f
    allocate (f%a(-2:n - 3), source=from(0))
    call acc_copyin_async(f, q)
    call acc_copyin_async(f%a, q)
    call acc_attach_async(f%a, q)
    call add_to_a(f, q)
    call acc_update_self_async(f, q)
    call acc_wait(q)
    call check(all(f%a == from(0)))
    call acc_detach_async(f%a, q)
    call acc_detach_async(f%a, q)
    call acc_copyout_async(f%a, q)
    call acc_copyout_async(f, q)
    call acc_wait(q)
    call check(all(f%a == from(1)) .and. lbound(f%a, 1) == -2)
  end subroutine

  subroutine routines_attach_before_the_parent(q)
    integer :: q
    type(field) :: f
    f%a = from(0)
    call acc_copyin_async(f%a, q)
    call acc_attach_async(f%a, q)
    call add_to_a(f, q)
    call acc_wait(q)
    call check(all(f%a == from(0)))
    call acc_detach_async(f%a, q)
    call acc_copyout_async(f%a, q)
    call acc_wait(q)
    call check(all(f%a == from(1)))
  end subroutine

  subroutine add_to_now(f, q)
    type(field) :: f
    integer :: q, i
    !$acc parallel loop present(f) async(q)
    do i = lbound(f%now, 1), ubound(f%now, 1)
      f%now(i) = f%now(i) + f%step
    end do
  end subroutine

  subroutine routines_swap_pointers(q)
    integer :: q, k
    type(field) :: f
    integer, target :: small(n), large(0:2*n - 1)
    small = 0; large = 0
    !$acc enter data copyin(f, small, large) async(q)
    do k = 1, 2
      f%now => small
      call acc_attach_async(f%now, q)
      call add_to_now(f, q)
      f%now => large
      call acc_attach_async(f%now, q)
      call add_to_now(f, q)
    end do
    call acc_detach_finalize_async(f%now, q)
    !$acc exit data copyout(f, small, large) async(q)
    !$acc wait
    call check(all(small == 2) .and. all(large == 2) .and. associated(f%now, large))
  end subroutine

  subroutine routine_attaches_again_under_a_created_parent(q)
    integer :: q, i
    type(field) :: f
    f%a = from(0)
    call acc_create_async(f, q)
    call acc_copyin_async(f%a, q)
    call acc_attach_async(f%a, q)
    !$acc parallel loop present(f) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + 1
    end do
    call acc_delete_async(f, q)
    call acc_copyout_async(f%a, q)
    !$acc wait
    call check(all(f%a == from(1)))
  end subroutine

  subroutine pointer_is_nullified_and_attached(q)
    integer :: q
    type(field) :: f
    integer, target :: a(n)
    logical :: seen
    f%now => a
    !$acc enter data copyin(f, a) async(q)
    !$acc enter data attach(f%now) async(q)
    !$acc exit data detach(f%now) async(q)
    nullify (f%now)
    !$acc update device(f) async(q)
    !$acc serial present(f) copyout(seen) async(q)
    seen = associated(f%now)
    !$acc end serial
    !$acc exit data delete(f, a) async(q)
    !$acc wait
    call check(.not. seen)
  end subroutine

  subroutine scalar_pointer_swaps(q)
    integer :: q, k
    type(field) :: f
    integer, target :: t(2)
    t = 0
    !$acc enter data copyin(f, t) async(q)
    do k = 1, 2
      f%scalar => t(k)
      !$acc enter data attach(f%scalar) async(q)
      !$acc serial present(f) async(q)
      f%scalar = k
      !$acc end serial
    end do
    !$acc update self(f) async(q)
    !$acc exit data detach(f%scalar) async(q)
    !$acc exit data copyout(f, t) async(q)
    !$acc wait
    call check(all(t == [1, 2]) .and. associated(f%scalar, t(2)))
  end subroutine

  subroutine pointers_alias_a_component(q)
    integer :: q, i
    type(field), target :: f
    integer, pointer :: p(:)
    f%a = from(0)
    p => f%a
    !$acc enter data copyin(p) async(q)
    !$acc enter data copyin(f) async(q)
    !$acc enter data attach(f%a) async(q)
    !$acc parallel loop async(q)
    do i = 1, n
      p(i) = f%a(i) + 1
    end do
    !$acc exit data copyout(f%a) async(q)
    !$acc exit data copyout(f) async(q)
    !$acc wait
    call check(all(f%a == from(1)))
  end subroutine

  subroutine component_grows_by_move_alloc(q)
    integer :: q
    type(field) :: f
    integer, allocatable :: grown(:)
    f%a = from(0)
    !$acc enter data copyin(f) async(q)
    !$acc enter data copyin(f%a) async(q)
    grown = [from(5), from(5)]
    !$acc enter data copyin(grown) async(q)
    !$acc exit data delete(f%a) async(q)
    !$acc wait
    call move_alloc(grown, f%a)
    !$acc enter data attach(f%a) async(q)
    call add_to_a(f, q)
    !$acc exit data copyout(f%a) async(q)
    !$acc exit data copyout(f) async(q)
    !$acc wait
    call check(all(f%a == [from(6), from(6)]) .and. .not. acc_is_present(f%a))
  end subroutine

  subroutine types_swap_their_arrays(q)
    integer :: q, k
    type(field) :: f, g
    integer, allocatable :: old(:)
    f%a = from(0); g%a = from(10)
    !$acc enter data copyin(f, g) async(q)
    !$acc enter data copyin(f%a, g%a) async(q)
    do k = 1, 3
      call add_to_a(f, q)
      call move_alloc(f%a, old); call move_alloc(g%a, f%a); call move_alloc(old, g%a)
      !$acc enter data attach(f%a, g%a) async(q)
    end do
    !$acc exit data copyout(f%a, g%a) async(q)
    !$acc exit data copyout(f, g) async(q)
    !$acc wait
    call check(all(g%a == from(2)) .and. all(f%a == from(11)))
  end subroutine

  subroutine array_of_types_grows(q)
    integer :: q, k
    type(field), allocatable :: fs(:), more(:)
    allocate (fs(2))
    !$acc enter data copyin(fs)
    do k = 1, 2
      fs(k)%a = from(k)
      !$acc enter data copyin(fs(k)%a) async(q)
    end do
    allocate (more(3))
    do k = 1, 2
      !$acc exit data detach(fs(k)%a) async(q)
      call move_alloc(fs(k)%a, more(k)%a)
    end do
    !$acc exit data delete(fs) async(q)
    call move_alloc(more, fs)
    !$acc enter data copyin(fs) async(q)
    do k = 1, 2
      !$acc enter data attach(fs(k)%a) async(q)
      call add_to_a(fs(k), q)
    end do
    do k = 1, 3
      !$acc exit data copyout(fs(k)%a) async(q)
    end do
    !$acc exit data copyout(fs) async(q)
    !$acc wait
    call check(all(fs(2)%a == from(3)) .and. .not. acc_is_present(fs))
  end subroutine

  subroutine ring_of_nodes(q)
    integer :: q, k, total
    type(node), target :: ring(3)
    do k = 1, 3
      ring(k) = node(k, ring(mod(k, 3) + 1))
    end do
    !$acc enter data copyin(ring) async(q)
    do k = 1, 3
      !$acc enter data attach(ring(k)%next) async(q)
    end do
    !$acc wait
    ring%value = [4, 5, 6]
    !$acc update device(ring) async(q)
    !$acc serial present(ring) copyout(total) async(q)
    total = ring(1)%next%next%next%value + ring(2)%next%value
    ring(3)%next%value = 9
    !$acc end serial
    !$acc exit data copyout(ring) async(q)
    !$acc wait
    call check(total == 10 .and. ring(1)%value == 9 .and. associated(ring(3)%next, ring(1)))
  end subroutine
end module

program attach
  use attach_cases
  implicit none
  call on_both('routines_attach_an_allocatable', routines_attach_an_allocatable)
  call on_both('routines_attach_before_the_parent', routines_attach_before_the_parent)
  call on_both('routines_swap_pointers', routines_swap_pointers)
  call on_both('routine_attaches_again_under_a_created_parent', &
               routine_attaches_again_under_a_created_parent)
  call on_both('pointer_is_nullified_and_attached', pointer_is_nullified_and_attached)
  call on_both('scalar_pointer_swaps', scalar_pointer_swaps)
  call on_both('pointers_alias_a_component', pointers_alias_a_component)
  call on_both('component_grows_by_move_alloc', component_grows_by_move_alloc)
  call on_both('types_swap_their_arrays', types_swap_their_arrays)
  call on_both('array_of_types_grows', array_of_types_grows)
  call on_both('ring_of_nodes', ring_of_nodes)
  call require_a_case()
end program
