/// Converts the float types that the host lacks.

#include "oracles/devices/cpu/worker/KernelRun.h"
#include "pipeline/Numbers.h"

#include <bit>
#include <cmath>

namespace trireduce::worker {

float decodeFloat(int64_t format, uint64_t pattern) {
  static std::array<std::vector<std::optional<float>>, floatFormats.size()>
      known;
  known[format].resize(1 << 16);
  std::optional<float> &value = known[format][pattern];
  if (!value)
    value = static_cast<float>(floatFormats[format].decode(pattern));
  return *value;
}

uint64_t encodeFloat(int64_t format, double number, int64_t towardZero) {
  using enum llvm::RoundingMode;
  constexpr std::array modes = {TowardNegative, NearestTiesToEven,
                                TowardPositive};
  llvm::RoundingMode mode =
      towardZero ? TowardZero : modes[1 + Run::current->rounding()];
  const FloatFormat &target = floatFormats[format];
  // Models compute in bf16, which is the upper half of an f32.
  if (auto single = static_cast<float>(number);
      target.kind == llvm::APFloatBase::S_BFloat && mode == NearestTiesToEven &&
      single == number) {
    auto bits = std::bit_cast<uint32_t>(single);
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  }
  // NVIDIA's GPUs take infinity to the largest fp8, and AMD's to infinity or
  // NaN.
  if (std::isinf(number) && target.bits() == 8 && Run::current->isVaried())
    return target.encode(NAN);
  // GPUs round toward zero by cutting bits, which does not saturate.
  if (towardZero && std::isinf(number) &&
      target.kind == llvm::APFloatBase::S_Float8E5M2)
    return llvm::APFloat::getInf(target.semantics(), number < 0)
        .bitcastToAPInt()
        .getZExtValue();
  return target.encode(number, mode);
}

} // namespace trireduce::worker
