add_subdirectory(runtime/worker)

file(GLOB sources CONFIGURE_DEPENDS *.cpp compiler/*.cpp diagnosis/*.cpp runtime/*.cpp)
add_library(TriReduceOracles STATIC ${sources})
target_link_libraries(TriReduceOracles PUBLIC TriReducePipeline)
add_dependencies(TriReduceOracles tri-reduce-cpu tri-reduce-launch)
