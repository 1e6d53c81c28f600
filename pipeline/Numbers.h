/// The element types of kernels, identified by their MLIR names. This file is
/// header-only because the workers use it too.

#ifndef TRI_REDUCE_PIPELINE_NUMBERS_H
#define TRI_REDUCE_PIPELINE_NUMBERS_H

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"

#include <array>
#include <cstring>

namespace trireduce {

struct FloatFormat {
  const llvm::fltSemantics &semantics() const {
    return llvm::APFloatBase::EnumToSemantics(kind);
  }
  unsigned bits() const {
    return llvm::APFloatBase::getSizeInBits(semantics());
  }

  double decode(uint64_t pattern) const {
    llvm::APFloat value(semantics(), llvm::APInt(bits(), pattern, false,
                                                 /*implicitTrunc=*/true));
    bool losesInfo = false;
    value.convert(llvm::APFloat::IEEEdouble(),
                  llvm::RoundingMode::NearestTiesToEven, &losesInfo);
    return value.convertToDouble();
  }

  /// Returns the bit pattern of `number` in this format. Conversions to 8-bit
  /// formats saturate, as they do on GPUs.
  uint64_t encode(
      double number,
      llvm::RoundingMode mode = llvm::RoundingMode::NearestTiesToEven) const {
    llvm::APFloat value(number);
    bool losesInfo = false;
    value.convert(semantics(), mode, &losesInfo);
    if (bits() == 8 && !value.isFinite() && number == number)
      value = llvm::APFloat::getLargest(semantics(), number < 0);
    return value.bitcastToAPInt().getZExtValue();
  }

  llvm::StringRef name;
  llvm::APFloatBase::Semantics kind;
  /// The relative difference that two correct compilations may show.
  double tolerance;
};

inline constexpr std::array<FloatFormat, 8> floatFormats = {{
    {"f64", llvm::APFloatBase::S_IEEEdouble, 1e-10},
    {"f32", llvm::APFloatBase::S_IEEEsingle, 1e-4},
    {"f16", llvm::APFloatBase::S_IEEEhalf, 4e-3},
    {"bf16", llvm::APFloatBase::S_BFloat, 3e-2},
    {"f8E4M3FN", llvm::APFloatBase::S_Float8E4M3FN, 0.13},
    {"f8E4M3FNUZ", llvm::APFloatBase::S_Float8E4M3FNUZ, 0.13},
    {"f8E5M2", llvm::APFloatBase::S_Float8E5M2, 0.26},
    {"f8E5M2FNUZ", llvm::APFloatBase::S_Float8E5M2FNUZ, 0.26},
}};

/// Returns the format of `type`, or null if it is not a supported float type.
inline const FloatFormat *floatFormat(llvm::StringRef type) {
  const auto *found = std::ranges::find(floatFormats, type, &FloatFormat::name);
  return found == floatFormats.end() ? nullptr : found;
}

/// Returns the bit width of `type`, or 0 if it is not supported. The name "ptr"
/// stands for any pointer.
inline unsigned bitsOf(llvm::StringRef type) {
  if (const FloatFormat *format = floatFormat(type))
    return format->bits();
  unsigned bits = type == "ptr" || type == "index" ? 64 : 0;
  if (bits == 0 && type.consume_front("i"))
    type.getAsInteger(10, bits);
  return bits <= 64 ? bits : 0;
}

/// Returns the number of bytes that an element of `type` occupies in memory.
inline unsigned bytesOf(llvm::StringRef type) { return (bitsOf(type) + 7) / 8; }

/// Returns the bit pattern of element `index` in a buffer whose elements are
/// `size` bytes wide.
inline uint64_t patternAt(llvm::StringRef bytes, size_t size, size_t index) {
  uint64_t pattern = 0;
  std::memcpy(&pattern, bytes.data() + index * size, size);
  return pattern;
}

inline int64_t asInteger(uint64_t pattern, unsigned bits) {
  return bits == 1 ? static_cast<int64_t>(pattern & 1)
                   : llvm::SignExtend64(pattern, bits);
}

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_NUMBERS_H
