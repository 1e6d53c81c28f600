add_subdirectory(worker)

file(GLOB sources CONFIGURE_DEPENDS *.cpp backends/*.cpp input/*.cpp input/logs/*.cpp ir/*.cpp
  probe/*.cpp)
add_library(TriReducePipeline STATIC ${sources})
target_link_libraries(TriReducePipeline
  PUBLIC TriReduceSupport
  PRIVATE LLVMDebugInfoDWARF LLVMDemangle LLVMObject LibArchive::LibArchive EXPAT::EXPAT)
add_dependencies(TriReducePipeline tri-reduce-runtime tri-reduce-mlir)
