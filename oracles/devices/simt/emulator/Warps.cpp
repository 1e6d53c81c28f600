#include "oracles/devices/simt/emulator/Warps.h"

namespace trireduce::simt {
namespace {

template <typename T>
void gatherLanes(Issue &issue) {
  const T *values = issue.inputLanes<T>(0);
  const uint32_t *sources = issue.inputLanes(1);
  const T *fallbacks = issue.step.inputs > 2 ? issue.inputLanes<T>(2) : nullptr;
  T *results = issue.resultLanes<T>(0);
  unsigned size = issue.block.warpSize;
  issue.active.forEachWarp([&](unsigned warp) {
    unsigned first = warp * size;
    uint64_t active = issue.active.lanesOf(warp);
    issue.active.forEachThreadOf(warp, [&](unsigned thread) {
      uint32_t source = sources[thread];
      results[thread] = fallbacks && (source >= size || !(active >> source & 1))
                            ? fallbacks[thread]
                            : values[first + (source & (size - 1))];
    });
  });
}

} // namespace

Reg readLanes(Emitter &emitter, Reg value, Reg source,
              std::optional<Reg> fallback) {
  Regs inputs = {value, resize(emitter, source, i32)};
  if (fallback)
    inputs.push_back(resize(emitter, *fallback, value.type));
  return emitter.derive({value.type}, inputs,
                        value.type.isWide() ? gatherLanes<uint64_t>
                                            : gatherLanes<uint32_t>)[0];
}

Reg ballot(Emitter &emitter, Reg predicate) {
  return emitter.derive({i64}, predicate, [](Issue &issue) {
    ThreadSet chosen = issue.active.where(issue.inputLanes(0));
    issue.active.forEachWarp([&](unsigned warp) {
      issue.active.forEachThreadOf(warp, [&](unsigned thread) {
        issue.resultLanes<uint64_t>(0)[thread] = chosen.lanesOf(warp);
      });
    });
  })[0];
}

Reg firstActiveLane(Emitter &emitter) {
  return emitter.derive({i32}, {}, [](Issue &issue) {
    issue.active.forEachWarp([&](unsigned warp) {
      issue.active.forEachThreadOf(warp, [&](unsigned thread) {
        issue.resultLanes(0)[thread] =
            std::countr_zero(issue.active.lanesOf(warp));
      });
    });
  })[0];
}

void requireWholeWarps(Emitter &emitter, StringRef what) {
  emitter.act({}, {}, [what](Issue &issue) { issue.requireWholeWarps(what); });
}

} // namespace trireduce::simt
