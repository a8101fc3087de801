! Nests so large that a thread takes 2, 4 or 8 rows, with and without idle lanes at the ends of a
! row. Each point must be visited once, and none outside.
program large_nests
  implicit none
  integer :: n
  call check(62, 43, 50)
  call check(90, 13, 115)
  do n = 120, 130
    call check_line(n)
  end do
  call check(124, 67, 65)
  call check(254, 101, 83)
  call check(3, 1001, 701)
contains
  subroutine check(nx, ny, nz)
    integer, value :: nx, ny, nz
    integer, allocatable :: a(:, :, :)
    integer :: i, j, k, points, last
    allocate(a(-4:nx+5, 0:ny+8, 0:nz+1), source=1)
    points = 0
    !$acc kernels
    do k = 1, nz; do j = ny, 1, -1; do i = 1, nx
      last = i + 2*j + 3*k
      a(i, j, k) = a(i, j, k) + last
      points = points + 1
    end do; end do; end do
    !$acc end kernels
    if (points /= nx*ny*nz .or. last /= nx + 2 + 3*nz) error stop 1
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      a(i, j, k) = a(i, j, k) - (i + 2*j + 3*k)
    end do; end do; end do
    if (any(a /= 1)) error stop 2
  end subroutine

  ! A warp takes 128 iterations of a single loop at a time.
  subroutine check_line(n)
    integer, value :: n
    integer :: a(0:3*n+1), i
    a = 1
    !$acc parallel loop
    do i = 1, 3*n
      a(i) = a(i) + i
    end do
    if (any(a /= [1, (1 + i, i = 1, 3*n), 1])) error stop 3
  end subroutine
end program
