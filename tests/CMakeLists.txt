find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# It sits beside the program, so that it finds the same workers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *Test.cpp)
add_executable(tri-reduce-tests Testing.cpp ${sources})
target_link_libraries(tri-reduce-tests PRIVATE TriReduceCorpus TriReduceCpuCompiler GTest::gmock_main)
target_compile_definitions(tri-reduce-tests PRIVATE
  TRI_REDUCE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# GoogleTest's macros take three times as long to compile with optimization.
target_compile_options(tri-reduce-tests PRIVATE -O0)
gtest_discover_tests(tri-reduce-tests NO_PRETTY_VALUES)

# Only scripts/fuzz-readers, which builds with Clang, can link it.
add_executable(tri-reduce-fuzzer EXCLUDE_FROM_ALL fuzz/Fuzzer.cpp)
target_link_libraries(tri-reduce-fuzzer PRIVATE TriReduceOracles -fsanitize=fuzzer)

add_library(fake-hip SHARED doubles/Hip.cpp)
target_link_libraries(fake-hip PRIVATE HipHeaders LLVMBinaryFormat LLVMObject)
add_library(full-disk SHARED doubles/FullDisk.cpp)
add_library(no-descriptor SHARED doubles/NoDescriptor.cpp)
