# A tiny MLIR project with a bug, and the two ways to reduce it in-process.
cmake_minimum_required(VERSION 3.20)
project(toy LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(MLIR CONFIG REQUIRED)
add_library(Toy OBJECT Toy.cpp)
set_target_properties(Toy PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(Toy SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(Toy PUBLIC -fno-rtti)
endif()

# A reducer of its own, on any MLIR.
find_package(TriReduce CONFIG REQUIRED)
add_executable(toy-reduce ToyReduce.cpp)
target_link_libraries(toy-reduce PRIVATE Toy TriReduce::Main)
if(NOT MLIR_LINK_MLIR_DYLIB)
  target_link_libraries(toy-reduce PRIVATE MLIRRegisterAllDialects)
endif()

# A plugin, which gets MLIR from the program that loads it.
add_library(toy-plugin MODULE Plugin.cpp)
target_link_libraries(toy-plugin PRIVATE Toy)
