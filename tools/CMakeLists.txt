file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tri-reduce ${sources})
target_link_libraries(tri-reduce PRIVATE TriReduceReducer CLI11::CLI11)
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS TRI_REDUCE_VERSION="${PROJECT_VERSION}")
