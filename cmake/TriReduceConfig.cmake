# Defines TriReduce::Main, which holds TriReduceMain. It is compiled in the project that uses it,
# against that project's MLIR, so find or add MLIR first.
if(TARGET TriReduce::Main)
  return()
endif()
if(NOT TARGET MLIRPass)
  set(TriReduce_FOUND FALSE)
  set(TriReduce_NOT_FOUND_MESSAGE "It needs MLIR. Call find_package(MLIR CONFIG REQUIRED) first.")
  return()
endif()

get_filename_component(TriReduce_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(TriReduce_WORKER_SOURCES "${TriReduce_PREFIX}/share/tri-reduce/pipeline/worker")

add_library(TriReduceMain STATIC EXCLUDE_FROM_ALL
  "${TriReduce_WORKER_SOURCES}/TriReduceMain.cpp" "${TriReduce_WORKER_SOURCES}/MlirWorker.cpp"
  "${TriReduce_WORKER_SOURCES}/RewriteWatcher.cpp")
add_library(TriReduce::Main ALIAS TriReduceMain)
target_compile_features(TriReduceMain PUBLIC cxx_std_17)
target_compile_definitions(TriReduceMain PRIVATE
  TRI_REDUCE_PROGRAM="${TriReduce_PREFIX}/bin/tri-reduce")
target_include_directories(TriReduceMain
  PUBLIC "${TriReduce_WORKER_SOURCES}/include"
  PRIVATE "${TriReduce_PREFIX}/share/tri-reduce")
target_include_directories(TriReduceMain SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(TriReduceMain PRIVATE -fno-rtti)
endif()


target_link_libraries(TriReduceMain
  PRIVATE "${TriReduce_PREFIX}/lib/tri-reduce/libtri-reduce-runtime.so")
# As MLIR's own tools are linked. A mix of shared and static libraries would hold it twice.
if(MLIR_LINK_MLIR_DYLIB)
  target_link_libraries(TriReduceMain PUBLIC MLIR LLVM)
else()
  target_link_libraries(TriReduceMain PUBLIC MLIRParser MLIRPass MLIRPluginsLib)
endif()
