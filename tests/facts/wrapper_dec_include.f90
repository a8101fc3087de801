! An update in a file that a continued INCLUDE names is exact: sum 4.
program p
  real :: u(4, 5) = 1
  !$acc enter data copyin(u)
  u = 0
  include &
    'wrapper_dec_include.inc'
  print *, 'expected 4, got', sum(u)
  if (sum(u) /= 4) stop 1
end program
