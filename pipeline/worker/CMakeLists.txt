# Preloaded into other people's programs, so it depends on libc alone.
add_library(tri-reduce-runtime SHARED Breakpoints.cpp ForkServer.cpp OpOrigins.cpp Trap.cpp)
target_compile_options(tri-reduce-runtime PRIVATE
  -fno-exceptions -fno-threadsafe-statics -fno-sanitize=all)
target_link_options(tri-reduce-runtime PRIVATE -fno-sanitize=all)
target_link_libraries(tri-reduce-runtime PRIVATE ${CMAKE_DL_LIBS})

add_executable(tri-reduce-mlir MlirWorker.cpp RewriteWatcher.cpp Upstream.cpp)
target_link_libraries(tri-reduce-mlir PRIVATE tri-reduce-runtime MLIR LLVM)

# The sanitizers would take over the crashes that it is there to observe.
target_compile_options(tri-reduce-mlir PRIVATE -fno-sanitize=all)
target_link_options(tri-reduce-mlir PRIVATE -fno-sanitize=all)

set_target_properties(tri-reduce-runtime tri-reduce-mlir PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${TRI_REDUCE_WORKER_DIR}
  RUNTIME_OUTPUT_DIRECTORY ${TRI_REDUCE_WORKER_DIR})

tri_reduce_copy_python(triton .)
# It goes on the PYTHONPATH of other people's programs, so it has a folder to itself.
tri_reduce_copy_python(capture capture)
