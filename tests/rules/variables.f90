! Kinds of variable: dummies, strings, common blocks, firstprivate and mapped ones.
module variable_cases
  use cases
  use openacc
  use iso_c_binding
  implicit none
  type base
    integer :: step = 1
    integer, allocatable :: a(:)
  end type
  type species
    character(4) :: name = 'none'
    character(4), allocatable :: names(:)
  end type
contains
  subroutine associate_names(q)
    integer :: q, i
    type(base) :: t
    t%a = from(0)
    !$acc enter data copyin(t%a) async(q)
    associate (a => t%a, part => t%a(3:4))
      !$acc parallel loop async(q)
      do i = 1, n
        a(i) = a(i) + 1
      end do
      !$acc parallel loop default(present) async(q)
      do i = 1, 2
        part(i) = 0
      end do
    end associate
    !$acc exit data copyout(t%a) async(q)
    !$acc wait
    call check(all(t%a == [1, 2, 0, 0, 5, 6, 7, 8]))
  end subroutine

  subroutine assumed_size_inner(a, m, q)
    integer :: a(n, *), m, q, i
    !$acc data copy(a(:, 2:m))
    !$acc parallel loop present(a(:, 2:m)) async(q)
    do i = 1, n
      a(i, m) = 1
    end do
    !$acc wait
    !$acc end data
  end subroutine

  subroutine assumed_size(q)
    integer :: q, a(n, n)
    a = 0
    call assumed_size_inner(a, 3, q)
    call check(sum(a) == n)
  end subroutine

  subroutine with_optionals(q, a, b)
    integer :: q
    integer, optional :: a(:)
    type(base), optional :: b
    !$acc enter data copyin(a, b) async(q)
    !$acc update self(a(2:3)) async(q) if(present(a))
    !$acc update device(a, b) async(q)
    !$acc exit data copyout(a, b) async(q)
    !$acc wait
  end subroutine

  subroutine optional_types(q)
    integer :: q, a(n)
    type(base) :: b
    a = 0
    call with_optionals(q)
    call with_optionals(q, a)
    call with_optionals(q, b=b)
    call check(.not. acc_is_present(a))
  end subroutine

  subroutine rename(names, q)
    character(*) :: names(:)
    integer :: q, i
    !$acc parallel loop present(names) async(q)
    do i = 1, size(names)
      names(i) (1:1) = 'x'
    end do
  end subroutine

  subroutine character_arrays(q)
    integer :: q
    character(4), allocatable :: names(:)
    names = ['abcd', 'efgh', 'ijkl']
    !$acc enter data copyin(names) async(q)
    call rename(names, q)
    call acc_update_self_async(names(1:3:2), q)
    !$acc wait
    call check(all(names == ['xbcd', 'efgh', 'xjkl']))
    !$acc exit data copyout(names) async(q)
    !$acc wait
    call check(names(2) == 'xfgh')
  end subroutine

  subroutine character_components(q)
    integer :: q
    type(species) :: s
    s%names = ['abcd', 'efgh']
    !$acc enter data copyin(s) async(q)
    !$acc enter data copyin(s%names) async(q)
    !$acc serial present(s) async(q)
    s%name(1:1) = s%names(2) (1:1)
    s%names(1) (4:4) = 'x'
    !$acc end serial
    !$acc update self(s) async(q)
    !$acc exit data copyout(s%names) async(q)
    !$acc exit data delete(s) async(q)
    !$acc wait
    call check(s%name == 'eone' .and. s%names(1) == 'abcx')
  end subroutine

  subroutine common_block(q)
    integer :: q, u(n), v(n), scale, i
    common/state/u, scale, v
    u = from(0); scale = 2
    !$acc enter data copyin(/state/) async(q)
    !$acc parallel loop present(u, v, scale) async(q)
    do i = 1, n
      v(i) = u(i)*scale
    end do
    !$acc update self(/state/) async(q)
    !$acc exit data delete(/state/) async(q)
    !$acc wait
    call check(all(v == 2*from(0)) .and. .not. acc_is_present(u))
  end subroutine

  subroutine fill_plane(a, q)
    integer :: a(:, :), q, i, j
    !$acc parallel loop collapse(2) present(a) async(q)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i, j) = 1
      end do
    end do
  end subroutine

  subroutine add_base(this, q)
    class(base) :: this
    integer :: q, i
    !$acc parallel loop present(this) async(q)
    do i = 1, n
      this%a(i) = this%a(i) + this%step
    end do
  end subroutine

  subroutine fields_from_a_pool(q)
    integer :: q
    integer, allocatable, target :: a(:, :)
    type(base) :: t
    type(c_ptr) :: pool, other
    allocate (a(n, n), source=0)
    t%a = from(0)
    pool = acc_malloc(sizeof(a)); other = acc_malloc(sizeof(t%a))
    call acc_map_data(a, pool, sizeof(a))
    call acc_map_data(t%a, other, sizeof(t%a))
    !$acc enter data copyin(t) async(q)
    !$acc enter data copyin(t%a, a) async(q)
    !$acc update device(t%a) async(q)
    call fill_plane(a, q)
    call add_base(t, q)
    !$acc update self(a, t%a) async(q)
    !$acc exit data delete(t%a, a) finalize async(q)
    !$acc exit data delete(t) async(q)
    !$acc wait
    call check(c_associated(acc_hostptr(pool), c_loc(a)))
    call acc_unmap_data(a); call acc_unmap_data(t%a)
    call acc_free(pool); call acc_free(other)
    call check(all(a == 1) .and. all(t%a == from(1)))
  end subroutine

  subroutine firstprivate_values_are_those_at_the_launch()
    type coefficients
      integer :: c(600)
    end type
    type(coefficients) :: t
    integer :: out(n), small(2), large(5000), k
    character(3) :: word
    !$acc data copyout(out)
    do k = 1, n
      small = k; large = k; t%c = k; word = repeat(achar(k), 3)
      !$acc serial firstprivate(k, small, large, t, word) async(1)
      out(k) = small(2) + large(5000) + t%c(600) + iachar(word(3:3))
      !$acc end serial
      small = -1; large = -1; t%c = -1; word = ''
    end do
    !$acc wait
    !$acc end data
    call check(all(out == 4*from(1)))
  end subroutine

  subroutine firstprivate_allocatable()
    integer :: out(n), k
    integer, allocatable :: c(:)
    allocate (c(3))
    !$acc data copyout(out)
    do k = 1, n
      c = k
      !$acc serial firstprivate(c) async(1)
      out(k) = c(3)
      !$acc end serial
      c = -1
    end do
    !$acc wait
    !$acc end data
    call check(all(out == from(1)))
  end subroutine

  subroutine firstprivate_pointer_to_device_memory(q)
    integer :: q, i
    integer, target :: a(n)
    integer, pointer :: on_device(:)
    type(c_ptr) :: address
    a = 0
    !$acc data copy(a)
    !$acc host_data use_device(a)
    address = c_loc(a)
    !$acc end host_data
    call c_f_pointer(address, on_device, [n])
    !$acc parallel loop firstprivate(on_device) async(q)
    do i = 1, n
      on_device(i) = i
    end do
    !$acc wait
    !$acc end data
    call check(all(a == from(1)))
  end subroutine
end module

program variables
  use variable_cases
  implicit none
  call on_both('associate_names', associate_names)
  call on_both('assumed_size', assumed_size)
  call on_both('optional_types', optional_types)
  call on_both('character_arrays', character_arrays)
  call on_both('character_components', character_components)
  call on_both('common_block', common_block)
  call on_both('fields_from_a_pool', fields_from_a_pool)
  if (wanted('firstprivate_values_are_those_at_the_launch')) &
    call firstprivate_values_are_those_at_the_launch()
  if (wanted('firstprivate_allocatable')) call firstprivate_allocatable()
  call on_both('firstprivate_pointer_to_device_memory', firstprivate_pointer_to_device_memory)
  call require_a_case()
end program
