/// What both vendors' `printf` share.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_PRINTING_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_PRINTING_H

#include "oracles/devices/simt/emulator/Issue.h"

namespace trireduce::simt {

/// Returns the text at a generic address, up to a NUL or to `limit` bytes.
std::string readString(const Issue &issue, uint64_t address, unsigned thread,
                       size_t limit = SIZE_MAX);

/// Formats as `printf` does. `next` returns the next argument, given its size
/// in bytes.
std::string formatMessage(const Issue &issue, StringRef format, unsigned thread,
                          llvm::function_ref<uint64_t(unsigned)> next);

/// Adds to what the kernel has printed, unless that is very long already.
void print(const Issue &issue, StringRef text);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_PRINTING_H
