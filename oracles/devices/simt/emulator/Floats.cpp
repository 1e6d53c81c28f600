#include "oracles/devices/simt/emulator/Floats.h"

#include "llvm/Support/MathExtras.h"

namespace trireduce::simt {
namespace {

constexpr int doubleBias = 1023, doubleMantissaBits = 52;

double powerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + doubleBias)
                               << doubleMantissaBits);
}

} // namespace

uint32_t Format::largest() const {
  auto all = static_cast<uint32_t>(llvm::maxUIntN(bits() - 1));
  return specials == Specials::Ieee      ? all - (1U << mantissaBits)
         : specials == Specials::OnlyNan ? all - 1
                                         : all;
}

double Format::decode(uint64_t pattern) const {
  bool isNegative = pattern >> (bits() - 1) & 1;
  uint64_t size = pattern & llvm::maxUIntN(bits() - 1);
  if (specials == Specials::NanForNegativeZero && isNegative && size == 0)
    return NAN;
  if (size > largest())
    return specials != Specials::Ieee || size > largest() + 1 ? NAN
           : isNegative                                       ? -INFINITY
                                                              : INFINITY;
  int exponent = std::max(static_cast<int>(size >> mantissaBits), 1);
  double number =
      static_cast<double>(
          size - (static_cast<uint64_t>(exponent - 1) << mantissaBits)) *
      powerOfTwo(exponent - bias - static_cast<int>(mantissaBits));
  return isNegative ? -number : number;
}

uint32_t Format::encode(double number, Rounding rounding,
                        Overflow overflow) const {
  uint32_t signBit = 1U << (bits() - 1),
           sign = std::signbit(number) ? signBit : 0,
           nan =
               specials == Specials::NanForNegativeZero ? signBit : signBit - 1,
           infinity = specials == Specials::Ieee ? sign | (largest() + 1) : nan;
  if (std::isnan(number))
    return nan;
  if (std::isinf(number))
    return overflow == Overflow::ClampAll ? sign | largest() : infinity;
  int exponent =
      std::clamp(static_cast<int>(std::bit_cast<uint64_t>(std::abs(number)) >>
                                  doubleMantissaBits) -
                     doubleBias,
                 1 - bias, 200);
  double units = std::min(
      std::abs(roundToWhole(
          number * powerOfTwo(static_cast<int>(mantissaBits) - exponent),
          rounding)),
      0x1p40);
  // A mantissa that has rounded up to the next power carries into the exponent.
  uint64_t size = (static_cast<uint64_t>(exponent + bias - 1) << mantissaBits) +
                  static_cast<uint64_t>(units);
  if (size == 0 && specials == Specials::NanForNegativeZero)
    return 0;
  if (size <= largest())
    return sign | static_cast<uint32_t>(size);
  bool roundsInward = rounding == Rounding::TowardZero ||
                      rounding == (sign ? Rounding::Up : Rounding::Down);
  return roundsInward || overflow != Overflow::Ieee ? sign | largest()
                                                    : infinity;
}

double decodeFloat(ScalarType type, uint64_t pattern) {
  return type == f64   ? std::bit_cast<double>(pattern)
         : type == f32 ? std::bit_cast<float>(static_cast<uint32_t>(pattern))
                       : formatOf(type).decode(pattern);
}

uint64_t encodeFloat(ScalarType type, double number) {
  return type == f64   ? std::bit_cast<uint64_t>(number)
         : type == f32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                       : formatOf(type).encode(number);
}

double withStickyBit(uint64_t pattern, bool isSigned) {
  bool isNegative = isSigned && static_cast<int64_t>(pattern) < 0;
  uint64_t size = isNegative ? -pattern : pattern;
  constexpr uint64_t lost = (1 << 11) - 1;
  if (size >> (doubleMantissaBits + 1) != 0 && (size & lost) != 0)
    size = (size & ~lost) | (lost + 1);
  return isNegative ? -static_cast<double>(size) : static_cast<double>(size);
}

double roundToWhole(double number, Rounding rounding) {
  switch (rounding) {
  case Rounding::NearestEven:
    return std::rint(number);
  case Rounding::NearestAway:
    return std::round(number);
  case Rounding::TowardZero:
    return std::trunc(number);
  case Rounding::Down:
    return std::floor(number);
  case Rounding::Up:
    break;
  }
  return std::ceil(number);
}

uint64_t saturateToInteger(double whole, unsigned bits, bool isSigned) {
  double limit = powerOfTwo(static_cast<int>(bits - isSigned));
  if (std::isnan(whole) || (!isSigned && whole <= 0))
    return 0;
  if (whole >= limit)
    return llvm::maxUIntN(bits - isSigned);
  if (!isSigned)
    return static_cast<uint64_t>(whole);
  return static_cast<int64_t>(std::max(whole, -limit)) & llvm::maxUIntN(bits);
}

} // namespace trireduce::simt
