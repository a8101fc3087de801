! Times `update` directives on the six interior faces of a 258^3 array of doubles.
! Usage: faces [EDGE]
program faces
  implicit none
  integer, parameter :: runs = 5
  real(8), allocatable :: u(:, :, :)
  real(8) :: down(0:runs), up(0:runs), start
  character(16) :: argument
  integer :: n, run, wrong

  n = 258
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) n
  ! gfortran's own range for a face runs past the last plane, so there is a spare.
  allocate(u(n, n, n + 1), source=0d0)
  !$acc enter data copyin(u)
  wrong = 0
  do run = 0, runs
    call fill_on_device(u, n, run)
    start = seconds()
    !$acc update self(u(2, :, 1:n))
    !$acc update self(u(n - 1, :, 1:n))
    !$acc update self(u(:, 2, 1:n))
    !$acc update self(u(:, n - 1, 1:n))
    !$acc update self(u(:, :, 2))
    !$acc update self(u(:, :, n - 1))
    down(run) = seconds() - start
    wrong = wrong + wrong_on_faces(u, n, run)

    call fill_on_device(u, n, -1)
    start = seconds()
    !$acc update device(u(2, :, 1:n))
    !$acc update device(u(n - 1, :, 1:n))
    !$acc update device(u(:, 2, 1:n))
    !$acc update device(u(:, n - 1, 1:n))
    !$acc update device(u(:, :, 2))
    !$acc update device(u(:, :, n - 1))
    ! A runtime may put off an upload; this ends it.
    !$acc update self(u(2, 2, 2))
    up(run) = seconds() - start
    !$acc update self(u)
    wrong = wrong + wrong_on_faces(u, n, run)
  end do
  if (wrong /= 0) error stop 'wrong result'
  print '(a, f12.3, a)', 'faces_download', 1d3 * median(down(1:)), ' ms'
  print '(a, f12.3, a)', 'faces_upload  ', 1d3 * median(up(1:)), ' ms'

contains

  subroutine fill_on_device(u, n, run)
    integer, value :: n, run
    real(8) :: u(n, n, n)
    integer :: i, j, k
    !$acc parallel loop collapse(3) present(u)
    do k = 1, n
      do j = 1, n
        do i = 1, n
          u(i, j, k) = i + 1d3 * j + 1d6 * k + 1d9 * run
        end do
      end do
    end do
  end subroutine

  integer function wrong_on_faces(u, n, run) result(wrong)
    integer, value :: n, run
    real(8) :: u(n, n, n)
    integer :: face, p, q, turn, at(3)
    wrong = 0
    do face = 2, n - 1, n - 3
      do turn = 0, 2
        do q = 1, n
          do p = 1, n
            at = cshift([face, p, q], turn)
            if (u(at(1), at(2), at(3)) /= sum(at * [1d0, 1d3, 1d6]) + 1d9 * run) wrong = wrong + 1
          end do
        end do
      end do
    end do
  end function

  include 'timing.fi'
end program
