/// Intrinsics in which the lanes of a wave exchange values. A *row* has 16
/// lanes, and a *bank* is one of a row's four quads.

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Warps.h"

namespace trireduce::simt::gcn {
namespace {

unsigned permuteQuad(unsigned lane, unsigned selectors) {
  return lane / 4 * 4 + (selectors >> lane % 4 * 2 & 3);
}

/// Returns the lane that a DPP control makes `lane` read, or `noLane`. Returns
/// nothing for a control that does not exist.
std::optional<unsigned> dppSource(unsigned control, unsigned lane) {
  unsigned row = lane / 16 * 16, inRow = lane % 16, count = control % 16;
  if (control < 0x100)
    return permuteQuad(lane, control);
  switch (control >> 4) {
  case 0x10: // row_shl
    return inRow + count < 16 ? lane + count : noLane;
  case 0x11: // row_shr
    return inRow >= count ? lane - count : noLane;
  case 0x12: // row_ror
    return row + (inRow - count) % 16;
  case 0x15: // row_share, which CDNA calls row_newbcast
    return row + count;
  case 0x16: // row_xmask
    return lane ^ count;
  default:
    break;
  }
  switch (control) {
  case 0x130: // wave_shl
    return lane + 1;
  case 0x134: // wave_rol
    return (lane + 1) % 64;
  case 0x138: // wave_shr
    return lane - 1;
  case 0x13C: // wave_ror
    return (lane - 1) % 64;
  case 0x140: // row_mirror
    return lane ^ 15;
  case 0x141: // row_half_mirror
    return lane ^ 7;
  case 0x142: // row_bcast:15
    return row - 1;
  case 0x143: // row_bcast:31
    return lane >= 32 ? 31 : noLane;
  default:
    return std::nullopt;
  }
}

/// Returns whether the machine's DPP has a control that `dppSource` knows.
bool hasDppControl(const Machine &machine, unsigned control) {
  bool shiftsByNothing =
           control == 0x100 || control == 0x110 || control == 0x120,
       crossesRows =
           control >> 4 == 0x13 || control == 0x142 || control == 0x143;
  return !shiftsByNothing &&
         (machine.isCdna() ? control >> 4 != 0x16 : !crossesRows);
}

Reg zeroLike(Emitter &emitter, Reg value) {
  return emitter.constant(value.type, 0);
}

/// The operand of the two permutes is an address, with 4 bytes for each lane.
Reg laneAt(Emitter &emitter, Reg address) {
  return integerOp(emitter, IntegerOp::And,
                   integerOp(emitter, IntegerOp::LShr, address, 2),
                   emitter.machine.warpSize - 1);
}

} // namespace

Regs updateDpp(const Call &call) {
  Emitter &emitter = call.emitter;
  uint64_t control = call.immediate(2), rows = call.immediate(3),
           banks = call.immediate(4);
  if (!dppSource(control, 0) || !hasDppControl(emitter.machine, control))
    refuse("the control " + Twine(control));
  Reg old = call[0],
      source =
          perLane(emitter, "dpp " + Twine(control),
                  [=](unsigned lane) { return *dppSource(control, lane); }),
      // With `bound_ctrl`, a lane whose source is missing gets 0.
      moved = readLanes(emitter, call[1], source,
                        call.immediate(5) != 0 ? zeroLike(emitter, old) : old);
  if (rows == 15 && banks == 15)
    return {moved};
  Reg isEnabled =
      perLane(emitter, "rows " + Twine(rows) + " banks " + Twine(banks),
              [=](unsigned lane) {
                return rows >> lane / 16 & banks >> lane / 4 % 4 & 1;
              });
  return {emitter.select(isEnabled, moved, old)};
}

Regs swizzle(const Call &call) {
  unsigned pattern = call.immediate(1);
  if (pattern >= 0xC000)
    refuse("a pattern that rotates, or that is for an FFT");
  Reg source =
      perLane(call.emitter, "swizzle " + Twine(pattern), [=](unsigned lane) {
        if (pattern >= 0x8000)
          return permuteQuad(lane, pattern);
        return lane / 32 * 32 +
               (((lane & pattern) | pattern >> 5) ^ pattern >> 10) % 32;
      });
  return {readLanes(call.emitter, call[0], source,
                    zeroLike(call.emitter, call[0]))};
}

Regs pullFromLanes(const Call &call) {
  return {readLanes(call.emitter, call[1], laneAt(call.emitter, call[0]),
                    zeroLike(call.emitter, call[1]))};
}

Regs pushToLanes(const Call &call) {
  return call.emitter.derive(
      {i32}, {laneAt(call.emitter, call[0]), call[1]}, [](Issue &issue) {
        issue.active.forEachWarp([&](unsigned warp) {
          // Of several lanes that push to one, the highest wins.
          std::array<uint32_t, 64> received = {};
          issue.active.forEachThreadOf(warp, [&](unsigned thread) {
            received[issue.input(0, thread)] = issue.input(1, thread);
          });
          issue.active.forEachThreadOf(warp, [&](unsigned thread) {
            issue.setResult(0, thread, received[thread % issue.block.warpSize]);
          });
        });
      });
}

Regs permuteRows(const Call &call) {
  Emitter &emitter = call.emitter;
  // Two operands have a nibble for each lane of a row.
  Reg source = emitter.map<uint32_t, uint64_t>(
      i32,
      [](uint32_t lane, uint64_t selectors) {
        return lane / 16 * 16 +
               static_cast<uint32_t>(selectors >> lane % 16 * 4) % 16;
      },
      emitter.laneId(), repack(emitter, {call[2], call[3]}, i64)[0]);
  if (!call.name[1].empty())
    source = integerOp(emitter, IntegerOp::Xor, source, 16);
  if (bool fetchesInactive = call.immediate(4) != 0; fetchesInactive)
    return {readLanes(emitter, call[1], source)};
  return {
      readLanes(emitter, call[1], source,
                call.immediate(5) != 0 ? zeroLike(emitter, call[0]) : call[0])};
}

Regs swapRows(const Call &call) {
  Emitter &emitter = call.emitter;
  // The odd groups of lanes of the first operand change places with the even
  // groups of the second.
  unsigned size = call.name[1] == "16" ? 16 : 32;
  Reg partner = integerOp(emitter, IntegerOp::Xor, emitter.laneId(), size),
      isOdd =
          extractBits(emitter, emitter.laneId(), std::countr_zero(size), i1);
  auto fetch = [&](Reg other, Reg own) {
    if (bool fetchesInactive = call.immediate(2) != 0; fetchesInactive)
      return readLanes(emitter, other, partner);
    return readLanes(emitter, other, partner,
                     call.immediate(3) != 0 ? zeroLike(emitter, own) : own);
  };
  return {emitter.select(isOdd, fetch(call[1], call[0]), call[0]),
          emitter.select(isOdd, call[1], fetch(call[0], call[1]))};
}

Regs readLane(const Call &call) {
  Emitter &emitter = call.emitter;
  if (!call.name[1].empty())
    return {readLanes(emitter, call[0], firstActiveLane(emitter))};
  // The index goes into a scalar register, which gets that of the first lane.
  return {
      readLanes(emitter, call[0],
                emitter.constantOf(call[1])
                    ? call[1]
                    : readLanes(emitter, call[1], firstActiveLane(emitter)))};
}

Regs countLowerLanes(const Call &call) {
  Emitter &emitter = call.emitter;
  unsigned shift = call.name[1] == "hi" ? 32 : 0;
  Reg lower = perLane(emitter, "lower " + call.name[1], [=](unsigned lane) {
    return static_cast<uint32_t>(((1ULL << lane) - 1) >> shift);
  });
  return {emitter.map<uint32_t, uint32_t, uint32_t>(
      i32,
      [](uint32_t mask, uint32_t lanes, uint32_t start) {
        return std::popcount(mask & lanes) + start;
      },
      call[0], lower, call[1])};
}

} // namespace trireduce::simt::gcn
