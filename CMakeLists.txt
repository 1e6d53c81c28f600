cmake_minimum_required(VERSION 3.20)
project(tri-reduce VERSION 0.1.0 LANGUAGES C CXX)

option(TRI_REDUCE_TESTS "Build the tests" ON)
option(TRI_REDUCE_WHEEL "Build for a wheel that brings its own libstdc++" OFF)
option(TRI_REDUCE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

# Each layer uses only those above it.
add_subdirectory(support)
add_subdirectory(pipeline)
add_subdirectory(oracles)
add_subdirectory(reducer)
add_subdirectory(corpus)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(TRI_REDUCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
