/// Runs a compiled kernel a program instance at a time, with every access of
/// global memory checked.

#include "oracles/devices/Abi.h"
#include "oracles/devices/Seeded.h"
#include "oracles/devices/cpu/worker/Run.h"

#include <bit>

namespace trireduce::worker {
namespace {

using abi::Cell;
using abi::Taint;
using llvm::formatv;

struct Buffer {
  /// The element type. It is empty if the argument is no buffer.
  std::string type;
  /// The seed from which the buffer grows. It is negative for a fixed buffer.
  int64_t seed = -1;
  std::string bytes;
  /// For each byte, the number of the last store to it that was not atomic.
  std::vector<uint32_t> writers;
  /// For each byte, one more than the site of the last load.
  std::vector<uint32_t> readers;
};

struct State {
  std::vector<Buffer> buffers;
  std::vector<int64_t> grid, reached;
  std::vector<std::string> texts;
  std::array<int64_t, 3> program = {};
  /// Stores are numbered as they begin.
  uint32_t store = 0, firstStoreOfProgram = 0;
  bool isAtomic = false;
} state;

std::string programId() {
  return formatv("program ({0}, {1}, {2})", state.program[0], state.program[1],
                 state.program[2]);
}

void noteBadAccess(StringRef kind, int64_t site, uint64_t address,
                   int64_t size) {
  uint64_t nearest =
      ((address + (1ULL << (abi::bufferBits - 1))) >> abi::bufferBits) - 1;
  if (nearest >= state.buffers.size() || state.buffers[nearest].type.empty())
    return Run::current->fault(
        kind, site,
        formatv("{0}: address {1:x} is in no argument", programId(), address));
  Run::current->fault(
      kind, site,
      formatv("{0}: {1} bytes at offset {2} of argument {3}, which has {4}",
              programId(), size,
              static_cast<int64_t>(address - abi::addressOfArgument(nearest)),
              nearest, state.buffers[nearest].bytes.size()));
}

/// Returns the buffer and the offset of an access. A bad one ends the run.
std::pair<Buffer *, size_t> locate(StringRef outside, int64_t site,
                                   uint64_t address, int64_t size) {
  uint64_t index = (address >> abi::bufferBits) - 1,
           offset = address & ((1ULL << abi::bufferBits) - 1),
           end = offset + size;
  Buffer *buffer =
      index < state.buffers.size() ? &state.buffers[index] : nullptr;
  if (buffer && buffer->seed >= 0 && end > buffer->bytes.size() &&
      end <= maxSeededBytes)
    extendSeeded(buffer->bytes, llvm::PowerOf2Ceil(std::max<uint64_t>(end, 64)),
                 buffer->type, buffer->seed);
  bool isInside = buffer && end <= buffer->bytes.size();
  if (!isInside || offset % size != 0) {
    noteBadAccess(isInside ? "misaligned access" : outside, site, address,
                  size);
    Run::current->stop();
  }
  state.reached[index] =
      std::max(state.reached[index], static_cast<int64_t>(end));
  return {buffer, offset};
}

void use(int64_t /*site*/, uint32_t shadow) {
  if (shadow == 0)
    return;
  auto taint = static_cast<Taint>(shadow >> abi::siteBits);
  uint32_t origin = shadow & ((1U << abi::siteBits) - 1);
  if (taint == Taint::MaskedLane)
    return Run::current->noteUndefined(
        abi::maskedLane, "a lane that is off has no value", origin, programId);
  if (taint == Taint::Poison)
    return Run::current->noteUndefined("poison", "a poison value arises",
                                       origin, programId);
  Run::current->fault(taint == Taint::OutOfBounds
                          ? "out-of-bounds index"
                          : "read of uninitialized shared memory",
                      origin, programId());
  Run::current->stop();
}

void load(int64_t site, uint64_t address, int64_t size, Cell *cell) {
  auto [buffer, offset] = locate("out-of-bounds load", site, address, size);
  buffer->readers.resize(buffer->bytes.size());
  buffer->readers[offset] = site + 1;
  if (offset < buffer->writers.size() && buffer->writers[offset] != 0)
    Run::current->noteUndefined(abi::inPlace, abi::inPlace, site, programId);
  *cell = {};
  std::memcpy(&cell->bits, &buffer->bytes[offset], size);
}

void store(int64_t site, uint64_t address, int64_t size, const Cell *cell) {
  auto [buffer, offset] = locate("out-of-bounds store", site, address, size);
  use(site, cell->shadow);
  buffer->writers.resize(buffer->bytes.size());
  // An atomic op's own load has its site.
  if (offset < buffer->readers.size() && buffer->readers[offset] != 0 &&
      buffer->readers[offset] != site + 1)
    Run::current->noteUndefined(abi::inPlace, abi::inPlace, site, programId);
  uint32_t writer = buffer->writers[offset];
  bool isUnordered = writer != 0 && (writer == state.store ||
                                     writer < state.firstStoreOfProgram);
  if (isUnordered &&
      std::memcmp(&buffer->bytes[offset], &cell->bits, size) != 0)
    Run::current->noteUndefined(
        "a race", "two lanes store different values to one address", site, [&] {
          return formatv("{0}: offset {1} of argument {2}", programId(), offset,
                         buffer - state.buffers.data())
              .str();
        });
  std::memcpy(&buffer->bytes[offset], &cell->bits, size);
  std::fill_n(&buffer->writers[offset], size, state.isAtomic ? 0 : state.store);
}

void beginStore(int64_t isAtomic) {
  ++state.store;
  state.isAtomic = isAtomic != 0;
}

void trap(int64_t site, abi::Trap kind) {
  constexpr std::array<StringRef, 4> names = {
      "division by zero", "failed assertion", "false assumption",
      "unsupported"};
  Run::current->fault(names[static_cast<size_t>(kind)], site,
                      programId() + (state.texts[site].empty()
                                         ? ""
                                         : ": " + state.texts[site]));
  Run::current->stop();
}

int32_t idOfProgram(int64_t axis) {
  return static_cast<int32_t>(state.program[axis]);
}
int32_t programs(int64_t axis) {
  return static_cast<int32_t>(state.grid[axis]);
}
int64_t isVaried() { return Run::current->isVaried ? 1 : 0; }

float decode(int64_t format, uint64_t pattern) {
  static std::array<std::vector<std::optional<float>>, floatFormats.size()>
      known;
  known[format].resize(1 << 16);
  std::optional<float> &value = known[format][pattern];
  if (!value)
    value = static_cast<float>(floatFormats[format].decode(pattern));
  return *value;
}

uint64_t encode(int64_t format, double number, int64_t towardZero) {
  using enum llvm::RoundingMode;
  return floatFormats[format].encode(number, towardZero ? TowardZero
                                             : Run::current->isVaried
                                                 ? TowardPositive
                                                 : NearestTiesToEven);
}

/// Tensor cores cut an operand to ten bits, where they use tf32 at all.
float tf32(float value) {
  return Run::current->isVaried
             ? std::bit_cast<float>(std::bit_cast<uint32_t>(value) & ~0x1FFFU)
             : value;
}

/// `format` is a place in `floatFormats`, or minus an integer's width.
void print(int64_t site, int64_t index, int64_t format, int64_t isSigned,
           const Cell *cell) {
  std::string line = formatv("pid ({0}, {1}, {2})", state.program[0],
                             state.program[1], state.program[2]);
  line += (index < 0 ? "" : " idx (" + std::to_string(index) + ")") +
          state.texts[site];
  auto bits = static_cast<unsigned>(-format);
  if (cell && format >= 0)
    line += formatv("{0:F6}", floatFormats[format].decode(cell->bits));
  else if (cell)
    line += isSigned ? std::to_string(asInteger(cell->bits, bits))
                     : std::to_string(cell->bits & llvm::maxUIntN(bits));
  Run::current->print(line + "\n");
}

} // namespace

Symbols kernelSymbols() {
  auto address = [](auto *function) {
    return reinterpret_cast<void *>(function);
  };
  return {{"triLoad", address(load)},
          {"triStore", address(store)},
          {"triBeginStore", address(beginStore)},
          {"triUse", address(use)},
          {"triTrap", address(trap)},
          {"triTick", address(Run::tick)},
          {"triProgramId", address(idOfProgram)},
          {"triPrograms", address(programs)},
          {"triIsVaried", address(isVaried)},
          {"triDecode", address(decode)},
          {"triEncode", address(encode)},
          {"triTf32", address(tf32)},
          {"triPrint", address(print)}};
}

void runKernel(void *entry, Exchange &exchange) {
  const CpuRequest &request = exchange.request.header;
  state = {.grid = request.grid,
           .reached = std::vector<int64_t>(request.elementTypes.size())};
  for (const compiler::Site &site : exchange.kernel.sites)
    state.texts.push_back(site.text);
  // Pages that a run never touches cost nothing.
  std::unique_ptr<Cell, decltype(&free)> frame(
      static_cast<Cell *>(
          llvm::safe_calloc(exchange.kernel.cells + 1, sizeof(Cell))),
      free);
  for (auto [index, bits] : llvm::enumerate(request.argumentCells))
    frame.get()[index].bits = bits;

  auto prepare = [&] {
    state.buffers.clear();
    for (auto [index, type] : llvm::enumerate(request.elementTypes))
      state.buffers.push_back(
          {type, request.seeds[index], exchange.request.blobs[index + 1]});
  };
  auto runGrid = [&] {
    auto along = [](int64_t step, size_t axis) {
      return Run::current->isVaried ? state.grid[axis] - 1 - step : step;
    };
    for (int64_t z = 0; z < state.grid[2]; ++z)
      for (int64_t y = 0; y < state.grid[1]; ++y)
        for (int64_t x = 0; x < state.grid[0]; ++x) {
          state.program = {along(x, 0), along(y, 1), along(z, 2)};
          state.firstStoreOfProgram = state.store + 1;
          reinterpret_cast<void (*)(Cell *)>(entry)(frame.get());
        }
  };
  Run::each(exchange, prepare, runGrid, [&] {
    for (Buffer &buffer : state.buffers)
      exchange.reply.blobs.push_back(std::move(buffer.bytes));
  });
  exchange.reply.header.reached = state.reached;
  state = {};
}

} // namespace trireduce::worker
