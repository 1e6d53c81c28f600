/// The steps for arithmetic on integers of up to 64 bits, and for moving bits
/// between registers.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INTEGERS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INTEGERS_H

#include "oracles/devices/simt/emulator/Emitter.h"

namespace trireduce::simt {

/// A shift by the width or more gives what PTX defines: zeros, or the sign. A
/// division by zero gives all ones, and its remainder is the dividend.
enum class IntegerOp {
  Add,
  Sub,
  Mul,
  And,
  Or,
  /// Where the operands share a bit, LLVM's result is poison, and a back end
  /// may add. This then gives neither their or, their xor nor their sum.
  DisjointOr,
  Xor,
  Shl,
  LShr,
  AShr,
  UDiv,
  SDiv,
  URem,
  SRem,
  UMin,
  UMax,
  SMin,
  SMax,
  /// These give the upper half of the product.
  UMulHigh,
  SMulHigh,
};

/// The operands have the same width.
Reg integerOp(Emitter &emitter, IntegerOp op, Reg a, Reg b);
Reg integerOp(Emitter &emitter, IntegerOp op, Reg a, uint64_t b);

/// A comparison is the set of the outcomes for which it is true, with the bits
/// of LLVM's float predicates.
enum Outcomes : unsigned { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };

Reg compareIntegers(Emitter &emitter, unsigned outcomes, bool isSigned, Reg a,
                    Reg b);

/// Cuts or extends the bits of `value` to those of `type`.
Reg resize(Emitter &emitter, Reg value, ScalarType type, bool isSigned = false);

/// Returns the bits of `value` from `shift` up, as a `type`.
Reg extractBits(Emitter &emitter, Reg value, unsigned shift, ScalarType type);

/// Returns the bits of `parts`, the lowest first, as registers of `types`.
/// Missing bits are zero.
Regs repack(Emitter &emitter, ArrayRef<Reg> parts, ArrayRef<ScalarType> types);
/// Does the same with as many registers of one type as the bits fill.
Regs repack(Emitter &emitter, ArrayRef<Reg> parts, ScalarType type);

unsigned countBits(ArrayRef<Reg> parts);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INTEGERS_H
