! With rho => cells%rho (2D), update self(rho(2,:)) changes cells(2,:)%rho and nothing else.
program q
  implicit none
  type cell
    real(8) :: rho, e
  end type
  type(cell), target :: cells(4, 5)
  real(8), pointer :: rho(:, :)
  cells = cell(2, 3)
  !$acc enter data copyin(cells)
  cells = cell(0, 0)
  rho => cells%rho
  !$acc update self(rho(2, :))
  print *, 'expected sums 10 0, got', sum(cells%rho), sum(cells%e)
  if (any(cells(2, :)%rho /= 2) .or. any(cells%e /= 0)) stop 1
end program
