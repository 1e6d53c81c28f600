#include "pipeline/probe/BreakpointPlan.h"

#include "llvm/Support/xxhash.h"

namespace trireduce {

Expected<BreakpointPlan> BreakpointPlan::create(const LineTable &table,
                                                StringRef pass,
                                                ArrayRef<uint32_t> statements) {
  return write(pass, table.errorEntries(), statements);
}

Expected<BreakpointPlan>
BreakpointPlan::forCoverage(ArrayRef<uint32_t> statements) {
  return write(/*pass=*/"", /*errorEntries=*/{}, statements);
}

Expected<BreakpointPlan> BreakpointPlan::write(StringRef pass,
                                               ArrayRef<uint32_t> errorEntries,
                                               ArrayRef<uint32_t> statements) {
  // Protocol.h describes this format.
  std::vector<uint32_t> words = {static_cast<uint32_t>(errorEntries.size())};
  llvm::append_range(words, errorEntries);
  llvm::append_range(words, statements);
  StringRef bytes(reinterpret_cast<const char *>(words.data()),
                  words.size() * sizeof(uint32_t));
  auto file = MemoryFile::create();
  if (Error error = file ? file->assign(bytes) : file.takeError())
    return error;
  // The id is never 0, and is a number that JSON holds exactly.
  Breakpoints breakpoints{pass.str(), file->path(),
                          (llvm::xxh3_64bits(bytes) >> 12) | 1};
  return BreakpointPlan(std::move(*file), std::move(breakpoints));
}

} // namespace trireduce
