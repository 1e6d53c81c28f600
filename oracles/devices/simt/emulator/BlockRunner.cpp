#include "oracles/devices/simt/emulator/BlockRunner.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce::simt {
namespace {

/// A loop counts as waiting for others after this many polls that change
/// nothing, or after far more that do.
constexpr unsigned maxIdlePolls = 8, maxPolls = 4096;

/// The lowering has loops that the kernel lacks, as for atomics. Each block may
/// take this many steps of loops beyond the request's limit.
constexpr int64_t loopStepsOfLowering = 20000;

StringRef nounOf(const SharedAccess &access) {
  return access.kind == AccessKind::Read    ? "read"
         : access.kind == AccessKind::Write ? "write"
                                            : "atomic";
}

} // namespace

BlockRunner::BlockRunner(const Request &request, const Code &code,
                         GlobalMemory &global, Observations &observations,
                         const std::atomic<bool> &isAbandoned)
    : block(request, code, global, observations), isAbandoned(isAbandoned),
      everyThread(request.machine.warps, request.machine.warpSize),
      slotsOfBody(code.slots), scratch(block.threads) {
  for (const Step &step : ArrayRef(code.steps).drop_front(code.bodyStart))
    for (uint32_t result :
         ArrayRef(code.operands).slice(step.firstOperand, step.results))
      slotsOfBody.set(result / 2, result / 2 + 1 + result % 2);
  for (const Step &step : ArrayRef(code.steps).take_front(code.bodyStart)) {
    uint32_t result = code.operands[step.firstOperand];
    if (step.kind == Step::Kind::Lanewise)
      compute(step, everyThread);
    else if (step.kind == Step::Kind::Act)
      act(step, everyThread);
    else if (result % 2 != 0)
      std::fill_n(reinterpret_cast<uint64_t *>(block.lanesOf(result)),
                  block.threads, step.number);
    else
      std::fill_n(block.lanesOf(result), block.threads, step.number);
  }
}

void BlockRunner::start(int64_t number) {
  const std::vector<int64_t> &grid = block.request.grid;
  block.id = {number % grid[0], number / grid[0] % grid[1],
              number / grid[0] / grid[1]};
  // What a thread reads from an inactive lane, and when a loop counts as
  // endless, must not depend on the blocks that this host thread has run.
  for (unsigned slot : slotsOfBody.set_bits())
    std::fill_n(block.lanesOf(2 * slot), block.threads, 0);
  if (!block.code.dependsOnBlockOrder)
    block.observations.loopSteps = 0;
  llvm::fill(block.local, 0);
  block.ordering.reset();
  block.shared.reset();
  block.modes = {};
  block.observations.loopSteps -= loopStepsOfLowering;
  block.polls = block.idlePolls = 0;
  strands = {{block.code.bodyStart, everyThread}};
}

void BlockRunner::compute(const Step &step, const ThreadSet &active) {
  const uint32_t *operands = &block.code.operands[step.firstOperand];
  size_t begin = active.begin(), count = active.end() - begin;
  auto lanesOf = [&](size_t index) {
    uint32_t operand = operands[std::min<size_t>(index, step.inputs)];
    return block.lanesOf(operand) + (begin << (operand % 2));
  };
  uint32_t *result = lanesOf(0);
  step.function(active.isDense() ? static_cast<void *>(result) : scratch.data(),
                lanesOf(1), lanesOf(2), lanesOf(3), count);
  if (active.isDense())
    return;
  auto merge = [&]<typename T>(T *target) {
    const auto *source = reinterpret_cast<const T *>(scratch.data());
    active.forEachThread([&](unsigned thread) {
      target[thread - begin] = source[thread - begin];
    });
  };
  if (operands[0] % 2 != 0)
    merge(reinterpret_cast<uint64_t *>(result));
  else
    merge(result);
}

std::pair<uint32_t, Issue::Wait> BlockRunner::act(const Step &step,
                                                  const ThreadSet &active) {
  auto actFor = [&](const ThreadSet &threads) {
    Issue issue(block, step, threads);
    if (!threads.empty())
      block.code.actions[step.number](issue);
    return std::pair(issue.suspendedWarps, issue.waitsFor);
  };
  if (!step.isGuarded)
    return actFor(active);
  return actFor(active.where(block.lanesOf(
      block.code
          .operands[step.firstOperand + step.results + step.inputs - 1])));
}

void BlockRunner::park(const Strand &strand) {
  if (strand.threads.empty())
    return;
  auto next = std::ranges::lower_bound(strands, strand.pc, {}, &Strand::pc);
  if (next == strands.end() || next->pc != strand.pc) {
    strands.insert(next, strand);
    return;
  }
  next->threads.add(strand.threads);
  next->waitsFor = Issue::Wait::None;
}

void BlockRunner::jumpBack(Strand &strand) {
  if (++block.observations.loopSteps > block.request.maxLoopSteps ||
      isAbandoned)
    throw Stop{Stop::hang, "an endless loop",
               Issue(block, block.code.steps[strand.pc], strand.threads)
                   .eventOf(strand.threads.first(), "its loop does not end")};
  if (block.idlePolls >= maxIdlePolls || block.polls >= maxPolls) {
    strand.isStalled = true;
    block.polls = block.idlePolls = 0;
  }
}

