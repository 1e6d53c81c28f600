/// The steps that load, store and update memory. Each access is checked.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ACCESSES_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ACCESSES_H

#include "oracles/devices/simt/emulator/Emitter.h"

namespace trireduce::simt {

struct Address {
  /// An offset of 32 bits for shared and local memory, or else 64 bits.
  Reg pointer;
  Space space = Space::Global;
  /// An address that is no multiple of this is a fault.
  unsigned alignment = 1;
};

/// `polls` says that the load may be waiting for another block's store.
Regs load(Emitter &emitter, const Address &address, ArrayRef<ScalarType> types,
          bool polls = false);
void store(Emitter &emitter, const Address &address, ArrayRef<Reg> values);

enum class AtomicOp {
  Exchange,
  /// It takes the expected value, and then the new one.
  CompareAndSwap,
  /// It adds f32s, and flushes subnormal operands and results.
  FlushingAdd,
  /// On floats, these four work as floats.
  Add,
  Sub,
  Max,
  Min,
  UMax,
  UMin,
  And,
  Or,
  Xor,
};

/// Returns the op that both vendors call "add", "max", "xor" and so on.
AtomicOp atomicOpNamed(StringRef name, bool isSigned);

/// Returns what `op` makes of an old element and the operands.
uint64_t combine(AtomicOp op, ScalarType type, uint64_t old, uint64_t value,
                 uint64_t replacement = 0);

/// Applies `op` to consecutive elements, one for each of `values`. Returns
/// their old contents.
Regs atomic(Emitter &emitter, Address address, AtomicOp op,
            ArrayRef<Reg> values,
            std::optional<Reg> replacement = std::nullopt);

/// Returns the bytes at a generic address that is not in shared memory.
char *findPrivateOrGlobal(const Issue &issue, uint64_t address, size_t size,
                          unsigned alignment, bool forWriting, unsigned thread);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ACCESSES_H
