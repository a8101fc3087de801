! A diffusion code as such codes are written: tiles of a derived type with
! allocatable components, an automatic work array, and halos that pass through
! the host as they would for MPI. Standard OpenACC, so one binary runs on any
! runtime. Usage: stencil [EDGE STEPS]
module tiling
  use openacc
  implicit none

  ! n by n cells and a halo. Tiles lie in a ring along the first index; the
  ! second wraps around within each.
  type tile
    integer :: n
    real(8), allocatable :: u(:, :)
    real(8), allocatable :: edges(:, :)  ! The first and the last row, packed.
  end type

contains

  subroutine enter(t)
    type(tile) :: t
    !$acc enter data copyin(t)
    !$acc enter data copyin(t%u) create(t%edges)
  end subroutine

  subroutine leave(t)
    type(tile) :: t
    !$acc exit data copyout(t%u) delete(t%edges)
    !$acc exit data delete(t)
  end subroutine

  subroutine send_halos(t)
    type(tile) :: t
    integer :: j, n
    n = t%n
    !$acc parallel loop present(t)
    do j = 1, n
      t%edges(j, 1) = t%u(1, j)
      t%edges(j, 2) = t%u(n, j)
    end do
    !$acc update self(t%edges, t%u(:, 1), t%u(:, n))
  end subroutine

  subroutine receive_halos(t, before, after)
    type(tile) :: t
    real(8), intent(in) :: before(:), after(:)
    integer :: j, n
    n = t%n
    t%edges(:, 1) = before
    t%edges(:, 2) = after
    t%u(:, 0) = t%u(:, n)
    t%u(:, n + 1) = t%u(:, 1)
    ! As directives, these would spoil the device's pointers under libgomp 12.
    call acc_update_device(t%edges)
    call acc_update_device(t%u(:, 0))
    call acc_update_device(t%u(:, n + 1))
    !$acc parallel loop present(t)
    do j = 1, n
      t%u(0, j) = t%edges(j, 1)
      t%u(n + 1, j) = t%edges(j, 2)
    end do
  end subroutine

  subroutine diffuse(t, n)
    type(tile) :: t
    integer, value :: n
    real(8) :: next(n, n)
    integer :: i, j
    !$acc data create(next) present(t)
    !$acc parallel loop collapse(2)
    do j = 1, n
      do i = 1, n
        next(i, j) = (t%u(i - 1, j) + t%u(i + 1, j) + t%u(i, j - 1) + t%u(i, j + 1)) / 4
      end do
    end do
    !$acc parallel loop collapse(2)
    do j = 1, n
      do i = 1, n
        t%u(i, j) = next(i, j)
      end do
    end do
    !$acc end data
  end subroutine

  subroutine step(tiles, n)
    type(tile) :: tiles(0:)
    integer, value :: n
    real(8) :: sent(n, 2, 0:size(tiles) - 1)
    integer :: k, ring
    ring = size(tiles)
    do k = 0, ring - 1
      call send_halos(tiles(k))
      sent(:, :, k) = tiles(k)%edges
    end do
    do k = 0, ring - 1
      call receive_halos(tiles(k), sent(:, 2, modulo(k - 1, ring)), sent(:, 1, modulo(k + 1, ring)))
      call diffuse(tiles(k), n)
    end do
  end subroutine
end module

program stencil
  use tiling
  implicit none
  integer, parameter :: ring = 4, runs = 3
  type(tile) :: tiles(0:ring - 1)
  real(8), allocatable :: initial(:, :), expected(:, :)
  real(8) :: mapping(0:runs), stepping(0:runs)
  integer :: n, steps, run, k

  n = argument(1, 256)
  steps = argument(2, 100)
  allocate(initial(ring * n, n))
  call random_number(initial)
  expected = initial
  do k = 1, steps
    expected = (cshift(expected, -1, 1) + cshift(expected, 1, 1) &
                + cshift(expected, -1, 2) + cshift(expected, 1, 2)) / 4
  end do
  do k = 0, ring - 1
    tiles(k)%n = n
    allocate(tiles(k)%u(0:n + 1, 0:n + 1), tiles(k)%edges(n, 2), source=0d0)
  end do
  do run = 0, runs
    call simulate(mapping(run), stepping(run))
  end do
  print '(a, f12.3, a)', 'stencil_mapping', 1d6 * median(mapping(1:)), ' us'
  print '(a, f12.3, a)', 'stencil_step   ', 1d6 * median(stepping(1:)) / steps, ' us'

contains

  subroutine simulate(mapping, stepping)
    real(8), intent(out) :: mapping, stepping
    real(8) :: start
    integer :: k
    do k = 0, ring - 1
      tiles(k)%u(1:n, 1:n) = initial(k * n + 1:(k + 1) * n, :)
    end do
    start = seconds()
    do k = 0, ring - 1
      call enter(tiles(k))
    end do
    stepping = seconds()
    do k = 1, steps
      call step(tiles, n)
    end do
    stepping = seconds() - stepping
    do k = 0, ring - 1
      call leave(tiles(k))
    end do
    mapping = seconds() - start - stepping
    do k = 0, ring - 1
      if (.not. all(abs(tiles(k)%u(1:n, 1:n) - expected(k * n + 1:(k + 1) * n, :)) < 1d-12)) then
        error stop 'wrong result'
      end if
    end do
  end subroutine

  integer function argument(position, otherwise)
    integer, intent(in) :: position, otherwise
    character(16) :: text
    argument = otherwise
    call get_command_argument(position, text)
    if (text /= '') read (text, *) argument
  end function

  include 'timing.fi'
end program
