! A five-point stencil on a periodic grid. The grid stays on the device, and the
! host fills the halo. A row of a Fortran array is strided; with acc-gfortran,
! exactly its elements move.
!
! acc-gfortran -O2 -g stencil.f90 -o stencil && ./stencil
program stencil
  implicit none
  integer, parameter :: n = 48, steps = 10
  real(8), allocatable :: u(:,:), next(:,:), expected(:,:)
  integer :: i, j, step

  allocate(u(0:n+1, 0:n+1), next(n, n), source=0d0)
  u(1, 1) = 1
  u(n/2, n) = 2
  expected = u(1:n, 1:n)

  !$acc data copy(u) create(next)
  do step = 1, steps
    !$acc update self(u(1:1, 1:n))
    !$acc update self(u(n:n, 1:n))
    !$acc update self(u(1:n, 1:1))
    !$acc update self(u(1:n, n:n))
    u(0, 1:n) = u(n, 1:n)
    u(n+1, 1:n) = u(1, 1:n)
    u(1:n, 0) = u(1:n, n)
    u(1:n, n+1) = u(1:n, 1)
    !$acc update device(u(0:0, 1:n))
    !$acc update device(u(n+1:n+1, 1:n))
    !$acc update device(u(1:n, 0:0))
    !$acc update device(u(1:n, n+1:n+1))

    !$acc parallel loop collapse(2) present(u, next)
    do j = 1, n
      do i = 1, n
        next(i, j) = (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1)) / 4
      end do
    end do
    !$acc parallel loop collapse(2) present(u, next)
    do j = 1, n
      do i = 1, n
        u(i, j) = next(i, j)
      end do
    end do
  end do
  !$acc end data

  ! Quarters add up exactly, so the host must get the very same numbers.
  do step = 1, steps
    expected = (cshift(expected, -1, 1) + cshift(expected, 1, 1) &
              + cshift(expected, -1, 2) + cshift(expected, 1, 2)) / 4
  end do
  if (any(u(1:n, 1:n) /= expected)) error stop 'the device and the host disagree'
  print '(a, i0, a)', 'The device and the host agree after ', steps, ' steps'
end program
