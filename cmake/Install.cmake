# `bin` and `lib` keep the layout of the build folder, so the tree can be moved as a whole.
set(workers tri-reduce-runtime tri-reduce-mlir tri-reduce-cpu tri-reduce-simt tri-reduce-launch)
set_target_properties(tri-reduce ${workers} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(tri-reduce-mlir tri-reduce-cpu tri-reduce-simt PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS tri-reduce DESTINATION bin)
install(TARGETS ${workers} DESTINATION lib/tri-reduce)

# The package for other MLIR projects, which compile the worker themselves.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(TriReduceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TriReduceConfig.cmake ${PROJECT_BINARY_DIR}/TriReduceConfigVersion.cmake
  DESTINATION lib/cmake/TriReduce)
set(sources include/TriReduceMain.h TriReduceMain.cpp MlirWorker.h MlirWorker.cpp Protocol.h
  RewriteWatcher.h RewriteWatcher.cpp Serve.h)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  install(FILES pipeline/worker/${source} DESTINATION share/tri-reduce/pipeline/worker/${folder})
endforeach()

# No shell looks into a Python package.
if(NOT SKBUILD)
  set(shells bash zsh fish)
  set(places bash-completion/completions zsh/site-functions fish/vendor_completions.d)
  set(names tri-reduce _tri-reduce tri-reduce.fish)
  foreach(shell place name IN ZIP_LISTS shells places names)
    set(script ${PROJECT_BINARY_DIR}/completion.${shell})
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:tri-reduce>\" completion ${shell}
      OUTPUT_FILE \"${script}\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${script} DESTINATION share/${place} RENAME ${name})
  endforeach()
endif()
