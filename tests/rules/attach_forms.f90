! `attach` and `detach` of every kind of pointer touch that pointer alone: not
! its parent's count, nor the pointers inside its target.

! Later releases crash on some of these clauses with a `class` component.
#define HAS_CLASS_POINTER (__GNUC__ < 13)
! That release crashes on them with a scalar pointer that is no component.
#define HAS_OWN_SCALAR (__GNUC__ != 13)

module attach_form_cases
  use cases
  use openacc
  implicit none
  enum, bind(c)
    enumerator :: array_pointer = 1, allocatable, scalar, scalar_allocatable, class_pointer
    enumerator :: type_pointer, element_scalar, element_type, element_array
    enumerator :: own_scalar, null_scalar
  end enum
  integer, parameter :: devices_value = 7
  type level
    integer, allocatable :: u(:)
    integer :: tag
  end type
  type state
    integer :: steps = 0
    integer, pointer :: p(:) => null(), sc => null(), null => null()
    integer, allocatable :: al(:), num
    class(level), pointer :: obj => null()
    type(level), pointer :: lev => null()
  end type
  type(state) :: s, ss(2)
  type(level), target :: o
  type(level), pointer :: own
  integer, target :: t(n)
contains
  subroutine attach(form, q)
    integer :: form, q
    select case (form)
    case (array_pointer)
      !$acc enter data attach(s%p) async(q)
    case (allocatable)
      !$acc enter data attach(s%al) async(q)
    case (scalar)
      !$acc enter data attach(s%sc) async(q)
    case (scalar_allocatable)
      !$acc enter data attach(s%num) async(q)
#if HAS_CLASS_POINTER
    case (class_pointer)
      !$acc enter data attach(s%obj) async(q)
#endif
    case (type_pointer)
      !$acc enter data attach(s%lev) async(q)
    case (element_scalar)
      !$acc enter data attach(ss(2)%sc) async(q)
    case (element_type)
      !$acc enter data attach(ss(2)%lev) async(q)
    case (element_array)
      !$acc enter data attach(ss(2)%p) async(q)
#if HAS_OWN_SCALAR
    case (own_scalar)
      !$acc enter data attach(own) async(q)
#endif
    case (null_scalar)
      !$acc enter data attach(s%null) async(q)
    end select
  end subroutine

  subroutine detach(form, q)
    integer :: form, q
    select case (form)
    case (array_pointer)
      !$acc exit data detach(s%p) async(q)
    case (allocatable)
      !$acc exit data detach(s%al) async(q)
    case (scalar)
      !$acc exit data detach(s%sc) async(q)
    case (scalar_allocatable)
      !$acc exit data detach(s%num) async(q)
#if HAS_CLASS_POINTER
    case (class_pointer)
      !$acc exit data detach(s%obj) async(q)
#endif
    case (type_pointer)
      !$acc exit data detach(s%lev) async(q)
    case (element_scalar)
      !$acc exit data detach(ss(2)%sc) async(q)
    case (element_type)
      !$acc exit data detach(ss(2)%lev) async(q)
    case (element_array)
      !$acc exit data detach(ss(2)%p) async(q)
#if HAS_OWN_SCALAR
    case (own_scalar)
      !$acc exit data detach(own) async(q)
#endif
    case (null_scalar)
      !$acc exit data detach(s%null) async(q)
    end select
  end subroutine

  subroutine attach_in_a_region(form)
    integer :: form
    select case (form)
    case (array_pointer)
      !$acc data attach(s%p)
      call check_attached(form)
      !$acc end data
    case (allocatable)
      !$acc data attach(s%al)
      call check_attached(form)
      !$acc end data
    case (scalar)
      !$acc data attach(s%sc)
      call check_attached(form)
      !$acc end data
    case (scalar_allocatable)
      !$acc data attach(s%num)
      call check_attached(form)
      !$acc end data
#if HAS_CLASS_POINTER
    case (class_pointer)
      !$acc data attach(s%obj)
      call check_attached(form)
      !$acc end data
