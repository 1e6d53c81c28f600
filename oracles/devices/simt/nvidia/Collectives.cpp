/// Intrinsics in which the lanes of a warp exchange values. The first operand,
/// or for `redux` the last, is the mask of the lanes that take part.

#include "oracles/devices/simt/emulator/Warps.h"
#include "oracles/devices/simt/nvidia/Rows.h"

namespace trireduce::simt::ptx {

void synchronizeWarp(Emitter &emitter, Reg members) {
  emitter.act({}, members, [](Issue &issue) {
    if (issue.active.isDense())
      return;
    issue.active.forEachThread([&](unsigned thread) {
      if (uint64_t absent =
              issue.input(0, thread) & ~issue.active.lanesOf(thread / 32))
        issue.fault("a warp instruction that only some threads reach", thread,
                    "lane " + Twine(std::countr_zero(absent)) +
                        " does not reach it");
    });
  });
}

Regs shuffle(const Call &call) {
  using Op = IntegerOp;
  Emitter &emitter = call.emitter;
  synchronizeWarp(emitter, call[0]);
  auto apply = [&](Op op, Reg a, auto b) {
    return integerOp(emitter, op, a, b);
  };
  StringRef mode = call.name[1];
  // The last operand has the bits that name a lane's segment, and a bound.
  Reg lane = emitter.laneId(), step = apply(Op::And, call[2], 31),
      segmentMask = apply(Op::And, apply(Op::LShr, call[3], 8), 31),
      innerMask = apply(Op::Xor, segmentMask, 31),
      start = apply(Op::And, lane, segmentMask),
      bound = apply(Op::Or, start, apply(Op::And, call[3], innerMask));
  Reg source = mode == "up"     ? apply(Op::Sub, lane, step)
               : mode == "down" ? apply(Op::Add, lane, step)
               : mode == "bfly"
                   ? apply(Op::Xor, lane, step)
                   : apply(Op::Or, start, apply(Op::And, step, innerMask));
  Reg isInRange =
      compareIntegers(emitter, Equal | (mode == "up" ? Greater : Less),
                      /*isSigned=*/true, source, bound);
  return {readLanes(emitter, call[1], emitter.select(isInRange, source, lane))};
}

Regs vote(const Call &call) {
  Emitter &emitter = call.emitter;
  synchronizeWarp(emitter, call[0]);
  Reg votes =
      integerOp(emitter, IntegerOp::And,
                resize(emitter, ballot(emitter, call[1]), i32), call[0]);
  if (call.name[1] == "ballot")
    return {votes};
  bool isAll = call.name[1] == "all";
  return {compareIntegers(emitter, isAll ? Equal : Greater, /*isSigned=*/false,
                          votes, isAll ? call[0] : emitter.constant(i32, 0))};
}

Regs reduceInWarp(const Call &call) {
  synchronizeWarp(call.emitter, call[1]);
  AtomicOp op =
      atomicOpNamed(call.name[1].ltrim('u'), !call.name[1].starts_with("u"));
  return call.emitter.derive({i32}, {call[0], call[1]}, [op](Issue &issue) {
    issue.active.forEachWarp([&](unsigned warp) {
      const uint32_t *values = issue.inputLanes(0) + size_t{32} * warp;
      uint32_t members = 0, total = 0;
      issue.active.forEachThreadOf(warp, [&](unsigned thread) {
        // Lanes with the same mask get the same result.
        if (uint32_t own = issue.inputLanes(1)[thread];
            own != 0 && std::exchange(members, own) != own) {
          total = values[std::countr_zero(own)];
          while (own &= own - 1)
            total = combine(op, i32, total, values[std::countr_zero(own)]);
        }
        issue.resultLanes(0)[thread] = total;
      });
    });
  });
}

Regs elect(const Call &call) {
  Emitter &emitter = call.emitter;
  synchronizeWarp(emitter, call[0]);
  // The manual promises only that the same mask gives the same leader.
  Reg leader = emitter.map<uint32_t>(
      i32, [](uint32_t members) { return std::countr_zero(members); }, call[0]);
  return {leader, compareIntegers(emitter, Equal, /*isSigned=*/false, leader,
                                  emitter.laneId())};
}

} // namespace trireduce::simt::ptx
