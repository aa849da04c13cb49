cmake_minimum_required(VERSION 3.20)
project(device_passes CXX)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fsycl HAS_SYCL)
if(NOT HAS_SYCL)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is not a SYCL compiler")
endif()
string(APPEND CMAKE_CXX_FLAGS " -fsycl")

add_library(bits STATIC bits.cpp)
add_executable(app main.cpp)
target_link_libraries(app bits)
