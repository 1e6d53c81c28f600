/// The float formats of GPUs, and conversions between them.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_FLOATS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_FLOATS_H

#include "oracles/devices/simt/emulator/Code.h"

#include <bit>
#include <cmath>

namespace trireduce::simt {

enum class Rounding { NearestEven, NearestAway, TowardZero, Down, Up };

/// What a conversion makes of a number beyond the largest finite one.
enum class Overflow {
  /// It follows IEEE 754, but gives NaN where the format has no infinity.
  Ieee,
  /// A finite number gives the largest one, and infinity is as for `Ieee`.
  ClampFinite,
  /// Infinity gives the largest number too.
  ClampAll,
};

/// A binary format of up to 32 bits.
struct Format {
  enum class Specials {
    Ieee,
    /// It has no infinity, and NaN is the pattern with all bits set.
    OnlyNan,
    /// It has no infinity, and NaN takes the place of the negative zero.
    NanForNegativeZero,
    None,
  };

  unsigned bits() const { return 1 + exponentBits + mantissaBits; }
  double decode(uint64_t pattern) const;
  uint32_t encode(double number, Rounding rounding = Rounding::NearestEven,
                  Overflow overflow = Overflow::Ieee) const;
  /// Returns the pattern of the largest finite number.
  uint32_t largest() const;

  unsigned exponentBits, mantissaBits;
  int bias;
  Specials specials = Specials::Ieee;
};

inline constexpr Format singleFormat = {8, 23, 127}, tf32Format = {8, 10, 127},
                        halfFormat = {5, 10, 15}, bfloatFormat = {8, 7, 127},
                        e5m2 = {5, 2, 15},
                        e4m3 = {4, 3, 7, Format::Specials::OnlyNan},
                        e5m2Fnuz = {5, 2, 16,
                                    Format::Specials::NanForNegativeZero},
                        e4m3Fnuz = {4, 3, 8,
                                    Format::Specials::NanForNegativeZero},
                        e2m1 = {2, 1, 1, Format::Specials::None};

/// Returns the format of f16, bf16 or f32.
inline const Format &formatOf(ScalarType type) {
  return type == f16 ? halfFormat : type == bf16 ? bfloatFormat : singleFormat;
}

/// These two take any float type, and round to the nearest.
double decodeFloat(ScalarType type, uint64_t pattern);
uint64_t encodeFloat(ScalarType type, double number);

/// Returns an integer as a double that rounds to any `Format` as the integer
/// itself would.
double withStickyBit(uint64_t pattern, bool isSigned);

/// Returns the whole number that `number` rounds to.
double roundToWhole(double number, Rounding rounding);

/// Returns the integer of `bits` bits that is closest to `whole`, and 0 for
/// NaN.
uint64_t saturateToInteger(double whole, unsigned bits, bool isSigned);

// These conversions have no branches, so that loops over lanes vectorize.

inline float halfToSingle(uint32_t half) {
  uint32_t size = (half & 0x7FFF) << 13;
  // The product moves the exponent to its new bias, and normalizes.
  auto scaled = std::bit_cast<uint32_t>(std::bit_cast<float>(size) * 0x1p112F);
  return std::bit_cast<float>(
      (half & 0x8000) << 16 |
      (size >= 0x0F800000 ? size | 0x7F800000 : scaled));
}

inline uint32_t singleToHalf(float number) {
  auto bits = std::bit_cast<uint32_t>(number);
  uint32_t size = bits & 0x7FFFFFFF,
           // The last place of 0.5 is the smallest subnormal half.
      subnormal = std::bit_cast<uint32_t>(std::abs(number) + 0.5F) - 0x3F000000,
           normal = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
  uint32_t rounded = size < 0x38800000    ? subnormal
                     : size >= 0x47800000 ? 0x7C00
                                          : normal;
  return size > 0x7F800000 ? 0x7FFF : (bits >> 16 & 0x8000) | rounded;
}

inline uint32_t singleToBfloat(float number) {
  auto bits = std::bit_cast<uint32_t>(number);
  return std::isnan(number) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_FLOATS_H
