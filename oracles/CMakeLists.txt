# The lowering of kernels for the host. Only the CPU worker and the tests link it.
file(GLOB sources CONFIGURE_DEPENDS devices/cpu/compiler/*.cpp)
add_library(TriReduceCpuCompiler STATIC ${sources} devices/Type.cpp)
target_link_libraries(TriReduceCpuCompiler PUBLIC TriReducePipeline)

add_subdirectory(devices/cpu/worker)
add_subdirectory(devices/gpu/worker)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/devices/[a-z]+/(compiler|worker)/[^/]+$")
add_library(TriReduceOracles STATIC ${sources})
target_link_libraries(TriReduceOracles PUBLIC TriReducePipeline)
add_dependencies(TriReduceOracles tri-reduce-cpu tri-reduce-launch)
