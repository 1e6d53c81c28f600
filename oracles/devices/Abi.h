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
  /// The value is a masked-off lane of a load with no `other`. GPUs yield 0,
  /// and real kernels rely on that.
  MaskedLane,
  Poison,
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

/// Buffer N is placed at address (N + 1) << bufferBits, so an address
/// identifies the argument that it came from even when it is far out of bounds.
constexpr unsigned bufferBits = 44;

constexpr uint64_t addressOfArgument(uint64_t index) {
  return (index + 1) << bufferBits;
}

/// `maskedLane` and `inPlace` name two kinds of undefined behaviour that
/// correct kernels also have. A reduction must not introduce them.
constexpr const char *maskedLane = "a masked load with no `other`";
/// Loading and storing one address is a hazard because a GPU does not order the
/// lanes of a program unless data flows between them.
constexpr const char *inPlace = "an address that is both loaded and stored";

/// The errors that a compiled kernel detects itself and reports to `triTrap`.
enum class Trap : int64_t {
  DivisionByZero,
  Assertion,
  FalseAssumption,
  Unsupported
};

/// Returns the declarations through which kernels call the runtime. The
/// functions are defined in worker/KernelRuntime.cpp.
constexpr const char *declarations = R"(
func.func private @triLoad(i64, i64, i64, !llvm.ptr)
func.func private @triStore(i64, i64, i64, !llvm.ptr)
func.func private @triBeginStore(i64)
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
