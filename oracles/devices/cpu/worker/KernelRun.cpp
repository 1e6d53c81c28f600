#include "oracles/devices/cpu/worker/KernelRun.h"

#include "llvm/Support/CheckedArithmetic.h"

namespace trireduce::worker {

using abi::Cell;
using abi::Taint;

KernelRun *KernelRun::current = nullptr;

KernelRun::KernelRun(Exchange &exchange,
                     llvm::function_ref<void *(double)> entry)
    : request(exchange.request.header), kernel(*exchange.kernel),
      memory(exchange),
      scheduler([this, entry] { runInstances(entry); },
                [this] { return mayBeginAnother(); },
                [this] {
                  RunEvent event = eventAt(lastWaitSite, endlessRun);
                  event.detail +=
                      " waits for something that no other thread does";
                  Run::current->fault(std::move(event));
                  Run::current->stop();
                }),
      activity{.reachedBlocks = std::vector<int>(kernel.blocks),
               .hasFreeOrder = kernel.reorders},
      polled(kernel.accesses.size()),
      total(llvm::checkedMul(request.grid[0] * request.grid[1], request.grid[2])
                .value_or(INT64_MAX)) {}

std::array<int64_t, 3> KernelRun::idAt(int64_t position) const {
  const std::vector<int64_t> &grid = request.grid;
  return {position % grid[0], position / grid[0] % grid[1],
          position / grid[0] / grid[1]};
}

bool KernelRun::mayBeginAnother() const {
  // No GPU holds more instances at once. In reverse order, a kernel in which
  // each waits for the one before needs them all, and that run is not worth it.
  size_t most = Run::current->variation == Variation::Reversed ? 256 : 16384;
  return begun < total && frames.size() < most;
}

void KernelRun::runInstances(llvm::function_ref<void *(double)> entry) {
  if (begun == total)
    return;
  // Pages that a run never touches cost nothing.
  Cell *frame = frames
                    .emplace_back(static_cast<Cell *>(llvm::safe_calloc(
                                      kernel.cells + 1, sizeof(Cell))),
                                  free)
                    .get();
  for (auto [index, bits] : llvm::enumerate(request.argumentCells))
    frame[index].bits = bits;
  Instance &instance = instances.emplace_back();
  while (begun < total) {
    int64_t position =
        Run::current->variation == Variation::None ? begun : total - 1 - begun;
    instance = {idAt(position), {position}};
    scheduler.instance = &instance;
    void *code =
        entry(static_cast<double>(begun++) / static_cast<double>(total));
    reinterpret_cast<void (*)(Cell *)>(code)(frame);
    scheduler.wake();
  }
}

RunEvent KernelRun::eventAt(uint32_t site, StringRef kind) const {
  const std::array<int64_t, 3> &id = instance().id;
  RunEvent event{
      .kind = kind.str(),
      .detail = llvm::formatv("program ({0}, {1}, {2})", id[0], id[1], id[2]),
      .program = {id.begin(), id.end()}};
  if (site < kernel.sites.size()) {
    event.op = kernel.sites[site].op;
    event.location = kernel.sites[site].location;
  }
  return event;
}

std::string KernelRun::describe(uint32_t site) const {
  const compiler::Site &about = kernel.sites[site];
  return about.op + (about.location.empty() ? "" : " at " + about.location);
}

void KernelRun::use(uint32_t shadow) {
  if (shadow == 0 || std::exchange(lastUsed, shadow) == shadow)
    return;
  Run &run = *Run::current;
  uint32_t origin = abi::originOf(shadow);
  switch (abi::taintOf(shadow)) {
  case Taint::Overflow:
    return;
  case Taint::MaskedLane:
    return run.noteUndefined(abi::maskedLane, [&] {
      return eventAt(origin, "a lane that is off has no value");
    });
  case Taint::Race:
    activity.hasFreeOrder = true;
    return run.noteUndefined(racingLoads[origin].first,
                             [&] { return racingLoads[origin].second; });
  case Taint::Poison:
    return run.noteUndefined(
        "poison", [&] { return eventAt(origin, "a poison value arises"); });
  case Taint::Faulted:
    break;
  case Taint::OutOfBounds:
    run.fault(eventAt(origin, "out-of-bounds index"));
    break;
  default:
    run.fault(eventAt(origin, "read of uninitialized shared memory"));
  }
  run.stop();
}

} // namespace trireduce::worker
