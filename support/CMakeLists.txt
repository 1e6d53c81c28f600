file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(TriReduceSupport STATIC ${sources})

# LLVM's small static libraries: loading the shared one would double the time
# that the program takes to start.
target_link_libraries(TriReduceSupport
  PUBLIC LLVMSupport PkgConfig::RE2 Threads::Threads
  PRIVATE Boost::headers Iconv::Iconv)
target_compile_definitions(TriReduceSupport PRIVATE BOOST_PROCESS_USE_STD_FS)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  find_package(Boost CONFIG REQUIRED COMPONENTS process)
  target_link_libraries(TriReduceSupport PRIVATE Boost::process)
endif()
set_source_files_properties(Version.cpp PROPERTIES
  COMPILE_DEFINITIONS TRI_REDUCE_VERSION="${PROJECT_VERSION}")
