! acc_is_present(grid%x) is true while all of grid is present.
program p
  use openacc
  implicit none
  type cell
    real :: x, y
  end type
  type(cell) :: grid(100)
  grid = cell(1, 2)
  !$acc enter data copyin(grid)
  print *, 'expected T T, got', acc_is_present(grid%x), acc_is_present(grid(:)%x)
  if (.not. acc_is_present(grid%x)) stop 1
end program
