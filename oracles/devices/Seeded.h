#ifndef TRI_REDUCE_ORACLES_DEVICES_SEEDED_H
#define TRI_REDUCE_ORACLES_DEVICES_SEEDED_H

#include "pipeline/Launch.h"
#include "pipeline/Numbers.h"

#include "llvm/Support/xxhash.h"

namespace trireduce {

/// The size limit for a buffer that is filled from a seed.
constexpr size_t maxSeededBytes = 64 << 20;

/// Extends a buffer of `type` elements to `size` bytes. Each element depends
/// only on the seed and its index, so a buffer can grow while a kernel runs.
///
/// Floats are nonzero multiples of 1/16 from -1 to 2, so that sums are exact
/// and rarely cancel. Integers range from 1 to 8, which suits both indices and
/// divisors.
inline void extendSeeded(std::string &bytes, size_t size, llvm::StringRef type,
                         uint64_t seed) {
  if (seed == SeededBuffer::zeros)
    return bytes.resize(std::max(bytes.size(), size));
  const FloatFormat *format = floatFormat(type);
  std::array<uint64_t, 48> choices = {};
  for (int i = 0; i < static_cast<int>(choices.size()); ++i)
    choices[i] = format ? format->encode((i < 16 ? i - 16 : i - 15) / 16.0)
                 : type == "ptr" ? 0
                 : type == "i1"  ? i % 2
                                 : 1 + i % 8;
  for (size_t width = bytesOf(type); bytes.size() < size;) {
    std::array<uint64_t, 2> key = {seed, bytes.size() / width};
    uint64_t hash = llvm::xxh3_64bits(
        {reinterpret_cast<const uint8_t *>(key.data()), sizeof key});
    bytes.append(
        reinterpret_cast<const char *>(&choices[hash % choices.size()]), width);
  }
}

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_SEEDED_H
