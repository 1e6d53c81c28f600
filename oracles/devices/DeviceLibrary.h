/// The functions that a kernel calls by name: those of libdevice and ocml,
/// LLVM's intrinsics, and single instructions of inline PTX.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_DEVICELIBRARY_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_DEVICELIBRARY_H

#include "support/Strings.h"

#include <optional>

namespace trireduce::compiler {

/// Compiled code calls `callDeviceFunction` by this name.
constexpr StringRef deviceFunctionSymbol = "triDeviceFunction";
constexpr size_t maxDeviceOperands = 4;

struct DeviceFunction {
  /// The first argument of `callDeviceFunction`.
  int64_t number;
  /// The type of the result: f32, f64, i32 or i64.
  StringRef result;
};

/// Returns the function `name` that takes operands of exactly these types,
/// which are separated by spaces. The name of an instruction is its mnemonic.
std::optional<DeviceFunction> findDeviceFunction(StringRef name,
                                                 StringRef operands);

/// Calls a function. The operands and the result are bit patterns, and operands
/// that the function does not take are ignored.
uint64_t callDeviceFunction(int64_t number, uint64_t a, uint64_t b, uint64_t c,
                            uint64_t d);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_DEVICELIBRARY_H
