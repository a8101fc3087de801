# A user's project, built against the installed package.
cmake_minimum_required(VERSION 3.15)
project(user C CXX Fortran)

find_package(libacc 0.1 REQUIRED)

foreach(source hello.c hello.cpp hello.f90)
  string(REPLACE "." "_" program ${source})
  add_executable(${program} ${source})
  # libgomp comes first on purpose: the package must still bind OpenACC to libacc.
  target_link_libraries(${program} -Wl,--no-as-needed gomp libacc::acc)
endforeach()