void BlockRunner::advance(Strand strand) {
  const Code &code = block.code;
  strand.waitsFor = Issue::Wait::None;
  // Other strands may wait in the middle of a basic block, where this one has
  // to wait too, and so meets them.
  for (;;) {
    const Step &step = code.steps[strand.pc];
    ++block.observations.steps;
    size_t next = strand.pc + 1;
    switch (step.kind) {
    case Step::Kind::Fill:
      llvm_unreachable("constants are filled in before the body");
    case Step::Kind::Lanewise:
      compute(step, strand.threads);
      ++strand.pc;
      continue;
    case Step::Kind::Act: {
      auto [warps, reason] = act(step, strand.threads);
      if (warps == 0) {
        ++strand.pc;
        continue;
      }
      // Warps may be at one barrier in different rounds of it, as in AMD's
      // ping-pong schedule. Those that are free go on.
      ThreadSet waiting = strand.threads.within(warps);
      park({strand.pc, waiting, reason, block.ordering.progress});
      strand.threads.remove(waiting);
      return park({next, strand.threads});
    }
    case Step::Kind::Exit:
      return;
    case Step::Kind::Jump:
      next = step.number;
      if (next <= strand.pc)
        jumpBack(strand);
      break;
    case Step::Kind::Branch:
      ThreadSet taken =
          strand.threads.where(block.lanesOf(code.operands[step.firstOperand]));
      strand.threads.remove(taken);
      if (strand.threads.empty()) {
        strand.threads = taken;
        next = step.number;
      } else {
        park({step.number, taken});
      }
      break;
    }
    strand.pc = next;
    if (strand.isStalled || !strands.empty())
      return park(strand);
  }
}

bool BlockRunner::resume() {
  for (Strand &strand : strands)
    strand.isStalled = false;
  while (!strands.empty()) {
    // Lanes that have left a loop wait for those of their warp that poll in it.
    uint32_t stalledWarps = 0;
    auto ready = llvm::find_if(strands, [&](const Strand &strand) {
      if (strand.isStalled)
        stalledWarps |= strand.threads.warps();
      return (stalledWarps == 0 ||
              (stalledWarps & strand.threads.warps()) == 0) &&
             (strand.waitsFor == Issue::Wait::None ||
              strand.waitsSince != block.ordering.progress);
    });
    if (ready == strands.end()) {
      if (std::ranges::none_of(strands, &Strand::isStalled))
        reportDeadlock();
      return false;
    }
    Strand strand = *ready;
    strands.erase(ready);
    try {
      advance(strand);
    } catch (const SharedRace &race) {
      throw describe(race);
    }
  }
  if (block.shared.disagreement && !block.observations.disagreement)
    block.observations.disagreement = describe(*block.shared.disagreement);
  return true;
}

Stop BlockRunner::describe(const SharedRace &race) const {
  const auto &[earlier, later, address] = race;
  Site first = block.request.siteAt(earlier.site),
       second = block.request.siteAt(later.site);
  std::string message, detail;
  bool isOneStore = earlier.step == later.step && !earlier.isSuperseded;
  if (isOneStore) {
    message = "lanes of one store disagree in " + second.op;
    detail = llvm::formatv(
        "{0} write different values to byte {1} of shared memory, in {2}",
        earlier.moment.warp == later.moment.warp
            ? llvm::formatv("lanes of warp {0}", later.moment.warp).str()
            : llvm::formatv("warps {0} and {1}", earlier.moment.warp,
                            later.moment.warp)
                  .str(),
        address, second.str());
  } else {
    message = llvm::formatv(
        "no {0} between the {1} in {2} and the {3} in {4}",
        block.ordering.isInFlight(earlier.moment) ? "wait" : "barrier",
        nounOf(earlier), first.op, nounOf(later), second.op);
    detail = llvm::formatv(
        "byte {0} of shared memory, by warp {1} in {2}, and by warp {3} in {4}",
        address, earlier.moment.warp, first.str(), later.moment.warp,
        second.str());
  }
  return {isOneStore ? Stop::disagreement : Stop::race,
          message,
          {second.op, second.location, block.id,
           describeProgram(block.id) + ": " + detail}};
}

void BlockRunner::reportDeadlock() {
  // A warp at a barrier may only be waiting for one that is at an mbarrier.
  auto stuck =
      std::ranges::find(strands, Issue::Wait::MemoryBarrier, &Strand::waitsFor);
  const Strand &strand = stuck == strands.end() ? strands[0] : *stuck;
  Issue issue(block, block.code.steps[strand.pc], strand.threads);
  if (stuck == strands.end())
    issue.fault("a barrier that only some threads reach",
                strand.threads.first(),
                "the other warps have ended, or wait at another barrier");
  ThreadEvent event = issue.eventOf(strand.threads.first(),
                                    "it waits, and no other warp can go on");
  throw Stop{Stop::hang, "an mbarrier never completes in " + event.op, event};
}

} // namespace trireduce::simt
