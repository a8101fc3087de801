! A program of named cases runs the one that its argument names, or all.
module cases
  use iso_fortran_env, only: error_unit
  implicit none
  integer, parameter :: n = 8
  integer, private :: checks = 0
  logical, private :: any_wanted = .false.
contains
  logical function wanted(name)
    character(*), intent(in) :: name
    character(80) :: argument
    call get_command_argument(1, argument)
    wanted = argument == '' .or. argument == name
    if (wanted) write (error_unit, '(2a)') 'case ', name
    any_wanted = any_wanted .or. wanted
    checks = 0
  end function

  ! Runs the case twice: its argument is acc_async_sync, and then a queue.
  subroutine on_both(name, run)
    use openacc, only: acc_async_sync
    character(*), intent(in) :: name
    interface
      subroutine run(q)
        integer :: q
      end subroutine
    end interface
    if (.not. wanted(name)) return
    call run(acc_async_sync)
    write (error_unit, '(a)') '  and now queued'
    checks = 0
    call run(1)
  end subroutine

  subroutine require_a_case()
    if (.not. any_wanted) error stop 'no case has that name'
  end subroutine

  subroutine check(condition)
    logical, intent(in) :: condition
    checks = checks + 1
    if (condition) return
    write (error_unit, '(a,i0,a)') 'check ', checks, ' of this case is false'
    stop 1
  end subroutine

  ! first, first + 1, and so on.
  pure function from(first)
    integer, intent(in) :: first
    integer :: from(n), i
    from = [(first + i, i=0, n - 1)]
  end function

  ! Overwrites the frames of the procedures that have returned.
  subroutine scribble_on_stack()
    integer, volatile :: words(4096)
    words = -1
  end subroutine
end module
