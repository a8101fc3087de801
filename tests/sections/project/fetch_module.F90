#include "step.fi"
module fetch_module
contains
  subroutine fetch_in_fortran(m) bind(c)
    use, intrinsic :: iso_c_binding
    use columns
    integer(c_int) :: m(3, 3)
    include 'directive.fi'
    !$acc update self(m(third, ::STEP))
  end subroutine
end module
