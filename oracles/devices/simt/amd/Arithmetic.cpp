/// Intrinsics that compute within one lane.

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Intrinsics.h"
#include "oracles/devices/simt/emulator/Reals.h"

namespace trireduce::simt::gcn {
namespace {

/// The fields of the MODE register that say how f16 results round, and whether
/// an overflow to a narrow float gives the largest number.
constexpr uint32_t halfRounding = 3 << 2, clampsOverflow = 1 << 23;

Reg readMode(Emitter &emitter) {
  return emitter.act({i32}, {}, [](Issue &issue) {
    issue.active.forEachThread([&](unsigned thread) {
      issue.setResult(0, thread,
                      issue.block.modes[thread / issue.block.warpSize]);
    });
  })[0];
}

/// Only the exponent of `scale`, which is an f32, counts.
Reg scaled(Emitter &emitter, Reg value, Reg scale, bool divides) {
  Reg factor =
      decodeScale(emitter, extractBits(emitter, scale.as(i32), 23, i8));
  return floatOp(emitter, divides ? FloatOp::Div : FloatOp::Mul,
                 convertFloat(emitter, value, f64),
                 convertFloat(emitter, factor, f64));
}

/// Replaces the lower or the upper half of `old`.
Regs withHalf(Emitter &emitter, ArrayRef<Reg> old, ArrayRef<Reg> bytes,
              bool isUpper) {
  Regs halves = repack(emitter, old, {i16, i16});
  halves[isUpper] = repack(emitter, bytes, i16)[0];
  return halves;
}

} // namespace

const Format &formatNamed(const Machine &machine, StringRef name) {
  bool isFnuz = machine.target == "hip:gfx942";
  if (name == "fp4")
    return e2m1;
  if (name == "fp8")
    return isFnuz ? e4m3Fnuz : e4m3;
  return isFnuz ? e5m2Fnuz : e5m2;
}

Reg decodeScale(Emitter &emitter, Reg byte) {
  return emitter.map<uint32_t>(
      f32,
      [](uint32_t exponent) {
        return exponent == 0xFF ? 0x7FC00000U
               : exponent == 0  ? 0x00400000U
                                : exponent << 23;
      },
      byte);
}

void setMode(Emitter &emitter, uint64_t field, Reg value) {
  constexpr unsigned modeRegister = 1;
  unsigned offset = field >> 6 & 31;
  auto mask =
      static_cast<uint32_t>(llvm::maxUIntN((field >> 11 & 31) + 1) << offset);
  std::optional<uint64_t> known = emitter.constantOf(value);
  // Other fields may only be given the zero that they have.
  constexpr uint32_t singleRounding = 3;
  if (field % 64 != modeRegister || !known ||
      mask & ~(singleRounding | halfRounding | clampsOverflow) ||
      *known << offset & mask & singleRounding)
    refuse("the field " + Twine(field));
  emitter.act({}, {}, [mask, bits = *known << offset & mask](Issue &issue) {
    issue.active.forEachWarp([&](unsigned warp) {
      issue.block.modes[warp] = (issue.block.modes[warp] & ~mask) | bits;
    });
  });
}

Reg convertByMode(Emitter &emitter, Reg value) {
  return emitter.compute(
      f16,
      [type = value.type](uint64_t x, uint64_t mode) {
        constexpr std::array roundings = {Rounding::NearestEven, Rounding::Up,
                                          Rounding::Down, Rounding::TowardZero};
        return halfFormat.encode(
            decodeFloat(type, x), roundings[(mode & halfRounding) >> 2],
            mode & clampsOverflow ? Overflow::ClampFinite : Overflow::Ieee);
      },
      value, readMode(emitter));
}

Regs narrow(Emitter &emitter, ArrayRef<Reg> values, StringRef name) {
  Reg mode = readMode(emitter);
  Regs bytes;
  for (Reg value : values)
    bytes.push_back(emitter.compute(
        i8,
        [&format = formatNamed(emitter.machine, name),
         type = value.type](uint64_t x, uint64_t mode) {
          return format.encode(decodeFloat(type, x), Rounding::NearestEven,
                               mode & clampsOverflow ? Overflow::ClampFinite
                                                     : Overflow::Ieee);
        },
        value, mode));
  return bytes;
}

Regs widen(Emitter &emitter, Reg word, size_t pair, StringRef name) {
  const Format &format = formatNamed(emitter.machine, name);
  Regs parts = repack(emitter, word, ScalarType::integer(format.bits()));
  if (2 * pair + 1 >= parts.size())
    refuse("the selector " + Twine(pair));
  return {fromFormat(emitter, parts[2 * pair], format),
          fromFormat(emitter, parts[2 * pair + 1], format)};
}

Regs packNarrow(const Call &call) {
  return withHalf(call.emitter, call[2],
                  narrow(call.emitter, {call[0], call[1]}, call.name[1]),
                  call.immediate(3) != 0);
}

Regs packScaled(const Call &call) {
  // The numbers are two operands or one vector, after the old result.
  size_t last = call.operands.size() - 1;
  Regs values;
  for (size_t index = 1; index + 1 < last; ++index)
    for (Reg value : call.all(index))
      values.push_back(
          scaled(call.emitter, value, call[last - 1], /*divides=*/true));
  return withHalf(call.emitter, call.all(0),
                  narrow(call.emitter, values, call.name[1]),
                  call.immediate(last) != 0);
}

Regs unpackScaled(const Call &call) {
  Regs values = widen(call.emitter, call[0], call.immediate(2), call.name[1]);
  for (Reg &value : values)
    value = convertFloat(
        call.emitter, scaled(call.emitter, value, call[1], /*divides=*/false),
        call.resultType());
  return values;
}

Regs approximate(const Call &call) {
  Emitter &emitter = call.emitter;
  if (call.resultType() != f32 || call.name[1] == "sin" ||
      call.name[1] == "cos")
    return decodeLibraryCall(call);
  // The others flush subnormal numbers of 32 bits, whatever the mode.
  Reg operand = flushSubnormal(emitter, call[0]);
  ArrayRef<Reg> operands = operand;
  return {flushSubnormal(
      emitter,
      decodeLibraryCall({emitter, call.name, operands, call.results})[0])};
}

Regs median(const Call &call) {
  Emitter &emitter = call.emitter;
  auto min = [&](Reg a, Reg b) {
    return floatOp(emitter, FloatOp::MinNum, a, b);
  };
  auto max = [&](Reg a, Reg b) {
    return floatOp(emitter, FloatOp::MaxNum, a, b);
  };
  Reg a = call[0], b = call[1], c = call[2],
      hasNan = integerOp(emitter, IntegerOp::Or,
                         compareFloats(emitter, Unordered, a, b),
                         compareFloats(emitter, Unordered, c, c));
  // With a NaN among them, it gives the least of the others.
  return {emitter.select(hasNan, min(min(a, b), c),
                         max(min(a, b), min(max(a, b), c)))};
}

Regs permuteBytes(const Call &call) {
  return {call.emitter.map<uint32_t, uint32_t, uint32_t>(
      i32,
      [](uint32_t high, uint32_t low, uint32_t selectors) {
        uint64_t bytes = llvm::Make_64(high, low);
        uint32_t result = 0;
        for (unsigned shift = 0; shift < 32; shift += 8) {
          // From 8 to 11, a selector spreads the sign of one of the four
          // halves.
          unsigned selector = selectors >> shift & 0xFF;
          uint32_t byte = selector < 8 ? bytes >> 8 * selector & 0xFF
                          : selector < 12
                              ? (bytes >> (16 * (selector - 8) + 15) & 1) * 0xFF
                          : selector == 12 ? 0
                                           : 0xFF;
          result |= byte << shift;
        }
        return result;
      },
      call[0], call[1], call[2])};
}

Regs dotOfFloats(const Call &call) {
  Emitter &emitter = call.emitter;
  if (call.operands.size() > 3 && call.immediate(3) != 0)
    refuse("clamping");
  // Older versions of LLVM have integers in place of bf16.
  auto widened = [&](Reg value) {
    return convertFloat(emitter, value.type == i16 ? value.as(bf16) : value,
                        f32);
  };
  Reg sum = widened(call[2]);
  for (auto [a, b] : llvm::zip(call.all(0), call.all(1)))
    sum = multiplyAdd(emitter, widened(a), widened(b), sum);
  return {convertFloat(emitter, sum,
                       call.resultType() == i16 ? bf16 : call.resultType())};
}

Regs dotOfBytes(const Call &call) {
  Emitter &emitter = call.emitter;
  if (call.immediate(3) != 0)
    refuse("clamping");
  bool isSigned = call.name[1] == "s";
  Reg sum = call[2];
  for (auto [a, b] :
       llvm::zip(repack(emitter, call[0], i8), repack(emitter, call[1], i8)))
    sum = integerOp(emitter, IntegerOp::Add, sum,
                    integerOp(emitter, IntegerOp::Mul,
                              resize(emitter, a, i32, isSigned),
                              resize(emitter, b, i32, isSigned)));
  return {sum};
}

} // namespace trireduce::simt::gcn
