cmake_minimum_required(VERSION 3.20)
project(package CXX)
find_package(IntelSYCL REQUIRED)
find_package(Resycl REQUIRED)
if(NOT SYCL_LANGUAGE_VERSION EQUAL 202012 OR NOT EXISTS "${SYCL_LIBRARY}" OR NOT EXISTS "${SYCL_INCLUDE_SYCL_DIR}/sycl.hpp")
  message(FATAL_ERROR "IntelSYCL's variables are wrong")
endif()

add_executable(by_function a.cpp plain.cpp)
add_sycl_to_target(TARGET by_function SOURCES a.cpp)

add_executable(by_target b.cpp)
target_link_libraries(by_target PRIVATE IntelSYCL::SYCL_CXX)