#endif
    case (type_pointer)
      !$acc data attach(s%lev)
      call check_attached(form)
      !$acc end data
    case (element_scalar)
      !$acc data attach(ss(2)%sc)
      call check_attached(form)
      !$acc end data
    case (element_type)
      !$acc data attach(ss(2)%lev)
      call check_attached(form)
      !$acc end data
    case (element_array)
      !$acc data attach(ss(2)%p)
      call check_attached(form)
      !$acc end data
#if HAS_OWN_SCALAR
    case (own_scalar)
      !$acc data attach(own)
      call check_attached(form)
      !$acc end data
#endif
    case (null_scalar)
      !$acc data attach(s%null)
      call check_attached(form)
      !$acc end data
    end select
  end subroutine

  subroutine check_attached(form)
    integer, value :: form
    integer :: seen
    if (form >= own_scalar) return
#if !HAS_CLASS_POINTER
    if (form == class_pointer) return
#endif
    !$acc serial present(s, ss) copyout(seen)
    if (form == array_pointer) seen = s%p(1)
    if (form == allocatable) seen = s%al(1)
    if (form == scalar) seen = s%sc
    if (form == scalar_allocatable) seen = s%num
    if (form == class_pointer) seen = s%obj%tag
    if (form == type_pointer) seen = s%lev%tag
    if (form == element_scalar) seen = ss(2)%sc
    if (form == element_type) seen = ss(2)%lev%tag
    if (form == element_array) seen = ss(2)%p(1)
    !$acc end serial
    call check(seen == devices_value)
  end subroutine

  ! All the targets are present, with other values than the host's.
  subroutine enter_all()
    t = devices_value; o%tag = devices_value; o%u = from(0)
    s%al = t; s%num = devices_value
    s%p => t; s%sc => t(1); s%obj => o; s%lev => o
    ss(2)%p => t; ss(2)%sc => t(1); ss(2)%lev => o
    own => o
    !$acc enter data copyin(s, ss, o, t)
    !$acc enter data copyin(o%u)
    call acc_copyin(s%al)
    call acc_copyin(s%num, 4)
    t = 0; o%tag = 0; s%al = 0; s%num = 0
  end subroutine

  subroutine check_the_rest_and_exit()
    !$acc wait
    call check(acc_is_present(s%steps, 4) .and. acc_is_present(ss) .and. acc_is_present(t))
    !$acc serial present(o)
    o%u(1) = -1
    !$acc end serial
    !$acc exit data copyout(o%u)
    call check(o%u(1) == -1)
    call acc_delete(s%al)
    call acc_delete(s%num, 4)
    !$acc exit data delete(s, ss, o, t)
    call check(.not. (is_any_present(loc(s), sizeof(s)) .or. is_any_present(loc(ss), sizeof(ss))))
    call check(.not. (is_any_present(loc(o), sizeof(o)) .or. acc_is_present(t)))
  end subroutine

  logical function is_any_present(address, length)
    use iso_c_binding
    integer(c_intptr_t) :: address
    integer(c_size_t) :: length, i
    integer(c_int8_t), pointer :: bytes(:)
    call c_f_pointer(transfer(address, c_null_ptr), bytes, [length])
    is_any_present = any([(acc_is_present(bytes(i), 1), i=1, length)])
  end function

  ! Attaches 0, 1 and 2 times.
  subroutine one_detach_after_any_count(q)
    integer :: q, form, count, k
    do form = array_pointer, null_scalar
      do count = 0, 2
        call enter_all()
        do k = 1, count
          call attach(form, q)
        end do
        if (count > 0) call check_attached(form)
        call detach(form, q)
        if (count > 1) call check_attached(form)
        call check_the_rest_and_exit()
      end do
    end do
  end subroutine

  subroutine region()
    integer :: form
    do form = array_pointer, null_scalar
      call enter_all()
      call attach_in_a_region(form)
      call check_the_rest_and_exit()
    end do
  end subroutine
end module

program attach_forms
  use attach_form_cases
  implicit none
  call on_both('one_detach_after_any_count', one_detach_after_any_count)
  if (wanted('region')) call region()
  call require_a_case()
end program
