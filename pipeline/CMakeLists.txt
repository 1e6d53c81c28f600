add_subdirectory(worker)

file(GLOB sources CONFIGURE_DEPENDS *.cpp backends/*.cpp input/*.cpp input/logs/*.cpp ir/*.cpp)
add_library(TriReducePipeline STATIC ${sources})
target_link_libraries(TriReducePipeline
  PUBLIC TriReduceSupport
  PRIVATE LLVMDemangle LLVMObject)
add_dependencies(TriReducePipeline tri-reduce-runtime tri-reduce-mlir)
