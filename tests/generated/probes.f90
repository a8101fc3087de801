! probes.h describes these.
module probes
  use iso_c_binding, only: c_int, c_intptr_t
  implicit none

  interface
    subroutine watch(address, bytes) bind(c)
      import
      integer(c_intptr_t), value :: address
      integer(c_int), value :: bytes
    end subroutine

    subroutine unwatch() bind(c)
    end subroutine

    subroutine paint_host(colour) bind(c)
      import
      integer(c_int), value :: colour
    end subroutine

    subroutine paint_device(colour) bind(c)
      import
      integer(c_int), value :: colour
    end subroutine

    subroutine enter_bytes(offset, bytes) bind(c)
      import
      integer(c_int), value :: offset, bytes
    end subroutine

    subroutine show_host() bind(c)
    end subroutine

    subroutine show_device() bind(c)
    end subroutine

    subroutine show_number(number) bind(c)
      import
      integer(c_int), value :: number
    end subroutine

    subroutine show_offset(address) bind(c)
      import
      integer(c_intptr_t), value :: address
    end subroutine
  end interface
end module
