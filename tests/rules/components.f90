! Components and their parents enter and leave, in every order.
module component_cases
  use cases
  use openacc
  implicit none
  type field
    integer :: step = 1
    integer, allocatable :: a(:), unused(:, :), number
    integer, pointer :: now(:) => null(), scalar => null()
  end type
  type model
    integer :: tag = 5
    type(field), pointer :: first => null()
    type(field), allocatable :: one, many(:)
  end type
  type params
    integer :: dt = 1, pad(n) = 0, nu = 2, table(n) = 3
  end type
contains
  subroutine absent_scalar_components(q)
    integer :: q
    type(field) :: f
    logical :: seen
    !$acc enter data copyin(f) async(q)
    !$acc enter data copyin(f%scalar, f%number, f%now) async(q)
    !$acc update device(f%scalar, f%number, f%now, f%unused) async(q)
    !$acc serial present(f%scalar, f%number, f%now) copyout(seen) async(q)
    seen = associated(f%scalar) .or. allocated(f%number) .or. associated(f%now)
    !$acc end serial
    !$acc exit data copyout(f%scalar, f%number, f%now) async(q)
    !$acc wait
    call check(.not. seen .and. acc_is_present(f%step, 4))
    !$acc exit data delete(f%scalar, f%number, f%now) finalize
    call check(acc_is_present(f%step, 4))
    !$acc exit data delete(f)
  end subroutine

  subroutine never_mapped_components_exit(q)
    integer :: q
    type(model) :: m
    allocate (m%many(2), m%one, m%first)
    m%many(1)%a = from(0); m%one%a = from(0); m%first%a = from(0)
    !$acc enter data copyin(m) async(q)
    !$acc enter data copyin(m%many, m%one, m%first) async(q)
    !$acc exit data delete(m%many(1)%a, m%many(2)%a, m%many(2)%now) async(q)
    !$acc exit data delete(m%one%a, m%one%unused) finalize async(q)
    !$acc exit data copyout(m%first%a, m%first%scalar) async(q)
    call check(acc_is_present(m%many))
    call check(acc_is_present(m%one))
    call check(acc_is_present(m%first))
    !$acc exit data delete(m%many, m%one, m%first) async(q)
    call check(acc_is_present(m))
    !$acc exit data delete(m) async(q)
    !$acc wait
    deallocate (m%first)
  end subroutine

  subroutine scalar_types_nest(q)
    integer :: q, i
    type(model) :: m
    allocate (m%one, m%first)
    m%one%a = from(0); m%first%a = from(10)
    !$acc enter data copyin(m) async(q)
    !$acc enter data copyin(m%one, m%first) async(q)
    !$acc enter data copyin(m%one%a, m%first%a) async(q)
    !$acc parallel loop present(m) async(q)
    do i = 1, n
      m%one%a(i) = m%first%a(i) + m%tag
    end do
    !$acc update self(m%one, m%first) async(q)
    !$acc update self(m) async(q)
    !$acc exit data copyout(m%one%a, m%first%a) async(q)
    !$acc exit data copyout(m%one, m%first) async(q)
    !$acc exit data copyout(m) async(q)
    !$acc wait
    call check(all(m%one%a == from(15)) .and. .not. acc_is_present(m%tag, 4))
    deallocate (m%first)
  end subroutine

  subroutine leaves_behind_scalar_types_come_first(q)
    integer :: q, i
    type(model) :: m
    allocate (m%one)
    m%one%a = from(0)
    !$acc enter data copyin(m%one%a) async(q)
    !$acc enter data copyin(m%one) async(q)
    !$acc parallel loop async(q)
    do i = 1, n
      m%one%a(i) = m%one%a(i) + m%tag
    end do
    !$acc wait
    call check(all(m%one%a == from(0)))
    !$acc exit data copyout(m%one%a) async(q)
    !$acc exit data delete(m%one) async(q)
    !$acc wait
    call check(all(m%one%a == from(5)))
  end subroutine

  subroutine leaf_of_an_allocatable_type_on_a_kernel(q)
    integer :: q, i
    type(field), allocatable :: f
    allocate (f)
    f%a = from(0)
    !$acc parallel loop copy(f%a) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + 1
    end do
    !$acc wait
    call check(all(f%a == from(1)))
  end subroutine

  subroutine parent_is_a_pointer_and_absent(q)
    integer :: q, i
    type(field), pointer :: f
    allocate (f)
    f%a = from(0)
    !$acc enter data copyin(f%a) async(q)
    !$acc parallel loop present(f%a) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc exit data copyout(f%a) async(q)
    !$acc wait
    call check(all(f%a == from(1)))
    deallocate (f)
  end subroutine

  subroutine region_on_leaf(f, q)
    type(field) :: f
    integer :: q, i
    !$acc data copy(f%a)
    !$acc parallel loop async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc parallel loop async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc wait
    !$acc end data
  end subroutine

  subroutine leaf_of_a_dummy_on_a_region(q)
    integer :: q
    type(field) :: f
    f%a = from(0)
    call region_on_leaf(f, q)
    call check(all(f%a == from(2)))
  end subroutine

  subroutine components_one_by_one(q)
    integer :: q
    type(params) :: p
    !$acc enter data copyin(p%dt) async(q)
    !$acc enter data copyin(p%nu) async(q)
    !$acc enter data create(p%table) async(q)
    !$acc serial present(p%dt, p%nu, p%table) async(q)
    p%table = p%dt + p%nu + 1
    !$acc end serial
    !$acc serial async(q)
    p%nu = p%table(2)
    !$acc end serial
    !$acc exit data delete(p%dt) async(q)
    call check(.not. acc_is_present(p%dt, 4) .and. acc_is_present(p%nu, 4))
    !$acc exit data copyout(p%nu, p%table) async(q)
    !$acc wait
    call check(p%nu == 4 .and. all(p%table == 4) .and. .not. acc_is_present(p%table))
  end subroutine

  subroutine allocatable_by_routine_then_parent(q)
    integer :: q, i
    type(field) :: f
    f%a = from(0)
    call acc_copyin_async(f%a, q)
    !$acc parallel loop present(f%a) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + 1
    end do
    call acc_copyout_async(f%a, q)
    !$acc wait
    call check(all(f%a == from(1)))
  end subroutine

  subroutine add_to_a(f, q)
    type(field) :: f
    integer :: q, i
    !$acc parallel loop async(q)
    do i = lbound(f%a, 1), ubound(f%a, 1)
      f%a(i) = f%a(i) + f%step
    end do
  end subroutine

  subroutine directive_enters_and_routine_exits(q)
    integer :: q, k
    type(field) :: f
    do k = 1, 3
      allocate (f%a(k*n), source=k)
      !$acc enter data copyin(f%a) async(q)
      call add_to_a(f, q)
      call acc_copyout_async(f%a, q)
      call acc_wait(q)
      call check(all(f%a == k + 1))
      deallocate (f%a)
    end do
    f%a = from(0)
    !$acc data copy(f)
    !$acc data copy(f%a)
    call add_to_a(f, acc_async_sync)
    !$acc end data
    !$acc end data
    call check(all(f%a == from(1)) .and. .not. acc_is_present(f%step, 4))
  end subroutine

  subroutine reallocated_under_a_present_parent(q)
    integer :: q
    type(field) :: f
    logical :: seen
    f%a = from(0)
    !$acc enter data copyin(f) async(q)
    !$acc enter data copyin(f%a) async(q)
    !$acc enter data copyin(f%a) async(q)
    !$acc exit data delete(f%a) finalize async(q)
    !$acc wait
    deallocate (f%a)
    !$acc update device(f) async(q)
    !$acc serial present(f) copyout(seen) async(q)
    seen = allocated(f%a)
    !$acc end serial
    !$acc exit data copyout(f) async(q)
    !$acc wait
    call check(.not. seen .and. .not. allocated(f%a))
  end subroutine

  subroutine allocated_after_the_parent_is_copied_back(q)
    integer :: q
    type(field) :: f
    !$acc enter data copyin(f) async(q)
    !$acc wait
    f%a = from(0)
    !$acc enter data copyin(f%a) async(q)
    call add_to_a(f, q)
    !$acc exit data copyout(f%a) async(q)
    !$acc exit data copyout(f) async(q)
    !$acc wait
    call check(all(f%a == from(1)))
  end subroutine

  subroutine put_array(a, q)
    integer, allocatable :: a(:)
    integer :: q
    !$acc enter data copyin(a) async(q)
  end subroutine

  subroutine take_array(a, q)
    integer, allocatable :: a(:)
    integer :: q
    !$acc exit data copyout(a) async(q)
    !$acc wait
  end subroutine

  subroutine helper_enters_an_allocatable_component(q)
    integer :: q, i
    type(field) :: f
    f%a = from(0)
    !$acc enter data copyin(f) async(q)
    call put_array(f%a, q)
    !$acc parallel loop present(f) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + 1
    end do
    call take_array(f%a, q)
    call check(acc_is_present(f%step, 4))
    !$acc exit data copyout(f)
    call check(all(f%a == from(1)))
  end subroutine

  subroutine bare_scalar_pointers(q)
    integer :: q, i
    type(field), target :: fs(2)
    type(field), pointer :: f
    fs(2)%a = from(0)
    !$acc enter data copyin(fs) async(q)
    !$acc enter data copyin(fs(2)%a) async(q)
    f => fs(2)
    !$acc parallel loop async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc parallel loop present(f) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc parallel loop present(f%a) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc parallel loop default(present) async(q)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    !$acc exit data copyout(fs(2)%a) async(q)
    !$acc exit data delete(fs) async(q)
    !$acc wait
    call check(all(fs(2)%a == from(4)))
  end subroutine
