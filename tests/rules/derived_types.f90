! Derived types with allocatable and pointer components.
module derived_type_cases
  use cases
  use openacc
  implicit none
  type field
    integer :: step = 1
    integer, allocatable :: a(:), unused(:, :)
    integer, pointer :: now(:) => null(), next(:) => null(), scalar => null()
    integer :: fixed(n) = 0
  end type
  type model
    integer :: tag = 5
    type(field) :: inner
    type(field), allocatable :: many(:)
  end type
  type only_array
    integer, allocatable :: a(:)
  end type
contains
  subroutine component_on_a_compute_construct()
    type(field) :: f
    integer :: i
    f%a = from(0)
    !$acc parallel loop copy(f%a, f%unused)
    do i = 1, size(f%a)
      if (.not. allocated(f%unused)) f%a(i) = f%a(i) + f%step
    end do
    !$acc parallel loop copy(f%a(3:4), f%fixed) async(1)
    do i = 3, 4
      f%fixed(i) = f%a(i)
    end do
    !$acc wait
    call check(all(f%a == from(1)) .and. all(f%fixed(3:4) == [3, 4]))
  end subroutine

  subroutine add_step(f)
    type(field) :: f
    integer :: i
    !$acc parallel loop
    do i = 1, size(f%a)
      f%a(i) = f%a(i) + f%step
    end do
  end subroutine

  subroutine parent_first_or_late()
    type(field) :: f
    f%a = from(0)
    !$acc enter data copyin(f)
    !$acc enter data copyin(f%a, f%unused)
    call add_step(f)
    !$acc exit data copyout(f%a, f%unused) finalize
    call check(all(f%a == from(1)) .and. acc_is_present(f%step, 4))
    !$acc exit data copyout(f)

    !$acc enter data copyin(f%a)
    call add_step(f)
    !$acc enter data copyin(f)
    call add_step(f)
    !$acc exit data copyout(f)
    call check(all(f%a == from(1)))
    !$acc exit data copyout(f%a)

    !$acc data copy(f%a)
    call add_step(f)
    !$acc end data
    call check(all(f%a == from(4)) .and. .not. acc_is_present(f%step, 4))
  end subroutine

  subroutine created_parent_gets_its_descriptors()
    type(field) :: f
    logical :: as_on_host
    allocate (f%a(3:2))
    !$acc enter data create(f)
    !$acc enter data copyin(f%a, f%unused)
    !$acc serial present(f) copyout(as_on_host)
    as_on_host = size(f%a) == 0 .and. .not. allocated(f%unused)
    !$acc end serial
    !$acc exit data delete(f%a, f%unused)
    call check(as_on_host .and. acc_is_present(f%step, 4))
    !$acc exit data delete(f)
  end subroutine

  subroutine parent_updates_around_its_descriptors()
    type(field) :: f
    f%a = from(0)
    !$acc data copy(f)
    !$acc data copy(f%a)
    f%step = 3
    !$acc update device(f)
    call add_step(f)
    !$acc update self(f)
    call check(all(f%a == from(0)))
    !$acc update self(f%a(2:3), f%fixed(1:2), f%step)
    call check(all(f%a(1:4) == [0, 4, 5, 3]))
    !$acc end data
    !$acc end data
    call check(all(f%a == from(3)))
  end subroutine

  subroutine component_is_reallocated()
    type(field) :: f
    integer :: k
    !$acc enter data copyin(f)
    do k = 1, 3
      allocate (f%a(k*n), source=k)
      !$acc enter data copyin(f%a)
      call add_step(f)
      if (k == 2) then
        call acc_copyout(f%a)
      else
        !$acc exit data copyout(f%a)
      end if
      call check(all(f%a == k + 1))
      deallocate (f%a)
    end do
    !$acc exit data delete(f)
  end subroutine

  subroutine pointer_components_swap()
    type(field) :: f
    integer, pointer :: old(:)
    integer :: step, i
    allocate (f%now(n), f%next(0:n - 1))
    f%now = from(0)
    !$acc enter data copyin(f)
    !$acc enter data copyin(f%now, f%next)
    do step = 1, 3
      !$acc parallel loop present(f) async(1)
      do i = 0, n - 1
        f%next(lbound(f%next, 1) + i) = f%now(lbound(f%now, 1) + i) + 1
      end do
      old => f%now
      f%now => f%next
      f%next => old
      !$acc enter data attach(f%now, f%next) async(1)
    end do
    !$acc exit data copyout(f%now, f%next) wait(1)
    !$acc exit data copyout(f)
    call check(all(f%now == from(3)) .and. all(f%next == from(2)))
    call check(.not. acc_is_present(f%step, 4))
    deallocate (f%now, f%next)
  end subroutine

  subroutine attach_comes_before_the_parent()
    type(field) :: f
    integer, target :: a(n)
    integer :: i
    a = from(0)
    f%now => a
    !$acc data copy(a)
    !$acc parallel loop attach(f%now)
    do i = 1, size(f%now)
      f%now(i) = f%now(i) + 1
    end do
    !$acc data create(f)
    !$acc enter data attach(f%now)
    !$acc parallel loop
    do i = 1, size(f%now)
      f%now(i) = f%now(i) + 1
    end do
    !$acc exit data detach(f%now)
    !$acc end data
    call check(all(a == from(0)))
    !$acc end data
    call check(all(a == from(2)))
  end subroutine

  subroutine scalar_pointer_component()
    type(field) :: f
    allocate (f%scalar, source=3)
    !$acc enter data copyin(f%scalar)
    !$acc serial
    f%scalar = f%scalar + f%step
    !$acc end serial
    call check(f%scalar == 3)
    !$acc exit data copyout(f%scalar)
    call check(f%scalar == 4)
    deallocate (f%scalar)
  end subroutine

  subroutine nested_types_and_arrays_of_them()
    type(model) :: m
    integer :: k, i
    m%inner%a = from(0)
    allocate (m%many(3))
    !$acc enter data copyin(m)
    !$acc enter data copyin(m%inner%a, m%many)
    do k = 1, 3
      m%many(k)%a = from(k)
      !$acc enter data copyin(m%many(k)%a, m%many(k)%unused)
    end do
    !$acc parallel loop collapse(2) default(present)
    do k = 1, 3
      do i = 1, n
        m%many(k)%a(i) = m%many(k)%a(i) + m%inner%a(2) + m%tag
      end do
    end do
    call add_step(m%many(2))
    call add_step(m%inner)
    !$acc update self(m%many)
    !$acc update self(m%many(2)%a)
    call check(all(m%many(2)%a == from(9)) .and. all(m%many(3)%a == from(3)))
    do k = 1, 3
      !$acc exit data copyout(m%many(k)%a, m%many(k)%unused)
    end do
    call check(acc_is_present(m%many(1)%step, 4))
    !$acc exit data copyout(m%inner%a, m%many)
    !$acc exit data delete(m)
    call check(all(m%many(3)%a == from(9)) .and. all(m%inner%a == from(1)))
    call check(.not. (acc_is_present(m%tag, 4) .or. acc_is_present(m%many)))
  end subroutine

  subroutine nested_types_from_the_leaves_up()
    type(model) :: m
    integer :: k, i
    allocate (m%many(2))
    do k = 1, 2
      m%many(k)%a = from(k)
      !$acc enter data copyin(m%many(k)%a)
    end do
    !$acc enter data copyin(m%many)
    !$acc parallel loop
    do i = 1, n
      m%many(2)%a(i) = m%many(1)%a(i) + m%tag
    end do
    call check(all(m%many(2)%a == from(2)))
    !$acc exit data copyout(m%many)
    do k = 1, 2
      !$acc exit data copyout(m%many(k)%a)
    end do
    call check(all(m%many(2)%a == from(6)) .and. .not. acc_is_present(m%many))
  end subroutine

  subroutine elements_of_an_array_of_types()
    type(field) :: fields(3)
    integer :: k, i
    do k = 1, 3
      fields(k)%a = from(k)
      !$acc enter data copyin(fields(k)%a)
    end do
    k = 2
    !$acc parallel loop present(fields(k)%a)
    do i = 1, n
      fields(k)%a(i) = fields(k)%a(i) + 10
    end do
    call check(all(fields(2)%a == from(2)))
    do k = 1, 3
      !$acc exit data copyout(fields(k)%a)
    end do
    call check(all(fields(2)%a == from(12)))
  end subroutine

  subroutine type_of_one_component()
    type(only_array) :: t
    integer :: i
    t%a = from(0)
    !$acc enter data copyin(t)
    !$acc enter data copyin(t%a)
    !$acc parallel loop present(t)
    do i = 1, n
      t%a(i) = t%a(i) + 1
    end do
    !$acc exit data copyout(t%a)
    !$acc update device(t)
    !$acc exit data delete(t)
    !$acc data copy(t%a)
    !$acc parallel loop
    do i = 1, n
      t%a(i) = t%a(i) + 1
    end do
    !$acc end data
    call check(all(t%a == from(2)) .and. .not. acc_is_present(t%a))
  end subroutine

  subroutine enter_object(this)
    class(field) :: this
    !$acc enter data copyin(this)
    !$acc enter data copyin(this%a)
  end subroutine

  subroutine add_to_object(this)
    class(field) :: this
    integer :: i
    !$acc parallel loop present(this%a)
    do i = 1, n
      this%a(i) = this%a(i) + 1
    end do
  end subroutine

  subroutine add_to_whole_object(this)
    class(field) :: this
    integer :: i
    !$acc parallel loop
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine exit_object(this)
    class(field) :: this
    !$acc exit data copyout(this%a)
    !$acc exit data delete(this)
  end subroutine

  subroutine polymorphic_dummy(add)
    procedure(add_to_object) :: add
    type(field) :: f
    f%a = from(0)
    call enter_object(f)
    call scribble_on_stack()
    call add(f)
    call check(all(f%a == from(0)))
    call exit_object(f)
    call check(all(f%a == from(1)) .and. .not. acc_is_present(f%step, 4))
  end subroutine

  subroutine polymorphic_allocatable()
    class(field), allocatable :: f
    integer :: i
    allocate (f)
    f%a = from(0)
    !$acc enter data copyin(f)
    !$acc enter data copyin(f%a)
    !$acc parallel loop present(f)
    do i = 1, n
      f%a(i) = f%a(i) + f%step
    end do
    call check(all(f%a == from(0)))
    !$acc exit data copyout(f%a)
    !$acc exit data delete(f)
    call check(all(f%a == from(1)) .and. .not. acc_is_present(f%step, 4))
  end subroutine

  subroutine enter_from_a_frame_that_dies(f)
    type(field) :: f
    call enter_object(f)
  end subroutine

  ! Each element in turn is copied on its own.
  logical function stack_is_copied_faithfully()
    integer :: words(256), k
    words = 1
    do k = 1, size(words)
      !$acc serial copy(words(k:k))
      words(k) = words(k) + 1
      !$acc end serial
    end do
    stack_is_copied_faithfully = all(words == 2)
  end function

  subroutine container_of_a_polymorphic_dummy_leaves_no_trace()
    type(field) :: f
    f%a = from(0)
    call enter_from_a_frame_that_dies(f)
    call check(stack_is_copied_faithfully())
    call exit_object(f)
  end subroutine
