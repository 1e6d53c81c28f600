/// What compiled kernels, the CPU runtime and the program agree on.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ABI_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ABI_H

#include <cstdint>

namespace trireduce::abi {

/// One element of any type. Every value of a kernel, scalars too, has a fixed
/// run of cells in one frame.
struct alignas(16) Cell {
  /// In its low bytes. The others mean nothing.
  uint64_t bits;
  /// 0 if the value is defined. Otherwise a `Taint`, and the site that caused
  /// it.
  uint32_t shadow;
};

/// Why a value is undefined, the gravest last.
enum class Taint : uint32_t {
  None,
  /// A masked load with no `other`. GPUs give 0, and real kernels rely on it.
  MaskedLane,
  Poison,
  /// It was read from shared memory that nothing had written.
  Uninitialized,
  /// It is still in that memory.
  Unwritten,
  /// A view of shared memory that lies outside it, or an index outside a
  /// tensor.
  OutOfBounds,
};

constexpr unsigned siteBits = 24;

constexpr uint32_t shadowOf(Taint taint, uint32_t site) {
  return static_cast<uint32_t>(taint) << siteBits | site;
}

/// Buffer N lies at (N + 1) << this, so an address tells which argument it came
/// from even if it is far outside.
constexpr unsigned bufferBits = 44;

constexpr uint64_t addressOfArgument(uint64_t index) {
  return (index + 1) << bufferBits;
}

/// Correct kernels have these two doubts too. A reduction must not add them.
constexpr const char *maskedLane = "a masked load with no `other`";
/// Lanes of one program are not ordered on a GPU, unless data flows between
/// them.
constexpr const char *inPlace = "an address that is both loaded and stored";

/// What a kernel can do wrong by itself.
enum class Trap : int64_t {
  DivisionByZero,
  Assertion,
  FalseAssumption,
  Unsupported
};

/// The runtime's functions, as kernels declare them. worker/KernelRuntime.cpp
/// defines them.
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

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ABI_H
