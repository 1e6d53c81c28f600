#include "oracles/devices/simt/emulator/Allocation.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace trireduce::simt {
namespace {

bool hasTarget(const Step &step) {
  return step.kind == Step::Kind::Jump || step.kind == Step::Kind::Branch;
}

llvm::MutableArrayRef<uint32_t> operandsOf(Code &code, const Step &step) {
  return llvm::MutableArrayRef(code.operands)
      .slice(step.firstOperand, step.results + step.inputs);
}

void dropUnusedSteps(Code &code) {
  std::vector<uint32_t> uses(code.slots);
  for (const Step &step : code.steps)
    for (uint32_t input : operandsOf(code, step).drop_front(step.results))
      ++uses[input / 2];
  std::vector<bool> isDropped(code.steps.size());
  for (size_t index = code.steps.size(); index-- > 0;) {
    const Step &step = code.steps[index];
    ArrayRef<uint32_t> operands = operandsOf(code, step);
    if (!step.isPure ||
        llvm::any_of(operands.take_front(step.results),
                     [&](uint32_t result) { return uses[result / 2] > 0; }))
      continue;
    isDropped[index] = true;
    for (uint32_t input : operands.drop_front(step.results))
      --uses[input / 2];
  }
  std::vector<size_t> renumbered(code.steps.size());
  size_t kept = 0;
  for (size_t index = 0; index < code.steps.size(); ++index) {
    renumbered[index] = kept;
    if (!isDropped[index])
      code.steps[kept++] = code.steps[index];
  }
  code.steps.resize(kept);
  code.bodyStart = renumbered[code.bodyStart];
  for (Step &step : code.steps)
    if (hasTarget(step))
      step.number = renumbered[step.number];
}

struct Interval {
  uint32_t first = UINT32_MAX, last = 0;
  bool isWide = false;
};

std::vector<Interval> liveIntervals(Code &code) {
  std::vector<Interval> intervals(code.slots);
  // The body as a whole is a loop over the blocks of the grid.
  std::vector<std::pair<size_t, size_t>> loops = {
      {code.bodyStart, code.steps.size()}};
  for (auto [index, step] : llvm::enumerate(code.steps)) {
    for (uint32_t operand : operandsOf(code, step)) {
      Interval &interval = intervals[operand / 2];
      interval = {std::min<uint32_t>(interval.first, index),
                  static_cast<uint32_t>(index), operand % 2 != 0};
    }
    if (hasTarget(step) && step.number <= index)
      loops.emplace_back(step.number, index);
  }
  llvm::sort(loops);
  // What is live as a loop starts stays live until it ends. Threads that have
  // left a loop keep their lanes, since a step writes only the active ones.
  for (Interval &interval : intervals)
    for (auto loop = std::ranges::upper_bound(
             loops, std::pair<size_t, size_t>(interval.first, SIZE_MAX));
         loop != loops.end() && loop->first <= interval.last; ++loop)
      interval.last = std::max<uint32_t>(interval.last, loop->second);
  return intervals;
}

} // namespace

void allocateRegisters(Code &code) {
  dropUnusedSteps(code);
  std::vector<Interval> intervals = liveIntervals(code);
  // The registers that end at one step form a list.
  constexpr uint32_t none = UINT32_MAX;
  std::vector<uint32_t> slots(intervals.size(), none),
      firstEnding(code.steps.size() + 1, none), nextEnding(intervals.size());
  // Lanes of different widths never share a slot: a thread's wide lane would
  // overlap the narrow lanes of other threads, which may be elsewhere.
  std::array<std::vector<uint32_t>, 2> unused;
  code.slots = 0;
  for (auto [index, step] : llvm::enumerate(code.steps)) {
    for (uint32_t &operand : operandsOf(code, step)) {
      uint32_t id = operand / 2;
      const Interval &interval = intervals[id];
      if (std::vector<uint32_t> &pool = unused[interval.isWide];
          slots[id] == none) {
        if (pool.empty()) {
          pool.push_back(code.slots);
          code.slots += 1 + interval.isWide;
        }
        slots[id] = pool.back();
        pool.pop_back();
        nextEnding[id] = std::exchange(firstEnding[interval.last], id);
      }
      operand = 2 * slots[id] + interval.isWide;
    }
    for (uint32_t id = firstEnding[index]; id != none; id = nextEnding[id])
      unused[intervals[id].isWide].push_back(slots[id]);
  }
}

} // namespace trireduce::simt