end module

program derived_types
  use derived_type_cases
  implicit none
  if (wanted('component_on_a_compute_construct')) call component_on_a_compute_construct()
  if (wanted('parent_first_or_late')) call parent_first_or_late()
  if (wanted('created_parent_gets_its_descriptors')) call created_parent_gets_its_descriptors()
  if (wanted('parent_updates_around_its_descriptors')) call parent_updates_around_its_descriptors()
  if (wanted('component_is_reallocated')) call component_is_reallocated()
  if (wanted('pointer_components_swap')) call pointer_components_swap()
  if (wanted('attach_comes_before_the_parent')) call attach_comes_before_the_parent()
  if (wanted('scalar_pointer_component')) call scalar_pointer_component()
  if (wanted('nested_types_and_arrays_of_them')) call nested_types_and_arrays_of_them()
  if (wanted('nested_types_from_the_leaves_up')) call nested_types_from_the_leaves_up()
  if (wanted('elements_of_an_array_of_types')) call elements_of_an_array_of_types()
  if (wanted('type_of_one_component')) call type_of_one_component()
  if (wanted('polymorphic_dummy')) call polymorphic_dummy(add_to_object)
  if (wanted('polymorphic_dummy_without_clause')) call polymorphic_dummy(add_to_whole_object)
  if (wanted('polymorphic_allocatable')) call polymorphic_allocatable()
  if (wanted('container_of_a_polymorphic_dummy_leaves_no_trace')) &
    call container_of_a_polymorphic_dummy_leaves_no_trace()
  call require_a_case()
end program