end module

program components
  use component_cases
  implicit none
  call on_both('absent_scalar_components', absent_scalar_components)
  call on_both('never_mapped_components_exit', never_mapped_components_exit)
  call on_both('scalar_types_nest', scalar_types_nest)
  call on_both('leaves_behind_scalar_types_come_first', leaves_behind_scalar_types_come_first)
  call on_both('leaf_of_an_allocatable_type_on_a_kernel', leaf_of_an_allocatable_type_on_a_kernel)
  call on_both('parent_is_a_pointer_and_absent', parent_is_a_pointer_and_absent)
  call on_both('leaf_of_a_dummy_on_a_region', leaf_of_a_dummy_on_a_region)
  call on_both('components_one_by_one', components_one_by_one)
  call on_both('allocatable_by_routine_then_parent', allocatable_by_routine_then_parent)
  call on_both('directive_enters_and_routine_exits', directive_enters_and_routine_exits)
  call on_both('reallocated_under_a_present_parent', reallocated_under_a_present_parent)
  call on_both('allocated_after_the_parent_is_copied_back', &
               allocated_after_the_parent_is_copied_back)
  call on_both('helper_enters_an_allocatable_component', helper_enters_an_allocatable_component)
  call on_both('bare_scalar_pointers', bare_scalar_pointers)
  call require_a_case()
end program
