# Defines libacc::acc, which turns OpenACC on for C, C++ and Fortran and links
# libacc, and libacc_BIN_DIR, which holds the wrappers and tools. Sources compile
# as with the wrappers, unless libacc_PLAIN_GCC is set.

get_filename_component(_libacc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(libacc_BIN_DIR "${_libacc_prefix}/bin")

if(NOT TARGET libacc::acc)
  set(_libacc_library "${_libacc_prefix}/lib/libacc.so.1")
  add_library(libacc::acc SHARED IMPORTED)
  set_target_properties(libacc::acc PROPERTIES
    IMPORTED_LOCATION "${_libacc_library}"
    IMPORTED_SONAME libacc.so.1
    INTERFACE_INCLUDE_DIRECTORIES "${_libacc_prefix}/include"
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-fopenacc>")

  if(NOT libacc_PLAIN_GCC)
    set(_libacc_step "SHELL:-wrapper \"${libacc_BIN_DIR}/acc-gcc,--acc-step\"")
    target_compile_options(libacc::acc INTERFACE
      "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:${_libacc_step}>")
    target_link_options(libacc::acc INTERFACE "${_libacc_step}")
  endif()

  # Link options precede all libraries. So libacc wins even if the program lists
  # libgomp first, as OpenMP::OpenMP_C does.
  target_link_options(libacc::acc INTERFACE
    -fopenacc "-Wl,--push-state,--no-as-needed,${_libacc_library},--pop-state")

  # GCC's table of offloaded functions has text relocations, which would draw a warning.
  target_link_options(libacc::acc INTERFACE "-Wl,-z,notext")

  # A recent ptxas on the PATH refuses GCC 12's PTX, which the driver accepts.
  foreach(_libacc_compiler IN LISTS CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_Fortran_COMPILER)
    execute_process(COMMAND "${_libacc_compiler}" -v ERROR_VARIABLE _libacc_about OUTPUT_QUIET)
    if(_libacc_about MATCHES "OFFLOAD_TARGET_NAMES=[^\n]*nvptx-none")
      target_link_options(libacc::acc INTERFACE "-foffload-options=nvptx-none=-Wa,--no-verify")
      break()
    endif()
  endforeach()
endif()
