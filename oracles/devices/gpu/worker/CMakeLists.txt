add_executable(tri-reduce-launch Cuda.cpp Hip.cpp Launcher.cpp)
target_link_libraries(tri-reduce-launch PRIVATE TriReduceSupport HipHeaders ${CMAKE_DL_LIBS})

if(TRI_REDUCE_WHEEL)
  # The GPU's runtime brings the system's libstdc++, which must not meet the wheel's.
  target_link_options(tri-reduce-launch PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()

set_target_properties(tri-reduce-launch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TRI_REDUCE_WORKER_DIR})
