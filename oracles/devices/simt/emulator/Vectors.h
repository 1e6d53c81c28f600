/// Hot loops are compiled twice on x86-64: for any processor, and for one with
/// AVX2. The two give the same bits, since no product is ever fused unasked.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_VECTORS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_VECTORS_H

#ifdef __x86_64__
#define TRI_REDUCE_WIDE_VECTORS [[gnu::target("avx2,fma,bmi2"), gnu::flatten]]
#else
#define TRI_REDUCE_WIDE_VECTORS
#endif

namespace trireduce::simt {

/// Returns whether this processor runs what has `TRI_REDUCE_WIDE_VECTORS`.
inline bool hasWideVectors() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_VECTORS_H
