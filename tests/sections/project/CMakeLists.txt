cmake_minimum_required(VERSION 3.18)
project(sections C CXX Fortran)
add_executable(main main.c fetch.cpp columns.f90 fetch_module.F90)
target_include_directories(main PRIVATE include)
