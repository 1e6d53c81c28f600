find_package(MLIR CONFIG REQUIRED
  HINTS /usr/lib/llvm-22/lib/cmake/mlir /usr/lib/llvm-21/lib/cmake/mlir)
if(LLVM_VERSION_MAJOR LESS 21)
  message(FATAL_ERROR "tri-reduce needs MLIR 21 or later, and found "
    "${LLVM_PACKAGE_VERSION}. Point -DMLIR_DIR at a newer one.")
endif()
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(LibArchive REQUIRED)
find_package(EXPAT REQUIRED)

# Only the headers: the runtime is loaded when a kernel is launched.
find_path(HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS $ENV{ROCM_PATH}/include /opt/rocm/include REQUIRED)
add_library(HipHeaders INTERFACE)
target_include_directories(HipHeaders SYSTEM INTERFACE ${HIP_INCLUDE_DIR})
target_compile_definitions(HipHeaders INTERFACE __HIP_PLATFORM_AMD__)
