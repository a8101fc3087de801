! Reductions of elements, components and optional arguments.
#include "tests/support/check.fi"

program reduce_parts
  implicit none
  type cell
    real(8) :: energy = 1, flux(3) = 0, bins(20) = 0
    integer :: hits = 0
  end type
  real(8) :: total

  call components_of_elements()
  call element_beside_others()
  call component_beside_a_clause()
  total = 1
  call optional_sum(total)
  call optional_sum()
  CHECK(total == 41)

contains
  subroutine components_of_elements()
    type(cell), allocatable :: cells(:)
    integer :: i, j
    allocate(cells(0:2))
    !$acc parallel loop gang copy(cells)
    do j = 0, 2
      !$acc loop vector reduction(+:cells(j)%hits, cells(j)%flux, cells(j)%bins)
      do i = 1, 100
        cells(j)%hits = cells(j)%hits + i
        cells(j)%flux(2) = cells(j)%flux(2) + j
        cells(j)%bins(mod(i, 20) + 1) = cells(j)%bins(mod(i, 20) + 1) + 1
      end do
    end do
    !$acc parallel loop reduction(+:cells(1)%energy)
    do i = 1, 100
      cells(1)%energy = cells(1)%energy + cells(2)%energy
    end do
    CHECK(all(cells%hits == 5050) .and. all(cells%flux(2) == [0, 100, 200]))
    CHECK(all(cells(2)%bins == 5) .and. all(cells%energy == [1, 101, 1]))
  end subroutine

  subroutine element_beside_others()
    integer :: a(50), i
    a = 2
    !$acc parallel loop copy(a) reduction(+:a(1))
    do i = 2, 50
      a(1) = a(1) + a(i)
    end do
    CHECK(a(1) == 100 .and. all(a(2:) == 2))
  end subroutine

  subroutine component_beside_a_clause()
    type histogram
      integer, allocatable :: samples(:), counts(:)
    end type
    type(histogram) :: h
    integer :: i
    h%samples = [(mod(i, 20) + 1, i = 1, 60)]
    allocate(h%counts(20), source=0)
    !$acc parallel loop copyin(h%samples) reduction(+:h%counts)
    do i = 1, 60
      h%counts(h%samples(i)) = h%counts(h%samples(i)) + 1
    end do
    CHECK(all(h%counts == 3))
  end subroutine

  subroutine optional_sum(tally)
    real(8), optional :: tally
    integer :: a(40), i
    !$acc parallel loop reduction(+:tally) copyout(a)
    do i = 1, 40
      a(i) = 1
      if (present(tally)) tally = tally + 1
    end do
    CHECK(all(a == 1))
  end subroutine
end program
