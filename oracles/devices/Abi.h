/// The ABI that compiled kernels, the CPU runtime and the main program share.

#ifndef TRI_REDUCE_ORACLES_DEVICES_ABI_H
#define TRI_REDUCE_ORACLES_DEVICES_ABI_H

#include <cstdint>

namespace trireduce::abi {

/// Storage for one element of any type. Every SSA value of a kernel, including
/// a scalar, has a fixed range of cells in a single frame.
struct alignas(16) Cell {
  /// The element, stored in the low bytes. The other bytes are unspecified.
  uint64_t bits;
  /// Zero if the value is defined. Otherwise it holds a `Taint` and the site
  /// that caused it, as packed by `shadowOf`.
  uint32_t shadow;
};

/// The reason why a value is undefined, in increasing order of severity.
enum class Taint : uint32_t {
  None,
  /// The value comes from integer arithmetic that does not fit in 32 signed
  /// bits. Hashes wrap on purpose, so it counts only in an address.
  Overflow,
  /// The value is a masked-off lane of a load with no `other`. GPUs yield 0,
  /// and real kernels rely on that.
  MaskedLane,
  /// The value was stored by another program instance, with nothing to order
  /// that store before the load.
  Race,
  Poison,
  /// The value stands in for that of a load which faulted.
  Faulted,
  /// The value was read from shared memory that nothing had written.
  Uninitialized,
  /// The cell is in shared memory and has not been written yet. Reading it
  /// yields `Uninitialized`.
  Unwritten,
  /// The value comes from an out-of-bounds view of shared memory, or from an
  /// out-of-bounds index into a tensor.
  OutOfBounds,
};

constexpr unsigned siteBits = 24;

constexpr uint32_t shadowOf(Taint taint, uint32_t site) {
  return static_cast<uint32_t>(taint) << siteBits | site;
}

constexpr Taint taintOf(uint32_t shadow) {
  return static_cast<Taint>(shadow >> siteBits);
}

constexpr uint32_t originOf(uint32_t shadow) {
  return shadow & ((1U << siteBits) - 1);
}

/// A pointer is an address plus a tag in its high bits, which says where it
/// came from. So a pointer that has run into another tensor is still out of
/// bounds. Argument N has the tag N + 1, and 0 is no tag.
constexpr unsigned tagShift = 48;

constexpr uint64_t withTag(uint64_t address, uint64_t tag) {
  return address + (tag << tagShift);
}

/// An offset may take a pointer below address 0, which borrows from its tag.
constexpr uint64_t tagOf(uint64_t pointer) {
  return (pointer + (1ULL << (tagShift - 2))) >> tagShift;
}

constexpr uint64_t addressOf(uint64_t pointer) {
  return pointer - (tagOf(pointer) << tagShift);
}

/// What an op does to each element of global memory that it accesses.
enum class AccessKind {
  Load,
  Store,
  /// The rest are atomic. A volatile load counts as an atomic one.
  AtomicLoad,
  Exchange,
  CompareAndSwap,
  Add,
  And,
  Or,
  Xor,
  Max,
  Min,
  UnsignedMax,
  UnsignedMin,
};

/// The kind of undefined behaviour in which unordered stores decide the result.
constexpr const char *race = "a race";

/// Correct kernels also have the kinds of undefined behaviour below. A
/// reduction must not introduce them.
constexpr const char *maskedLane = "a masked load with no `other`";
/// Loading and storing one address is a hazard because a GPU does not order the
/// lanes of a program unless data flows between them.
constexpr const char *inPlace = "an address that is both loaded and stored";
/// A loop of compare-and-swap starts with such a load, and is right in any
/// order.
constexpr const char *racingLoad = "a load that races with a store";
/// A false `tl.multiple_of`, or a misaligned descriptor, does harm only where
/// the compiler or the GPU relies on it.
constexpr const char *falseAlignment = "a false promise of alignment";
/// Newer releases do not count such a value, and older ones count it in some
/// bin.
constexpr const char *valueWithoutBin = "a value outside the bins";

/// The errors that a compiled kernel detects itself and reports to `triTrap`.
enum class Trap : int64_t {
  DivisionByZero,
  Assertion,
  FalseAssumption,
  Unsupported,
  /// These two do not end the run.
  FalseAlignment,
  ValueWithoutBin,
};

/// The types in which `triDot` accumulates.
enum class DotType : int64_t { F32, F64, I32 };

/// How `triPrint` shows an integer.
enum class Radix : int64_t { Unsigned, Signed, Hexadecimal };

/// Returns the declarations through which kernels call the runtime. The
/// functions are listed in worker/KernelRuntime.cpp.
constexpr const char *declarations = R"(
func.func private @triAccess(i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)
func.func private @triAddressOf(i64) -> i64
func.func private @triPointerTo(i64) -> i64
func.func private @triDot(i64, i64, i64, i64, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr)
func.func private @triFork(!llvm.ptr, !llvm.ptr)
func.func private @triJoin()
func.func private @triWait()
func.func private @triWake()
func.func private @triReach(i64)
func.func private @triUse(i64, i32)
func.func private @triTrap(i64, i64)
func.func private @triTick()
func.func private @triProgramId(i64) -> i32
func.func private @triPrograms(i64) -> i32
func.func private @triIsVaried() -> i64
func.func private @triDecode(i64, i64) -> f32
func.func private @triEncode(i64, f64, i64) -> i64
func.func private @triTf32(f32) -> f32
func.func private @triPrint(i64, i64, i64, i64, !llvm.ptr)
)";

} // namespace trireduce::abi

#endif // TRI_REDUCE_ORACLES_DEVICES_ABI_H
