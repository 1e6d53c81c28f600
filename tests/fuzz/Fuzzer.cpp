/// The libFuzzer target that scripts/fuzz-readers builds and runs.

#include "tests/fuzz/Readers.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef broken =
      trireduce::tryReaders({reinterpret_cast<const char *>(data), size});
  if (!broken.empty())
    llvm::report_fatal_error("broken promise: " + broken);
  return 0;
}
