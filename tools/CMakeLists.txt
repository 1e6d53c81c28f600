file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tri-reduce ${sources})
target_link_libraries(tri-reduce PRIVATE TriReduceCorpus CLI11::CLI11)
