! The ways that applications write their loops. loops.cu does the same work in hand-written CUDA.
! Prints a case, its median microseconds, and a checksum that must equal the twin's to nine digits.
! An argument names the one case to run.
module cases
  implicit none
  integer, parameter :: dp = kind(1d0), levels = 128
  integer :: nx = 384, ny = 384, nz = levels
  real(dp), allocatable :: a(:,:,:), b(:,:,:), bins(:)
  real(dp) :: total
  type :: state
    real(dp), allocatable :: u(:,:,:), v(:,:,:)
  end type
  type(state) :: s
contains
  subroutine collapse3
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    do k = 2, nz-1; do j = 2, ny-1; do i = 2, nx-1
      b(i,j,k) = a(i-1,j,k) + a(i+1,j,k) + a(i,j-1,k) + a(i,j+1,k) + a(i,j,k-1) + a(i,j,k+1) - 5*a(i,j,k)
    end do; end do; end do
  end subroutine

  subroutine gang_vector
    integer :: i, j, k
    !$acc parallel loop gang collapse(2) default(present)
    do k = 2, nz-1; do j = 2, ny-1
      !$acc loop vector
      do i = 2, nx-1
        b(i,j,k) = a(i-1,j,k) + a(i+1,j,k) + a(i,j-1,k) + a(i,j+1,k) + a(i,j,k-1) + a(i,j,k+1) - 5*a(i,j,k)
      end do
    end do; end do
  end subroutine

  subroutine nested_loops
    integer :: i, j, k
    !$acc parallel loop default(present)
    do k = 2, nz-1
      !$acc loop
      do j = 2, ny-1
        !$acc loop
        do i = 2, nx-1
          b(i,j,k) = a(i-1,j,k) + a(i+1,j,k) + a(i,j-1,k) + a(i,j+1,k) + a(i,j,k-1) + a(i,j,k+1) - 5*a(i,j,k)
        end do
      end do
    end do
  end subroutine

  subroutine outer_only
    integer :: i, j, k
    !$acc parallel loop default(present)
    do k = 2, nz-1; do j = 2, ny-1; do i = 2, nx-1
      b(i,j,k) = a(i-1,j,k) + a(i+1,j,k) + a(i,j-1,k) + a(i,j+1,k) + a(i,j,k-1) + a(i,j,k+1) - 5*a(i,j,k)
    end do; end do; end do
  end subroutine

  subroutine members
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    do k = 2, nz-1; do j = 2, ny-1; do i = 2, nx-1
      s%v(i,j,k) = s%u(i-1,j,k) + s%u(i+1,j,k) + s%u(i,j-1,k) + s%u(i,j+1,k) + s%u(i,j,k-1) + s%u(i,j,k+1) - 5*s%u(i,j,k)
    end do; end do; end do
  end subroutine

  subroutine kernels_independent
    integer :: i, j, k
    !$acc kernels default(present)
    !$acc loop independent collapse(3)
    do k = 2, nz-1; do j = 2, ny-1; do i = 2, nx-1
      b(i,j,k) = a(i-1,j,k) + a(i+1,j,k) + a(i,j-1,k) + a(i,j+1,k) + a(i,j,k-1) + a(i,j,k+1) - 5*a(i,j,k)
    end do; end do; end do
    !$acc end kernels
  end subroutine

  subroutine kernels_plain
    integer :: i, j, k
    !$acc kernels default(present)
    do k = 2, nz-1; do j = 2, ny-1; do i = 2, nx-1
      b(i,j,k) = a(i-1,j,k) + a(i+1,j,k) + a(i,j-1,k) + a(i,j+1,k) + a(i,j,k-1) + a(i,j,k+1) - 5*a(i,j,k)
    end do; end do; end do
    !$acc end kernels
  end subroutine

  subroutine kernels_array
    !$acc kernels default(present)
    b(:,:,:) = 2*a(:,:,:) + 1
    !$acc end kernels
  end subroutine

  subroutine sum3
    integer :: i, j, k
    real(dp) :: t
    t = 0
    !$acc parallel loop collapse(3) reduction(+:t) default(present)
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      t = t + a(i,j,k)**2
    end do; end do; end do
    total = t
  end subroutine

  subroutine max3
    integer :: i, j, k
    real(dp) :: t
    t = 0
    !$acc parallel loop collapse(3) reduction(max:t) default(present)
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      t = max(t, a(i,j,k))
    end do; end do; end do
    total = t
  end subroutine

  subroutine exp_log_pow
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      b(i,j,k) = exp(-a(i,j,k)) + log(a(i,j,k)) + a(i,j,k)**1.4_dp
    end do; end do; end do
  end subroutine

  subroutine sin_cos_sqrt
    integer :: i, j, k
    !$acc parallel loop collapse(3) default(present)
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      b(i,j,k) = sin(a(i,j,k)) * cos(2*a(i,j,k)) + sqrt(a(i,j,k))
    end do; end do; end do
  end subroutine

  subroutine columns
    integer :: i, j, k
    real(dp) :: w(levels)
    !$acc parallel loop gang vector collapse(2) private(w) default(present)
    do j = 1, ny; do i = 1, nx
      w(1) = a(i,j,1)
      !$acc loop seq
      do k = 2, nz
        w(k) = a(i,j,k) - 0.25_dp*w(k-1)
      end do
      b(i,j,nz) = w(nz)
      !$acc loop seq
      do k = nz-1, 1, -1
        b(i,j,k) = w(k) - 0.25_dp*b(i,j,k+1)
      end do
    end do; end do
  end subroutine

  subroutine scatter_add
    integer :: i, j, k, m
    !$acc parallel loop default(present)
    do m = 1, size(bins)
      bins(m) = 0
    end do
    !$acc parallel loop collapse(3) private(m) default(present)
    do k = 1, nz; do j = 1, ny; do i = 1, nx
      m = 1 + mod(7*i + 131*j + 1021*k, 4096)
      !$acc atomic update
      bins(m) = bins(m) + a(i,j,k)
    end do; end do; end do
  end subroutine

  subroutine measure(name, work)
    character(*), intent(in) :: name
    interface
      subroutine work
      end subroutine
    end interface
    character(32) :: only
    integer(8) :: t0, t1, rate
    integer :: i, n
    real(dp) :: us(11), median
    call get_command_argument(1, only)
    if (only /= '' .and. only /= name) return
    b = 0; s%v = 0; bins = 0; total = 0
    !$acc update device(b, s%v, bins)
    do n = 1, size(us)
      call system_clock(t0, rate); call work; call system_clock(t1)
      us(n) = 1d6 * (t1-t0) / rate
      if (us(n) > 2d6 .or. n == size(us)) exit
    end do
    median = minval(us(:n), [(2*count(us(:n) <= us(i)) >= n, i = 1, n)])
    !$acc update self(b, s%v, bins)
    print '(a, 1x, f0.1, a, es16.9)', name, median, ' us checksum ', &
      total + sum(b**2) + sum(s%v**2) + sum(bins**2)
  end subroutine
end module

program loops
  use cases
  implicit none
  integer :: i, j, k
  allocate(a(nx,ny,nz), b(nx,ny,nz), s%u(nx,ny,nz), s%v(nx,ny,nz), bins(4096))
  do k = 1, nz; do j = 1, ny; do i = 1, nx
    a(i,j,k) = 1 + mod(3*i + 5*j + 7*k, 64) / 64.0_dp
  end do; end do; end do
  s%u = a
  !$acc enter data copyin(a, s) create(b, bins)
  !$acc enter data copyin(s%u) create(s%v)
  call measure('collapse3', collapse3)
  call measure('gang_vector', gang_vector)
  call measure('nested_loops', nested_loops)
  call measure('outer_only', outer_only)
  call measure('members', members)
  call measure('sum3', sum3)
  call measure('max3', max3)
  call measure('exp_log_pow', exp_log_pow)
  call measure('sin_cos_sqrt', sin_cos_sqrt)
  call measure('columns', columns)
  call measure('scatter_add', scatter_add)
  call measure('kernels_independent', kernels_independent)
  call measure('kernels_plain', kernels_plain)
  call measure('kernels_array', kernels_array)
end program
