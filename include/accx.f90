! libacc's extensions to OpenACC; accx.h says what each does. Here slices stand
! in Fortran's order (the first varies fastest), indices start at 1, and
! `async` may be left out.
module accx
  use, intrinsic :: iso_c_binding
  use openacc_kinds, only: acc_async_sync
  implicit none
  private

  integer, parameter, public :: accx_max_rank = 15

  ! ---- Sections, in elements ------------------------------------------------

  type, bind(c), public :: accx_slice
    integer(c_size_t) :: extent = 0
    integer(c_size_t) :: first = 1
    integer(c_size_t) :: count = 0
    integer(c_ptrdiff_t) :: step = 1
  end type

  type, bind(c), public :: accx_section
    type(c_ptr) :: array = c_null_ptr
    integer(c_size_t) :: element_size = 0
    integer(c_int) :: rank = 0
    type(accx_slice) :: slices(accx_max_rank)
  end type

  public :: accx_section_of, accx_malloc_pitched
  public :: accx_update_device, accx_update_self
  public :: accx_memcpy_to_device, accx_memcpy_from_device, accx_memcpy_device

  interface
    ! All the elements of a contiguous array; narrow its slices to take fewer.
    type(accx_section) function accx_section_of(array) bind(c, name="accx_f_section_of")
      import
      type(*), dimension(..), target :: array
    end function

    ! A device array (n1, n2) or (n1, n2, n3). Its pitch is slices(1)%extent.
    type(accx_section) function accx_malloc_pitched(element_size, n1, n2, n3) &
        bind(c, name="accx_f_malloc_pitched")
      import
      integer(c_size_t), value :: element_size
      integer(c_int), value :: n1, n2
      integer(c_int), intent(in), optional :: n3
    end function

    subroutine accx_update_device(section, async) bind(c, name="accx_f_section_update_device")
      import
      type(accx_section), intent(in) :: section
      integer(c_int), intent(in), optional :: async
    end subroutine

    subroutine accx_update_self(section, async) bind(c, name="accx_f_section_update_self")
      import
      type(accx_section), intent(in) :: section
      integer(c_int), intent(in), optional :: async
    end subroutine

    subroutine accx_memcpy_to_device(to, from, async) &
        bind(c, name="accx_f_section_memcpy_to_device")
      import
      type(accx_section), intent(in) :: to, from
      integer(c_int), intent(in), optional :: async
    end subroutine

    subroutine accx_memcpy_from_device(to, from, async) &
        bind(c, name="accx_f_section_memcpy_from_device")
      import
      type(accx_section), intent(in) :: to, from
      integer(c_int), intent(in), optional :: async
    end subroutine

    subroutine accx_memcpy_device(to, from, async) bind(c, name="accx_f_section_memcpy_device")
      import
      type(accx_section), intent(in) :: to, from
      integer(c_int), intent(in), optional :: async
    end subroutine
  end interface

  ! ---- Clauses, for compilers -----------------------------------------------

  enum, bind(c)
    enumerator :: accx_copy, accx_copyin, accx_copyout, accx_create, accx_present
    enumerator :: accx_no_create, accx_delete, accx_attach, accx_detach, accx_self, accx_device
  end enum
  public :: accx_copy, accx_copyin, accx_copyout, accx_create, accx_present
  public :: accx_no_create, accx_delete, accx_attach, accx_detach, accx_self, accx_device

  integer(c_int), parameter, public :: accx_implicit = 1, accx_finalize = 2, accx_if_present = 4

  type, bind(c), public :: accx_dimension
    integer(c_size_t) :: count
    integer(c_ptrdiff_t) :: stride
  end type

  type, bind(c), public :: accx_clause
    integer(c_int) :: action
    integer(c_int) :: flags = 0
    type(c_ptr) :: data = c_null_ptr
    integer(c_size_t) :: element_size = 0
    integer(c_int) :: rank = 0
    type(c_ptr) :: dimensions = c_null_ptr
    type(c_ptr) :: pointer = c_null_ptr
    type(c_ptr) :: name = c_null_ptr
  end type

  type, bind(c), public :: accx_directive
    type(c_ptr) :: clauses
    integer(c_size_t) :: clause_count
    integer(c_int) :: async = acc_async_sync
    type(c_ptr) :: file = c_null_ptr
    integer(c_int) :: line = 0
  end type

  public :: accx_enter_data, accx_exit_data, accx_update, accx_data_begin, accx_data_end

  interface
    subroutine accx_enter_data(directive) bind(c)
      import
      type(accx_directive), intent(in) :: directive
    end subroutine

    subroutine accx_exit_data(directive) bind(c)
      import
      type(accx_directive), intent(in) :: directive
    end subroutine

    subroutine accx_update(directive) bind(c)
      import
      type(accx_directive), intent(in) :: directive
    end subroutine

    subroutine accx_data_begin(directive) bind(c)
      import
      type(accx_directive), intent(in) :: directive
    end subroutine

    subroutine accx_data_end() bind(c)
    end subroutine
  end interface

  ! ---- Errors and memory ----------------------------------------------------

  public :: accx_set_error_callback, accx_get_counts, accx_trim

  interface
    subroutine accx_set_error_callback(callback, context) bind(c)
      import
      type(c_funptr), value :: callback
      type(c_ptr), value :: context
    end subroutine

    logical(c_bool) function accx_get_counts(data, structured, dynamic) &
        bind(c, name="accx_f_get_counts")
      import
      type(*), dimension(..), target :: data
      integer(c_size_t) :: structured, dynamic
    end function

    subroutine accx_trim() bind(c)
    end subroutine
  end interface
end module
