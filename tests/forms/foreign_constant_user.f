! The program of foreign_constant.f90.
      module molecules
      use species
      implicit none
      contains
      real(8) function pair_mass(k)
!$acc routine seq
      integer k
      pair_mass = merge(0d0, 2 * mass(k), symbol(k) == 'C')
      end function
      end module

      program foreign_constant
      use molecules
      implicit none
      real(8) pairs(4)
      integer k
!$acc parallel loop copyout(pairs)
      do k = 1, 4
        pairs(k) = pair_mass(k)
      end do
      if (any(pairs /= [2, 0, 28, 32])) stop 1
      end program
