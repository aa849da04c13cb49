# find_package(Resycl) gives the target Resycl::SYCL and the function add_sycl_to_target(TARGET name [SOURCES file...]).

get_filename_component(_resycl_package "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(Resycl_PREFIX "${_resycl_package}/../../../.." ABSOLUTE)

include(CheckCXXSymbolExists)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_FLAGS -fsycl)
set(CMAKE_REQUIRED_QUIET TRUE)
check_cxx_symbol_exists(__RESYCL_FRONTEND__ sycl/version.hpp Resycl_IS_COMPILER)
cmake_pop_check_state()
if(NOT Resycl_IS_COMPILER)
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE
    "The C++ compiler is not Resycl. Configure a new build folder with -DCMAKE_CXX_COMPILER=${Resycl_PREFIX}/bin/clang++")
  return()
endif()

if(NOT TARGET Resycl::SYCL)
  add_library(Resycl::SYCL INTERFACE IMPORTED)
  set_target_properties(Resycl::SYCL PROPERTIES
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:-fsycl>
    INTERFACE_LINK_OPTIONS -fsycl)
endif()

# Without SOURCES, all of the target's C++ files are SYCL.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 SYCL "" TARGET SOURCES)
  if(NOT TARGET "${SYCL_TARGET}")
    message(FATAL_ERROR "Use add_sycl_to_target(TARGET name [SOURCES file...]), with a target that exists.")
  endif()
  if(SYCL_SOURCES)
    set_property(SOURCE ${SYCL_SOURCES} APPEND PROPERTY COMPILE_OPTIONS -fsycl)
  else()
    target_compile_options(${SYCL_TARGET} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fsycl>)
  endif()
  target_compile_features(${SYCL_TARGET} PRIVATE cxx_std_17)
  target_link_options(${SYCL_TARGET} PUBLIC -fsycl)
endfunction()
