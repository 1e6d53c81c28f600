/// Multiplies tiles. That is most of the work of many kernels, so it is done on
/// dense arrays, which the host can vectorize.

#include "oracles/devices/cpu/worker/KernelRun.h"

#include <cstring>

#if defined(__x86_64__)
#define FOR_EACH_VECTOR_WIDTH                                                  \
  __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace trireduce::worker {
namespace {

using abi::Cell;

/// The rows of `b` and of the sums are padded to a multiple of this.
constexpr int64_t stripe = 16;
/// This many rows of sums stay in registers.
constexpr int64_t band = 4;

/// Each sum adds its terms in order, so no result depends on the host.
template <typename T>
[[gnu::always_inline]] inline void accumulate(int64_t rows, int64_t columns,
                                              int64_t depth, const T *a,
                                              const T *b, T *sums) {
  for (int64_t row = 0; row < rows; row += band)
    for (int64_t column = 0; column < columns; column += stripe) {
      T block[band][stripe];
      for (int64_t i = 0; i < band; ++i)
        std::memcpy(block[i], &sums[(row + i) * columns + column],
                    sizeof block[i]);
      for (int64_t k = 0; k < depth; ++k)
#pragma GCC unroll 4
        for (int64_t i = 0; i < band; ++i)
          for (int64_t j = 0; j < stripe; ++j)
            block[i][j] +=
                a[(row + i) * depth + k] * b[k * columns + column + j];
      for (int64_t i = 0; i < band; ++i)
        std::memcpy(&sums[(row + i) * columns + column], block[i],
                    sizeof block[i]);
    }
}

FOR_EACH_VECTOR_WIDTH void accumulateFloats(int64_t rows, int64_t columns,
                                            int64_t depth, const float *a,
                                            const float *b, float *sums) {
  accumulate(rows, columns, depth, a, b, sums);
}

template <typename T>
T valueOf(const Cell &cell) {
  T value;
  std::memcpy(&value, &cell.bits, sizeof value);
  return value;
}

template <typename T>
void multiply(int64_t rows, int64_t columns, int64_t depth, const Cell *a,
              const Cell *b, const Cell *c, Cell *result) {
  auto height = static_cast<int64_t>(llvm::alignTo(rows, band)),
       width = static_cast<int64_t>(llvm::alignTo(columns, stripe));
  std::vector<T> left(height * depth), right(depth * width),
      sums(height * width);
  // A sum is as undefined as the worst of its row of `a` and its column of `b`.
  std::vector<uint32_t> rowShadows(rows), columnShadows(columns);
  for (int64_t i = 0; i < rows; ++i)
    for (int64_t k = 0; k < depth; ++k) {
      left[i * depth + k] = valueOf<T>(a[i * depth + k]);
      rowShadows[i] = std::max(rowShadows[i], a[i * depth + k].shadow);
    }
  for (int64_t k = 0; k < depth; ++k)
    for (int64_t j = 0; j < columns; ++j) {
      right[k * width + j] = valueOf<T>(b[k * columns + j]);
      columnShadows[j] = std::max(columnShadows[j], b[k * columns + j].shadow);
    }
  for (int64_t i = 0; c && i < rows; ++i)
    for (int64_t j = 0; j < columns; ++j)
      sums[i * width + j] = valueOf<T>(c[i * columns + j]);
  if constexpr (std::is_same_v<T, float>)
    accumulateFloats(height, width, depth, left.data(), right.data(),
                     sums.data());
  else
    accumulate(height, width, depth, left.data(), right.data(), sums.data());
  for (int64_t i = 0; i < rows; ++i)
    for (int64_t j = 0; j < columns; ++j) {
      Cell &cell = result[i * columns + j];
      cell.shadow = std::max(
          {rowShadows[i], columnShadows[j], c ? c[i * columns + j].shadow : 0});
      std::memcpy(&cell.bits, &sums[i * width + j], sizeof(T));
    }
}

} // namespace

void multiplyTiles(abi::DotType type, int64_t batches, int64_t rows,
                   int64_t columns, int64_t depth, const Cell *a, const Cell *b,
                   const Cell *c, Cell *result) {
  auto *one = type == abi::DotType::F32   ? multiply<float>
              : type == abi::DotType::F64 ? multiply<double>
                                          : multiply<uint32_t>;
  for (int64_t batch = 0; batch < batches; ++batch)
    one(rows, columns, depth, a + batch * rows * depth,
        b + batch * depth * columns, c ? c + batch * rows * columns : nullptr,
        result + batch * rows * columns);
}

} // namespace trireduce::worker
