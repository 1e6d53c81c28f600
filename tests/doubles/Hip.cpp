/// Stands in for libamdhip64, since no AMD GPU is at hand. It reads the real
/// code object, and packs a launch's arguments by that object's own layout, but
/// runs nothing: it writes what it would pass to the file $FAKE_HIP_LOG, and
/// inverts the first byte of each buffer. $FAKE_HIP_FAULT injects a fault.

#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/JSON.h"

#include <hip/hip_runtime_api.h>

#include <map>
#include <unistd.h>

using llvm::StringRef;

namespace {

llvm::msgpack::Document metadata;
std::map<char *, std::vector<char>> allocations;

bool injects(StringRef fault) {
  const char *wanted = std::getenv("FAKE_HIP_FAULT");
  return wanted && fault == wanted;
}

llvm::msgpack::MapDocNode &kernel() {
  return metadata.getRoot().getMap()["amdhsa.kernels"].getArray()[0].getMap();
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are HIP's.

const char *hipGetErrorName(hipError_t hip_error) {
  return hip_error == hipErrorInvalidImage     ? "hipErrorInvalidImage"
         : hip_error == hipErrorIllegalAddress ? "hipErrorIllegalAddress"
         : hip_error == hipErrorInvalidConfiguration
             ? "hipErrorInvalidConfiguration"
             : "hipErrorUnknown";
}

hipError_t hipGetDeviceCount(int *count) {
  *count = 1;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int /*deviceId*/) {
  std::ranges::copy(StringRef("Test double"), prop->name);
  std::ranges::copy(StringRef("gfx942:sramecc+:xnack-"), prop->gcnArchName);
  prop->sharedMemPerBlock = injects("small") ? 16 : 65536;
  prop->maxThreadsPerBlock = 1024;
  return hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t * /*module*/, const void *image) {
  const auto *header = static_cast<const llvm::ELF::Elf64_Ehdr *>(image);
  if (injects("load") || !header->checkMagic() ||
      header->e_machine != llvm::ELF::EM_AMDGPU ||
      (header->e_flags & llvm::ELF::EF_AMDGPU_MACH) !=
          llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX942)
    return hipErrorInvalidImage;
  StringRef bytes(static_cast<const char *>(image),
                  header->e_shoff +
                      size_t{header->e_shnum} * header->e_shentsize);
  auto file = llvm::cantFail(llvm::object::ELF64LEFile::create(bytes));
  llvm::Error error = llvm::Error::success();
  for (const auto &section : llvm::cantFail(file.sections()))
    if (section.sh_type == llvm::ELF::SHT_NOTE)
      for (auto note : file.notes(section, error))
        if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA)
          metadata.readFromBlob(note.getDescAsStringRef(section.sh_addralign),
                                /*Multi=*/false);
  llvm::cantFail(std::move(error));
  return metadata.getRoot().isMap() ? hipSuccess : hipErrorInvalidImage;
}

hipError_t hipModuleGetFunction(hipFunction_t * /*function*/,
                                hipModule_t /*module*/, const char *kname) {
  return kernel()[".name"].getString() == kname ? hipSuccess : hipErrorNotFound;
}

hipError_t hipMalloc(void **ptr, size_t size) {
  std::vector<char> memory(size);
  *ptr = memory.data();
  allocations.emplace(static_cast<char *>(*ptr), std::move(memory));
  return hipSuccess;
}

hipError_t hipMemcpy(void *dst, const void *src, size_t sizeBytes,
                     hipMemcpyKind kind) {
  auto found = allocations.find(static_cast<char *>(
      kind == hipMemcpyHostToDevice ? dst : const_cast<void *>(src)));
  if (found == allocations.end() || sizeBytes > found->second.size())
    return hipErrorInvalidValue;
  std::memcpy(dst, src, sizeBytes);
  return hipSuccess;
}

hipError_t hipPointerGetAttribute(void * /*data*/,
                                  hipPointer_attribute /*attribute*/,
                                  hipDeviceptr_t ptr) {
  return allocations.contains(static_cast<char *>(ptr)) ? hipSuccess
                                                        : hipErrorInvalidValue;
}

hipError_t hipModuleLaunchKernel(hipFunction_t /*f*/, unsigned gridDimX,
                                 unsigned gridDimY, unsigned gridDimZ,
                                 unsigned blockDimX, unsigned /*blockDimY*/,
                                 unsigned /*blockDimZ*/,
                                 unsigned /*sharedMemBytes*/,
                                 hipStream_t /*stream*/, void **kernelParams,
                                 void ** /*extra*/) {
  if (injects("launch") ||
      blockDimX != kernel()[".max_flat_workgroup_size"].getUInt())
    return hipErrorInvalidConfiguration;
  llvm::json::Array passed;
  for (llvm::msgpack::DocNode &node : kernel()[".args"].getArray()) {
    StringRef kind = node.getMap()[".value_kind"].getString();
    if (kind.starts_with("hidden_"))
      continue;
    int64_t value = 0;
    std::memcpy(&value, *kernelParams++, node.getMap()[".size"].getUInt());
    auto buffer = allocations.find(std::bit_cast<char *>(value));
    if (kind != "global_buffer" || buffer == allocations.end()) {
      passed.push_back(value);
      continue;
    }
    passed.push_back(std::to_string(buffer->second.size()) + " bytes");
    buffer->second[0] = static_cast<char>(~buffer->second[0]);
  }
  std::error_code error;
  llvm::raw_fd_ostream(std::getenv("FAKE_HIP_LOG"), error) << llvm::json::Value(
      llvm::json::Object{{"grid", {gridDimX, gridDimY, gridDimZ}},
                         {"args", std::move(passed)}});
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() {
  if (injects("hang"))
    pause();
  if (injects("queue")) {
    llvm::errs()
        << ":0:rocdevice.cpp :1: 5 us: Callback: Queue 0x1 aborting with error "
           ": HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION: far. code: 0x29\n";
    std::abort();
  }
  return injects("fault") ? hipErrorIllegalAddress : hipSuccess;
}

// NOLINTEND(readability-identifier-naming)
