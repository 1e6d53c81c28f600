/// The probe's half in the compiler's process: breakpoints in a library that
/// was built without any instrumentation.

#include "pipeline/worker/Breakpoints.h"

#include "pipeline/worker/Protocol.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <span>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

using trireduce::runtime::Hit;

namespace {

#if defined(__x86_64__)
constexpr bool hasBreakpoints = true;
#else
constexpr bool hasBreakpoints = false;
#endif

constexpr uint8_t trapInstruction = 0xCC;

/// A whole file, mapped for reading. It is empty if that failed.
class MappedFile {
public:
  explicit MappedFile(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0 && fstat(file, &status) == 0)
      start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
  }
  MappedFile(const MappedFile &) = delete;
  MappedFile &operator=(const MappedFile &) = delete;
  ~MappedFile() {
    if (*this)
      munmap(start, status.st_size);
  }

  explicit operator bool() const { return start != MAP_FAILED; }
  size_t size() const { return status.st_size; }

  template <typename Item>
  std::span<const Item> array(size_t offset, size_t bytes) const {
    return {reinterpret_cast<const Item *>(static_cast<char *>(start) + offset),
            bytes / sizeof(Item)};
  }

private:
  struct stat status = {};
  void *start = MAP_FAILED;
};

struct Breakpoint {
  uint32_t offset;
  uint8_t original;
  Hit::Kind kind;
};

const link_map *library = nullptr;

/// These are sorted, and come from the plan with the id `planId`.
std::span<Breakpoint> breakpoints;
uint64_t planId = 0;
bool reportsHits = false;

/// A breakpoint that comes back after each hit.
struct CaughtFunction {
  uint8_t *code = nullptr;
  uint8_t original = 0;
  Hit::Kind kind = Hit::Silent;
};

/// The first is that of `triReduceCatchCalls`, and the others trace origins.
std::array<CaughtFunction, 4> caughtFunctions;
/// The first argument of each call to the first of them.
std::array<void *, 256> caughtArguments;
size_t caughtCount = 0;
/// The function whose first instruction is being stepped over.
const CaughtFunction *stepped = nullptr;

uint8_t *codeAt(uintptr_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<uint8_t *>(library->l_addr + offset);
}

/// The library is mapped privately, so no change reaches its file.
bool makeWritable(uint8_t *first, const uint8_t *last) {
  first -= reinterpret_cast<uintptr_t>(first) % getpagesize();
  return mprotect(first, last + 1 - first,
                  PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

bool catchCalls(CaughtFunction &slot, void *function, Hit::Kind kind) {
  auto *code = static_cast<uint8_t *>(function);
  if (!hasBreakpoints || !code || !makeWritable(code, code))
    return false;
  if (slot.code != code)
    slot = {code, *code, kind};
  *code = trapInstruction;
  return true;
}

bool loadPlan(const char *path) {
  for (const Breakpoint &breakpoint : breakpoints)
    *codeAt(breakpoint.offset) = breakpoint.original;
  std::free(breakpoints.data());
  breakpoints = {};
  planId = 0;
  MappedFile file(path);
  if (!file)
    return false;
  std::span<const uint32_t> words = file.array<uint32_t>(0, file.size()),
                            offsets = words.subspan(1);
  if (offsets.empty() || !makeWritable(codeAt(std::ranges::min(offsets)),
                                       codeAt(std::ranges::max(offsets))))
    return false;
  auto *list = static_cast<Breakpoint *>(
      std::calloc(offsets.size(), sizeof(Breakpoint)));
  if (!list)
    return false;
  for (size_t i = 0; i < offsets.size(); ++i)
    list[i] = {offsets[i], *codeAt(offsets[i]),
               i < words[0] ? Hit::Diagnostic : Hit::Line};
  breakpoints = {list, offsets.size()};
  std::ranges::sort(breakpoints, {}, &Breakpoint::offset);
  return true;
}

} // namespace

Hit trireduce::runtime::takeBreakpoint([[maybe_unused]] ucontext_t &context) {
#if defined(__x86_64__)
  constexpr greg_t singleStep = 0x100;
  auto &registers = context.uc_mcontext.gregs;
  if (!library)
    return {};
  if (stepped) {
    registers[REG_EFL] &= ~singleStep;
    *std::exchange(stepped, nullptr)->code = trapInstruction;
    return {Hit::Silent};
  }
  uintptr_t offset = registers[REG_RIP] - 1 - library->l_addr;
  for (const CaughtFunction &caught : caughtFunctions) {
    if (caught.code != codeAt(offset))
      continue;
    if (caught.kind == Hit::Silent && caughtCount < caughtArguments.size())
      caughtArguments[caughtCount++] =
          reinterpret_cast<void *>(registers[REG_RDI]); // NOLINT(*-int-to-ptr)
    // The breakpoint comes back once the real instruction has run.
    *caught.code = caught.original;
    stepped = &caught;
    registers[REG_EFL] |= singleStep;
    --registers[REG_RIP];
    // The op follows the list that takes it, or the place for the diagnostic.
    return {.kind = caught.kind,
            .op = static_cast<uintptr_t>(registers[REG_RSI])};
  }
  auto found =
      std::ranges::lower_bound(breakpoints, offset, {}, &Breakpoint::offset);
  if (found != breakpoints.end() && found->offset == offset &&
      found->original != trapInstruction) {
    *codeAt(offset) = found->original;
    --registers[REG_RIP];
    return {reportsHits ? found->kind : Hit::Silent, found->offset};
  }
#endif
  return {};
}

int triReduceOpenProbe(const char *path) {
  void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  return handle &&
         dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&library)) == 0;
}

void *triReduceFindSymbol(const char *name) {
  if (!library)
    return nullptr;
  MappedFile file(library->l_name);
  if (!file)
    return nullptr;
  const Elf64_Ehdr &header = file.array<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr))[0];
  std::span<const Elf64_Shdr> sections = file.array<Elf64_Shdr>(
      header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  for (const Elf64_Shdr &section : sections) {
    if (section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM)
      continue;
    const Elf64_Shdr &strings = sections[section.sh_link];
    std::span<const char> names =
        file.array<char>(strings.sh_offset, strings.sh_size);
    for (const Elf64_Sym &symbol :
         file.array<Elf64_Sym>(section.sh_offset, section.sh_size))
      if (symbol.st_shndx != SHN_UNDEF &&
          std::strcmp(&names[symbol.st_name], name) == 0)
        return codeAt(symbol.st_value);
  }
  return nullptr;
}

int triReduceArmBreakpoints(const char *path, uint64_t id) {
  if (!hasBreakpoints || !library || (id != planId && !loadPlan(path)))
    return 0;
  planId = id;
  for (const Breakpoint &breakpoint : breakpoints)
    *codeAt(breakpoint.offset) = trapInstruction;
  reportsHits = true;
  return 1;
}

void triReduceMuteBreakpoints() { reportsHits = false; }

int triReduceCatchCalls(void *function) {
  caughtCount = 0;
  return catchCalls(caughtFunctions[0], function, Hit::Silent);
}

void *triReduceTakeCaughtCall() {
  if (CaughtFunction caught = std::exchange(caughtFunctions[0], {});
      caught.code)
    *caught.code = caught.original;
  return caughtCount > 0 ? caughtArguments[--caughtCount] : nullptr;
}

int triReduceTraceOrigins(void *insert, void *emitError, void *emitOpError) {
  return catchCalls(caughtFunctions[1], insert, Hit::Insertion) &&
         catchCalls(caughtFunctions[2], emitError, Hit::OpError) &&
         catchCalls(caughtFunctions[3], emitOpError, Hit::OpError);
}
