# The functions of GPUs' libraries on the host. Only the workers and the tests link it.
add_library(TriReduceDeviceLibrary STATIC devices/DeviceLibrary.cpp)
target_link_libraries(TriReduceDeviceLibrary PUBLIC TriReduceSupport)

# The lowering of kernels for the host. Only the CPU worker and the tests link it.
file(GLOB sources CONFIGURE_DEPENDS devices/cpu/compiler/*.cpp)
add_library(TriReduceCpuCompiler STATIC ${sources} devices/Type.cpp)
target_link_libraries(TriReduceCpuCompiler PUBLIC TriReduceDeviceLibrary TriReducePipeline)

add_subdirectory(devices/cpu/worker)
add_subdirectory(devices/gpu/worker)
add_subdirectory(devices/simt/worker)

# What is in the folders below a device's own runs in its worker.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/devices/([a-z]+/[a-z]+/[^/]+|DeviceLibrary.cpp)$")
add_library(TriReduceOracles STATIC ${sources})
target_link_libraries(TriReduceOracles PUBLIC TriReducePipeline)
add_dependencies(TriReduceOracles tri-reduce-cpu tri-reduce-launch tri-reduce-simt)
