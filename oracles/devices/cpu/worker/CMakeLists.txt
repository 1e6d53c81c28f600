file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tri-reduce-cpu ${sources})
# It takes our libraries without the static LLVMSupport that they bring, since the shared LLVM has
# those symbols too. Compiled kernels call libm, which nothing here would otherwise link.
set(libraries TriReduceCpuCompiler TriReduceDeviceLibrary TriReducePipeline TriReduceSupport)
add_dependencies(tri-reduce-cpu ${libraries})
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(tri-reduce-cpu PRIVATE
  ${libraries} PkgConfig::RE2 tri-reduce-runtime MLIR LLVM -Wl,--no-as-needed m gcc_s -Wl,--as-needed)
# The varied run changes the rounding mode, and no result may depend on the host's instructions.
target_compile_options(tri-reduce-cpu PRIVATE -frounding-math -ffp-contract=off)

set_target_properties(tri-reduce-cpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TRI_REDUCE_WORKER_DIR})
