/// The steps for arithmetic on floats, and for conversions.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_REALS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_REALS_H

#include "oracles/devices/simt/emulator/Floats.h"
#include "oracles/devices/simt/emulator/Integers.h"

namespace trireduce::simt {

enum class FloatOp {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  /// These two ignore an operand that is NaN, and the next two return it. For
  /// all four, -0 is less than +0.
  MinNum,
  MaxNum,
  Minimum,
  Maximum,
};

/// These round to the nearest.
Reg floatOp(Emitter &emitter, FloatOp op, Reg a, Reg b);
Reg multiplyAdd(Emitter &emitter, Reg a, Reg b, Reg c);

Reg compareFloats(Emitter &emitter, unsigned outcomes, Reg a, Reg b);
Reg negate(Emitter &emitter, Reg value);
Reg absolute(Emitter &emitter, Reg value);
Reg copySign(Emitter &emitter, Reg size, Reg sign);
/// Turns a subnormal number into the zero of its sign.
Reg flushSubnormal(Emitter &emitter, Reg value);
Reg floatConstant(Emitter &emitter, ScalarType type, double number);

/// Applies a function on doubles to each lane, and rounds to the operand's
/// type.
Reg mapDouble(Emitter &emitter, Reg value, auto function) {
  return emitter.compute(
      value.type,
      [=, type = value.type](uint64_t x) {
        return encodeFloat(type, function(decodeFloat(type, x)));
      },
      value);
}

/// Converts between f16, bf16, f32 and f64.
Reg convertFloat(Emitter &emitter, Reg value, ScalarType type,
                 Rounding rounding = Rounding::NearestEven);
/// Returns the number that the bits of `value` are in `format`, as an f32.
Reg fromFormat(Emitter &emitter, Reg value, const Format &format);
/// Returns the bits of a float in `format`.
Reg toFormat(Emitter &emitter, Reg value, const Format &format,
             Rounding rounding, Overflow overflow);
Reg integerToFloat(Emitter &emitter, Reg value, bool isSigned, ScalarType type,
                   Rounding rounding = Rounding::NearestEven);
/// The result saturates, and is 0 for NaN.
Reg floatToInteger(Emitter &emitter, Reg value, ScalarType type, bool isSigned,
                   Rounding rounding = Rounding::TowardZero);

/// Calls a function of DeviceLibrary.h on each lane, with halves widened to
/// f32. Returns nothing if there is none of that name for these operands.
std::optional<Reg> callLibrary(Emitter &emitter, StringRef name,
                               ArrayRef<Reg> operands, ScalarType result);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_REALS_H
