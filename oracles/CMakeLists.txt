add_subdirectory(devices/cpu/worker)
add_subdirectory(devices/gpu/worker)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/devices/[a-z]+/worker/[^/]+$")
add_library(TriReduceOracles STATIC ${sources})
target_link_libraries(TriReduceOracles PUBLIC TriReducePipeline)
add_dependencies(TriReduceOracles tri-reduce-cpu tri-reduce-launch)
