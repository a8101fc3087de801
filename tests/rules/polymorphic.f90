! `class` dummies, variables and components.
module polymorphic_cases
  use cases
  use openacc
  implicit none
  type base
    integer :: step = 1
    integer, allocatable :: a(:)
  end type
  type, extends(base) :: tracer
    integer :: decay = 2
    integer, allocatable :: b(:)
  end type
  type holder
    class(base), allocatable :: item
  end type
  type only_array
    integer, allocatable :: a(:)
  end type
  type, abstract :: counter
    integer :: value
  end type
  type, extends(counter) :: tally
    integer :: more(n)
  end type
contains
  subroutine enter_base(this, q)
    class(base) :: this
    integer :: q
    !$acc enter data copyin(this) async(q)
    !$acc enter data copyin(this%a) async(q)
  end subroutine

  subroutine send_base(this, q)
    class(base) :: this
    integer :: q
    !$acc update device(this) async(q)
  end subroutine

  subroutine add_base(this, q)
    class(base) :: this
    integer :: q, i
    !$acc parallel loop present(this) async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine exit_base(this, q)
    class(base) :: this
    integer :: q
    !$acc exit data copyout(this%a) async(q)
    !$acc exit data delete(this) async(q)
  end subroutine

  subroutine object_is_updated_in_a_method(q)
    integer :: q
    type(base) :: t
    t%a = from(0)
    call enter_base(t, q)
    !$acc wait
    t%step = 3
    call send_base(t, q)
    call add_base(t, q)
    call exit_base(t, q)
    !$acc wait
    call check(all(t%a == from(3)))
  end subroutine

  subroutine add_base_default_present(this, q)
    class(base) :: this
    integer :: q, i
    !$acc parallel loop default(present) async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine object_is_default_present(q)
    integer :: q
    type(base) :: t
    t%a = from(0)
    call enter_base(t, q)
    call add_base_default_present(t, q)
    call exit_base(t, q)
    !$acc wait
    call check(all(t%a == from(1)))
  end subroutine

  subroutine add_base_kernels(this, q)
    class(base) :: this
    integer :: q, i
    !$acc kernels async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
    !$acc end kernels
  end subroutine

  subroutine object_in_kernels(q)
    integer :: q
    type(base) :: t
    t%a = from(0)
    call enter_base(t, q)
    call add_base_kernels(t, q)
    call scribble_on_stack()
    call exit_base(t, q)
    !$acc wait
    call check(all(t%a == from(1)))
  end subroutine

  subroutine add_base_no_clause(this, q)
    class(base) :: this
    integer :: q, i
    !$acc parallel loop async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine object_is_a_late_parent(q)
    integer :: q
    type(base) :: t
    t%a = from(0)
    !$acc enter data copyin(t%a) async(q)
    call add_base_no_clause(t, q)
    !$acc exit data copyout(t%a) async(q)
    !$acc wait
    call check(all(t%a == from(1)))
  end subroutine

  subroutine add_base_copying(this, q)
    class(base) :: this
    integer :: q, i
    !$acc parallel loop copy(this%a) async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine object_names_only_its_array(q)
    integer :: q
    type(base) :: t
    t%a = from(0)
    call add_base_copying(t, q)
    !$acc wait
    call check(all(t%a == from(1)))
  end subroutine

  subroutine add_base_present_component(this, q)
    class(base) :: this
    integer :: q, i
    !$acc parallel loop default(present) present(this%a) async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine only_the_component_is_present(q)
    integer :: q
    type(base) :: t
    t%a = from(0)
    !$acc enter data copyin(t%a) async(q)
    call add_base_present_component(t, q)
    !$acc exit data copyout(t%a) async(q)
    !$acc wait
    call check(all(t%a == from(1)) .and. .not. acc_is_present(t%step, 4))
  end subroutine

  subroutine number_the_middle(this, q)
    class(only_array) :: this
    integer :: q, i
    !$acc parallel loop copy(this%a(3:4)) async(q)
    do i = 3, 4
      this%a(i) = i
    end do
  end subroutine

  subroutine section_of_the_first_component(q)
    integer :: q
    type(only_array) :: t
    allocate (t%a(5), source=0)
    call number_the_middle(t, q)
    !$acc wait
    call check(all(t%a == [0, 0, 3, 4, 0]))
  end subroutine

  subroutine object_is_a_variable(q)
    integer :: q, i
    class(base), allocatable :: t
    allocate (tracer :: t)
    t%a = from(0)
    call enter_base(t, q)
    !$acc parallel loop async(q)
    do i = 1, n
      t%a(i) = t%a(i) + t%step
    end do
    call exit_base(t, q)
    !$acc wait
    call check(all(t%a == from(1)))
  end subroutine

  subroutine count_up(this, q)
    class(counter) :: this
    integer :: q
    !$acc serial async(q)
    this%value = this%value + 1
    !$acc end serial
  end subroutine

  subroutine absent_object_is_copied_both_ways(q)
    integer :: q
    type(tally) :: t
    t = tally(value=4, more=from(0))
    call count_up(t, q)
    call scribble_on_stack()
    !$acc wait
    call check(t%value == 5 .and. all(t%more == from(0)) .and. .not. acc_is_present(t%more))
  end subroutine

  subroutine read_counter(this, seen, q)
    class(counter), intent(in) :: this
    integer :: seen, q
    !$acc serial copyout(seen) async(q)
    seen = this%value
    !$acc end serial
    !$acc wait
  end subroutine

  subroutine constant_object_is_not_written_back(q)
    integer :: q, seen
    type(tally), parameter :: constant = tally(value=4, more=5)
    call read_counter(constant, seen, q)
    call check(seen == 4)
  end subroutine

  subroutine object_is_a_component(q)
    integer :: q
    type(holder) :: h
    allocate (tracer :: h%item)
    h%item%a = from(0)
    !$acc enter data copyin(h) async(q)
    !$acc enter data copyin(h%item) async(q)
    !$acc enter data copyin(h%item%a) async(q)
    call add_base(h%item, q)
    !$acc serial present(h) async(q)
    h%item%a(1) = h%item%a(1) + 10
    !$acc end serial
    !$acc update self(h) async(q)
    !$acc exit data copyout(h%item%a) async(q)
    !$acc exit data delete(h%item) async(q)
    call check(acc_is_present(h))
    !$acc exit data delete(h) async(q)
    !$acc wait
    call check(h%item%a(1) == 11 .and. h%item%a(2) == 2)
  end subroutine

  ! A holder has the same bytes as a `class` variable.
  subroutine present_holder_asks_nothing_of_its_component(q)
    integer :: q
    type(holder) :: h
    logical :: seen
    allocate (h%item)
    !$acc enter data copyin(h) async(q)
    !$acc serial present(h) copyout(seen) async(q)
    seen = allocated(h%item)
    !$acc end serial
    !$acc exit data copyout(h) async(q)
    !$acc wait
    call check(seen .and. h%item%step == 1)
  end subroutine

  subroutine object_in_select_type(q)
    integer :: q, i
    class(base), allocatable :: t
    allocate (tracer :: t)
    select type (t)
    type is (tracer)
      t%b = from(0)
      !$acc enter data copyin(t) async(q)
      !$acc enter data copyin(t%b) async(q)
      !$acc parallel loop present(t) async(q)
      do i = 1, n
        t%b(i) = t%b(i) + t%decay
      end do
      !$acc exit data copyout(t%b) async(q)
      !$acc exit data delete(t) async(q)
      !$acc wait
      call check(all(t%b == from(2)))
    end select
  end subroutine
end module

program polymorphic
  use polymorphic_cases
  implicit none
  call on_both('object_is_updated_in_a_method', object_is_updated_in_a_method)
  call on_both('object_is_default_present', object_is_default_present)
  call on_both('object_in_kernels', object_in_kernels)
  call on_both('object_is_a_late_parent', object_is_a_late_parent)
  call on_both('object_names_only_its_array', object_names_only_its_array)
  call on_both('only_the_component_is_present', only_the_component_is_present)
  call on_both('section_of_the_first_component', section_of_the_first_component)
  call on_both('object_is_a_variable', object_is_a_variable)
  call on_both('absent_object_is_copied_both_ways', absent_object_is_copied_both_ways)
  call on_both('constant_object_is_not_written_back', constant_object_is_not_written_back)
  call on_both('object_is_a_component', object_is_a_component)
  call on_both('present_holder_asks_nothing_of_its_component', &
               present_holder_asks_nothing_of_its_component)
  call on_both('object_in_select_type', object_in_select_type)
  call require_a_case()
end program
