file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(TriReduceOracles STATIC ${sources})
target_link_libraries(TriReduceOracles PUBLIC TriReducePipeline)
