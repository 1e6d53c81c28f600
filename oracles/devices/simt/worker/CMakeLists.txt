file(GLOB sources CONFIGURE_DEPENDS *.cpp ../emulator/*.cpp ../nvidia/*.cpp ../amd/*.cpp)
add_executable(tri-reduce-simt ${sources})
# As for the CPU's worker, LLVM's symbols come from the shared library alone.
add_dependencies(tri-reduce-simt TriReduceDeviceLibrary TriReduceSupport)
target_link_libraries(tri-reduce-simt PRIVATE $<TARGET_FILE:TriReduceDeviceLibrary>
  $<TARGET_FILE:TriReduceSupport> PkgConfig::RE2 Threads::Threads tri-reduce-runtime LLVM)
# Loops over lanes have to vectorize, and no result may depend on the host's instructions.
target_compile_options(tri-reduce-simt PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing
  $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

set_target_properties(tri-reduce-simt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TRI_REDUCE_WORKER_DIR})
