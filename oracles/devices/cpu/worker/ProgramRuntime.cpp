/// Runs the `main` of an upstream program. It owns all of the program's memory,
/// so it knows which bytes exist and which have been written.

#include "oracles/devices/cpu/worker/Run.h"
#include "pipeline/Numbers.h"

#include "llvm/Support/Alignment.h"

#include <cstdarg>
#include <map>

namespace trireduce::worker {
namespace {

struct Allocation {
  size_t size = 0;
  std::vector<bool> written;
  bool isFreed = false, isConstant = false;
  /// It is empty for a global. Freed memory is kept, so that no address comes
  /// again.
  std::vector<char> storage;
};

std::map<char *, Allocation> allocations;
/// What each global held before the first run.
std::map<char *, std::string> initializers;

[[noreturn]] void fail(const char *kind) {
  Run::current->fault({kind, "in the program"});
  Run::current->stop();
}

void noteUndefined(const char *kind) {
  Run::current->noteUndefined(kind,
                              [&] { return RunEvent{kind, "in the program"}; });
}

char *allocate(size_t alignment, size_t size) {
  constexpr size_t gap = 64, largest = 1 << 30;
  if (size > largest || alignment > largest)
    fail("allocation of over 1 GB");
  alignment = llvm::PowerOf2Ceil(std::max(alignment, gap));
  Allocation allocation{size, std::vector<bool>(size), false, false,
                        std::vector<char>(size + alignment + gap, '\xAB')};
  char *start = allocation.storage.data();
  start += llvm::offsetToAlignedAddr(start, llvm::Align(alignment));
  allocations[start] = std::move(allocation);
  return start;
}

void release(char *start) {
  auto found = allocations.find(start);
  if (start && (found == allocations.end() || found->second.storage.empty() ||
                std::exchange(found->second.isFreed, true)))
    fail("invalid free");
}

void addGlobal(char *start, size_t size, int64_t isConstant) {
  allocations[start] = {size, std::vector<bool>(size, true), false,
                        isConstant != 0};
  auto [initial, isFirstRun] = initializers.try_emplace(start, start, size);
  if (!isFirstRun && !isConstant)
    std::memcpy(start, initial->second.data(), size);
}

/// Returns the first of the flags that say which of these bytes have been
/// written.
std::vector<bool>::iterator locate(char *address, size_t size, bool isStore) {
  auto after = allocations.upper_bound(address);
  auto *owner = after == allocations.begin() ? nullptr : &*std::prev(after);
  size_t offset = owner ? address - owner->first : 0;
  if (!owner || offset > owner->second.size ||
      size > owner->second.size - offset ||
      (isStore && owner->second.isConstant))
    fail(isStore ? "out-of-bounds store" : "out-of-bounds load");
  if (owner->second.isFreed)
    fail("use after free");
  return owner->second.written.begin() + static_cast<ptrdiff_t>(offset);
}

void checkLoad(char *address, int64_t size, int64_t isUsed) {
  auto flags = locate(address, size, false);
  if (isUsed && std::find(flags, flags + size, false) != flags + size)
    noteUndefined("a read of uninitialized memory");
}

void checkStore(char *address, int64_t size) {
  if (size != 0)
    std::fill_n(locate(address, size, true), size, true);
}

void checkCopy(char *to, char *from, int64_t size) {
  if (size != 0)
    std::copy_n(locate(from, size, false), size, locate(to, size, true));
}

/// MLIR's copy between strided memrefs. Each is a rank and a descriptor: two
/// pointers, the offset, the sizes and the strides.
void copyMemref(int64_t size, const int64_t *source, const int64_t *target) {
  auto fieldsOf = [](const int64_t *unranked) {
    return *reinterpret_cast<int64_t *const *>(unranked + 1);
  };
  int64_t rank = source[0], count = 1;
  const int64_t *sizes = fieldsOf(source) + 3;
  for (int64_t axis = 0; axis < rank; ++axis)
    count *= sizes[axis];
  auto addressOf = [&](const int64_t *fields, int64_t position) {
    int64_t offset = fields[2];
    for (int64_t axis = rank; axis-- > 0; position /= sizes[axis])
      offset += position % sizes[axis] * fields[3 + rank + axis];
    return *reinterpret_cast<char *const *>(fields + 1) + offset * size;
  };
  for (int64_t position = 0; position < count; ++position) {
    char *to = addressOf(fieldsOf(target), position),
         *from = addressOf(fieldsOf(source), position);
    checkCopy(to, from, size);
    std::memmove(to, from, size);
  }
}

int printFormatted(const char *format, ...) {
  std::array<char, 4096> text = {};
  va_list arguments;
  va_start(arguments, format);
  int size = vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  Run::current->print(text.data());
  return size;
}

/// Always with a point, which tells the comparison that it is a float.
void printFloat(double value) { printFormatted("%#.9g", value); }

} // namespace

Symbols programSymbols() {
  auto address = [](auto function) {
    return reinterpret_cast<void *>(+function);
  };
  return {{"malloc", address([](size_t size) { return allocate(1, size); })},
          {"aligned_alloc", address(allocate)},
          {"free", address(release)},
          {"memrefCopy", address(copyMemref)},
          {"abort", address([] { fail("failed assertion"); })},
          {"triGlobal", address(addGlobal)},
          {"triCheckLoad", address(checkLoad)},
          {"triCheckStore", address(checkStore)},
          {"triCheckCopy", address(checkCopy)},
          {"triCheckDivision", address([](int64_t isBad) {
             isBad ? fail("division by zero or overflow") : void();
           })},
          {"triCheckPoison", address([](int64_t isBad) {
             isBad ? noteUndefined("poison") : void();
           })},
          {"triUnreachable", address([] { fail("unreachable code"); })},
          {"triTick", address(Run::tick)},
          {"printf", address(printFormatted)},
          {"puts", address([](const char *text) {
             return printFormatted("%s\n", text);
           })},
          {"printString",
           address([](const char *text) { Run::current->print(text); })},
          {"printI64",
           address([](long long value) { printFormatted("%lld", value); })},
          {"printU64", address([](unsigned long long value) {
             printFormatted("%llu", value);
           })},
          {"printF64", address(printFloat)},
          {"printF32", address([](float value) { printFloat(value); })},
          {"printF16", address([](uint16_t bits) {
             printFloat(floatFormat("f16")->decode(bits));
           })},
          {"printBF16", address([](uint16_t bits) {
             printFloat(floatFormat("bf16")->decode(bits));
           })},
          {"printOpen", address([] { Run::current->print("( "); })},
          {"printClose", address([] { Run::current->print(" )"); })},
          {"printComma", address([] { Run::current->print(", "); })},
          {"printNewline", address([] { Run::current->print("\n"); })}};
}

void runProgram(void *setUp, void *entry, Exchange &exchange) {
  Run::each(exchange, reinterpret_cast<void (*)()>(setUp),
            reinterpret_cast<void (*)()>(entry), [] { allocations.clear(); });
  initializers.clear();
}

} // namespace trireduce::worker
