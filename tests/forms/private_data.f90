! Private and firstprivate arrays of every kind, at each level of parallelism.
module private_cases
  implicit none
  integer, parameter :: columns = 12
  type :: workspace
    real, allocatable :: row(:)
    integer :: bins(3)
  end type
contains
  subroutine check(condition, name)
    logical, intent(in) :: condition
    character(*), intent(in) :: name
    if (.not. condition) error stop name
  end subroutine

  pure function expected(n)
    integer, intent(in) :: n
    real :: expected(columns)
    integer :: j
    expected = [(j*n*(n + 1)/2, j=1, columns)]
  end function

  subroutine allocatable_of_a_gang(n)
    integer, intent(in) :: n
    real, allocatable :: w(:)
    real :: r(columns)
    integer :: i, j
    allocate (w(0:n - 1), source=-1.0)
    !$acc parallel loop gang private(w) copyout(r)
    do j = 1, columns
      !$acc loop vector
      do i = 1, n
        w(i - 1) = i*j
      end do
      r(j) = sum(w)
    end do
    call check(all(r == expected(n)) .and. all(w == -1), 'allocatable of a gang')
  end subroutine

  ! The lanes write it, and the worker reads what they wrote.
  subroutine fixed_array_of_a_worker()
    real :: w(40), r(columns)
    integer :: i, j
    !$acc parallel loop gang worker num_workers(2) private(w) copyout(r)
    do j = 1, columns
      !$acc loop vector
      do i = 1, 40
        w(i) = i*j
      end do
      r(j) = sum(w)
    end do
    call check(all(r == expected(40)), 'fixed array of a worker')
  end subroutine

  subroutine too_large_for_shared_memory()
    real :: w(20000), r(columns)
    integer :: i, j
    !$acc parallel num_gangs(3) private(w) copyout(r)
    !$acc loop gang
    do j = 1, columns
      !$acc loop vector
      do i = 1, 40
        w(500*i) = i*j
      end do
      r(j) = sum(w(500::500))
    end do
    !$acc end parallel
    call check(all(r == expected(40)), 'too large for shared memory')
  end subroutine

  subroutine dummy_with_gaps(w, space)
    real :: w(:), r(columns)
    type(workspace) :: space
    integer :: i, j
    !$acc parallel loop private(w, space%row) copyout(r)
    do j = 1, columns
      do i = 1, size(w)
        w(i) = i
        space%row(i) = j
      end do
      r(j) = sum(w*space%row)
    end do
    call check(all(r == expected(size(w))) .and. all(w == -1), 'dummy with gaps')
  end subroutine

  subroutine first_values(table, scale, shift)
    real :: table(:), r(columns)
    real, optional :: scale, shift
    integer :: j
    !$acc parallel loop gang firstprivate(table) copyout(r)
    do j = 1, columns
      table(1) = j
      r(j) = table(1)*table(2)
      if (present(scale)) r(j) = r(j)*scale
      if (present(shift)) r(j) = r(j) + shift
    end do
    call check(all(r == [(6*j, j=1, columns)]) .and. table(1) == 0, 'first values')
  end subroutine

  subroutine reduce_dummies(total, space, counts)
    real :: total
    type(workspace) :: space
    integer :: counts(:), i
    !$acc parallel loop reduction(+:total, space%bins, counts)
    do i = 1, 120
      total = total + 1
      space%bins(1 + mod(i, 3)) = space%bins(1 + mod(i, 3)) + 1
      counts(1 + mod(i, 4)) = counts(1 + mod(i, 4)) + 1
    end do
  end subroutine
end module

program private_data
  use private_cases
  implicit none
  type(workspace) :: space
  real :: v(10) = -1, table(2) = [0, 3], total = 1
  integer :: counts(8) = 0
  allocate (space%row(5))
  space%bins = 2
  call allocatable_of_a_gang(45)
  call fixed_array_of_a_worker()
  call too_large_for_shared_memory()
  call dummy_with_gaps(v(10:1:-2), space)
  call first_values(table, scale=2.0)
  call reduce_dummies(total, space, counts(::2))
  call check(total == 121 .and. all(space%bins == 42), 'reduced dummies')
  call check(all(counts(::2) == 30) .and. all(counts(2::2) == 0), 'reduced with gaps')
end program
