#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_TENSORMAP_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_TENSORMAP_H

#include <array>
#include <cstdint>

namespace trireduce::simt {

/// A descriptor of NVIDIA's tensor memory accelerator. Its 128 bytes are opaque
/// to kernels, so this layout is our own. The fields hold what
/// `tensormap.replace` takes, and dimension 0 is the innermost.
struct TensorMap {
  static constexpr unsigned maxRank = 5, size = 128;

  uint64_t address = 0;
  /// In bytes, for each dimension from 1.
  std::array<uint64_t, maxRank - 1> strides = {};
  std::array<uint32_t, maxRank> extents = {}, box = {}, elementStrides = {};
  uint32_t rankMinusOne = 0, elementType = 0, interleave = 0, swizzle = 0,
           fillsWithNan = 0;
};

static_assert(sizeof(TensorMap) <= TensorMap::size);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_TENSORMAP_H
