! The same library as target.c.
module openmp_library
  use iso_c_binding
  use omp_lib
  implicit none
  integer(c_int), target :: global = 40
  !$omp declare target(global)
contains
  integer(c_int) function libgomp_has_the_image() bind(c)
    libgomp_has_the_image = 0
    if (omp_get_num_devices() > 0) then
      libgomp_has_the_image = omp_target_is_present(c_loc(global), 0)
    end if
  end function

  type(c_ptr) function openmp_global() bind(c)
    openmp_global = c_loc(global)
  end function

  integer(c_int) function run_target() bind(c)
    integer(c_int) :: found
    !$omp target map(from: found)
    found = global + merge(1, 2, omp_is_initial_device())
    !$omp end target
    run_target = found
  end function
end module
