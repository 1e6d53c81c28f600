file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(TriReduceCorpus STATIC ${sources})
target_link_libraries(TriReduceCorpus PUBLIC TriReduceReducer)
