      subroutine aim_elsewhere(h)
!$acc routine seq
      type history
        sequence
        integer, pointer :: all(:, :), now(:), before(:), next(:),
     &    never_aimed(:)
      end type
      type(history) :: h
      h%next => h%all(:, 4)
      end
