/// The functions that a compiled kernel calls, and the loop over its runs.

#include "oracles/devices/DeviceLibrary.h"
#include "oracles/devices/ThreadEvent.h"
#include "oracles/devices/cpu/worker/KernelRun.h"
#include "pipeline/Numbers.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace trireduce::worker {
namespace {

using abi::Cell;
using llvm::formatv;

KernelRun &run() { return *KernelRun::current; }

void trap(int64_t site, abi::Trap kind) {
  constexpr std::array<StringRef, 4> names = {
      "division by zero", "failed assertion", "false assumption",
      "unsupported"};
  if (kind >= abi::Trap::FalseAlignment) {
    const char *name = kind == abi::Trap::FalseAlignment ? abi::falseAlignment
                                                         : abi::valueWithoutBin;
    return Run::current->noteUndefined(
        name, [&] { return run().eventAt(site, name); });
  }
  // Real kernels divide in lanes that are masked off, which harms no GPU. The
  // quotient is poison.
  if (kind == abi::Trap::DivisionByZero && !run().request.lentPath.empty())
    return;
  Run::current->fault([&] {
    RunEvent event = run().eventAt(site, names[static_cast<size_t>(kind)]);
    if (const std::string &text = run().kernel.sites[site].text; !text.empty())
      event.detail += ": " + text;
    return event;
  }());
  Run::current->stop();
}

/// Tensor cores cut an operand to ten bits, where they use tf32 at all.
float tf32(float value) {
  return Run::current->isVaried()
             ? std::bit_cast<float>(std::bit_cast<uint32_t>(value) & ~0x1FFFU)
             : value;
}

/// `format` is a place in `floatFormats`, or minus an integer's width.
std::string formatElement(int64_t format, abi::Radix radix, uint64_t pattern) {
  auto bits =
      format < 0 ? static_cast<unsigned>(-format) : floatFormats[format].bits();
  pattern &= llvm::maxUIntN(bits);
  if (radix == abi::Radix::Hexadecimal)
    return "0x" + llvm::utohexstr(pattern, /*LowerCase=*/true, bits / 4);
  if (format >= 0)
    return formatv("{0:F6}", floatFormats[format].decode(pattern));
  return radix == abi::Radix::Signed ? std::to_string(asInteger(pattern, bits))
                                     : std::to_string(pattern);
}

void recordProbe(int64_t site, int64_t index, const Cell &cell) {
  ProbeRecord record{.index =
                         static_cast<uint32_t>(std::max<int64_t>(index, 0)),
                     .bits = cell.bits};
  StringRef prefix = StringRef(run().kernel.sites[site].text).trim('"');
  if (!prefix.consume_front(ProbeRecord::printPrefix) ||
      prefix.getAsInteger(10, record.site))
    return;
  uint32_t &started = run().probesStarted[record.site];
  started += record.index == 0;
  record.occurrence = started - 1;
  if (abi::taintOf(cell.shadow) <= abi::Taint::Overflow)
    Run::current->print(
        {reinterpret_cast<const char *>(&record), sizeof record});
}

void print(int64_t site, int64_t index, int64_t format, abi::Radix radix,
           const Cell *cell) {
  const std::array<int64_t, 3> &id = run().instance().id;
  if (const std::vector<int64_t> &probed = run().request.probedProgram;
      !probed.empty()) {
    if (cell && llvm::equal(id, probed))
      recordProbe(site, index, *cell);
    return;
  }
  Run::current->print(
      formatv("pid ({0}, {1}, {2}){3}{4}{5}\n", id[0], id[1], id[2],
              index < 0 ? "" : " idx (" + std::to_string(index) + ")",
              run().kernel.sites[site].text,
              cell ? formatElement(format, radix, cell->bits) : "")
          .str());
}

} // namespace

Symbols kernelSymbols() {
  auto address = [](auto function) {
    return reinterpret_cast<void *>(+function);
  };
  return {
      {"triAccess", address(accessTile)},
      {"triAddressOf", address([](uint64_t pointer) {
         return run().memory.integerOf(pointer);
       })},
      {"triPointerTo",
       address([](uint64_t number) { return run().memory.pointerTo(number); })},
      {"triDot", address(multiplyTiles)},
      {"triFork", address([](void (*task)(Cell *), Cell *frame) {
         run().scheduler.fork([=] { task(frame); });
       })},
      {"triJoin", address([] { run().scheduler.join(); })},
      {"triWait", address([] { run().scheduler.wait(); })},
      {"triWake", address([] { run().scheduler.wake(); })},
      {"triReach",
       address([](int64_t block) { run().activity.reachedBlocks[block] = 1; })},
      {"triUse",
       address([](int64_t /*site*/, uint32_t shadow) { run().use(shadow); })},
      {"triTrap", address(trap)},
      {"triTick", address(Run::tick)},
      {"triProgramId", address([](int64_t axis) {
         return static_cast<int32_t>(run().instance().id[axis]);
       })},
      {"triPrograms", address([](int64_t axis) {
         return static_cast<int32_t>(run().request.grid[axis]);
       })},
      {"triIsVaried",
       address([]() -> int64_t { return Run::current->isVaried(); })},
      {"triDecode", address(decodeFloat)},
      {"triEncode", address(encodeFloat)},
      {"triTf32", address(tf32)},
      {compiler::deviceFunctionSymbol, address(compiler::callDeviceFunction)},
      {"triPrint", address(print)}};
}

void runKernel(llvm::function_ref<void *(double)> entry, Exchange &exchange) {
  std::optional<KernelRun> state;
  auto collect = [&] {
    if (Run::current->isFirst)
      exchange.reply.header.activity = std::move(state->activity);
    state->memory.collect([&](Ordering::Id id) -> StringRef {
      return state->kernel.accesses[state->ordering[id].index].type;
    });
  };
  Run::each(
      exchange, [&] { KernelRun::current = &state.emplace(exchange, entry); },
      [&] { state->scheduler.run(); }, collect);
}

} // namespace trireduce::worker
