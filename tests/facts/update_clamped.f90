! An update of a(1:100), of which only a(1:50) is present, is an error, as in C.
program update_clamped
  implicit none
  call body(100)
contains
  subroutine body(n)
    integer :: n
    real :: a(n)
    a = 1
    !$acc enter data copyin(a(1:50))
    !$acc update self(a(1:100))
  end subroutine
end program
