#include "oracles/devices/simt/emulator/Matrices.h"

namespace trireduce::simt {
namespace {

/// No matrix of an instruction that takes registers has more elements.
constexpr size_t maxElements = 2048;

/// Keeps a tile of `rows` x `columns` sums in the host's registers.
template <typename T, size_t rows, size_t columns>
[[gnu::always_inline]] inline void
accumulateTiles(size_t m, size_t n, size_t k, const T *a, const T *b, T *c) {
  using Vector [[gnu::vector_size(columns * sizeof(T))]] = T;
  for (size_t row = 0; row < m; row += rows)
    for (size_t column = 0; column < n; column += columns) {
      Vector sums[rows], factors;
      for (size_t i = 0; i < rows; ++i)
        std::memcpy(&sums[i], c + (row + i) * n + column, sizeof(Vector));
      for (size_t step = 0; step < k; ++step) {
        std::memcpy(&factors, b + step * n + column, sizeof(Vector));
        for (size_t i = 0; i < rows; ++i)
          sums[i] += a[(row + i) * k + step] * factors;
      }
      for (size_t i = 0; i < rows; ++i)
        std::memcpy(c + (row + i) * n + column, &sums[i], sizeof(Vector));
    }
}

template <typename T>
TRI_REDUCE_WIDE_VECTORS void accumulateWide(size_t m, size_t n, size_t k,
                                            const T *a, const T *b, T *c) {
  accumulateTiles<T, 8, 32 / sizeof(T)>(m, n, k, a, b, c);
}

template <typename T>
void multiply(Issue &issue, const MatrixLayout &layout) {
  issue.requireWholeWarps("a matrix instruction");
  size_t lanes = issue.block.warpSize, m = layout.m, n = layout.n, k = layout.k;
  std::array<size_t, 3> sizes = {m * k, k * n, m * n};
  std::array<std::array<T, maxElements>, 3> matrices;
  issue.active.forEachWarp([&](unsigned warp) {
    size_t first = warp * lanes, input = 0;
    for (size_t matrix = 0; matrix < 3; ++matrix) {
      const uint16_t *indices = layout.indices[matrix].data();
      T *elements = matrices[matrix].data();
      bool hasCopies =
          layout.indices[matrix].size() > sizes[matrix] * layout.batches;
      for (size_t i = 0; i < layout.counts[matrix]; ++i, indices += lanes) {
        const T *values = issue.inputLanes<T>(input++) + first;
        for (size_t lane = 0; lane < lanes; ++lane)
          elements[indices[lane]] = values[lane];
        for (size_t lane = 0; hasCopies && lane < lanes; ++lane)
          if (std::bit_cast<lanewise::Unsigned<sizeof(T)>>(values[lane]) !=
              lanewise::read<lanewise::Unsigned<sizeof(T)>>(elements,
                                                            indices[lane]))
            issue.fault("copies of a matrix operand disagree", first + lane,
                        "its element " + Twine(i) +
                            " is not that of the other half of the warp");
      }
    }
    for (size_t batch = 0; batch < layout.batches; ++batch)
      accumulate(m, n, k, &matrices[0][batch * sizes[0]],
                 &matrices[1][batch * sizes[1]],
                 &matrices[2][batch * sizes[2]]);
    const uint16_t *indices = layout.indices[2].data();
    for (size_t i = 0; i < layout.counts[2]; ++i, indices += lanes) {
      T *results = issue.resultLanes<T>(i) + first;
      for (size_t lane = 0; lane < lanes; ++lane)
        results[lane] = matrices[2][indices[lane]];
    }
  });
}

} // namespace

template <typename T>
void accumulate(unsigned m, unsigned n, unsigned k, const T *a, const T *b,
                T *c) {
  if (m % 8 == 0 && n % 8 == 0 && hasWideVectors())
    accumulateWide(m, n, k, a, b, c);
  else
    accumulateTiles<T, 4, 16 / sizeof(T)>(m, n, k, a, b, c);
}

template void accumulate(unsigned, unsigned, unsigned, const float *,
                         const float *, float *);
template void accumulate(unsigned, unsigned, unsigned, const uint32_t *,
                         const uint32_t *, uint32_t *);

MatrixLayout::MatrixLayout(std::array<unsigned, 3> mnk, unsigned lanes,
                           std::array<unsigned, 3> counts, Placement a,
                           Placement b, Placement c)
    : m(mnk[0]), n(mnk[1]), k(mnk[2]), batches(counts[2] * lanes / (m * n)),
      counts(counts) {
  std::array<std::tuple<Placement, unsigned, unsigned>, 3> matrices = {
      {{a, m, k}, {b, k, n}, {c, m, n}}};
  for (auto [matrix, count, list] : llvm::zip(matrices, counts, indices)) {
    auto [placeOf, rows, columns] = matrix;
    size_t size = size_t{batches} * rows * columns;
    std::vector<bool> isHeld(size);
    for (unsigned index = 0; index < count * lanes; ++index) {
      Place place = placeOf(index % lanes, index / lanes);
      list.push_back((place.batch * rows + place.row) * columns + place.column);
      if (list.back() < size)
        isHeld[list.back()] = true;
    }
    if (size == 0 || size > maxElements || *llvm::max_element(list) >= size ||
        llvm::is_contained(isHeld, false))
      refuse("operands that do not fit its shape");
  }
}

const MatrixLayout &layoutNamed(const Twine &name,
                                llvm::function_ref<MatrixLayout()> create) {
  static llvm::StringMap<MatrixLayout> layouts;
  std::string key = name.str();
  auto known = layouts.find(key);
  return (known != layouts.end() ? known
                                 : layouts.try_emplace(key, create()).first)
      ->second;
}

Regs multiplyMatrices(Emitter &emitter, const MatrixLayout &layout,
                      ArrayRef<Reg> a, ArrayRef<Reg> b, ArrayRef<Reg> c) {
  Regs inputs(a);
  llvm::append_range(inputs, b);
  llvm::append_range(inputs, c);
  if (std::array<size_t, 3>{a.size(), b.size(), c.size()} !=
          std::array<size_t, 3>{layout.counts[0], layout.counts[1],
                                layout.counts[2]} ||
      llvm::any_of(inputs, [&](Reg reg) { return reg.type != c[0].type; }))
    refuse("operands that do not fit its shape");
  auto *function = c[0].type == f32   ? multiply<float>
                   : c[0].type == f64 ? multiply<double>
                                      : multiply<uint32_t>;
  return emitter.act(
      SmallVector<ScalarType, 32>(c.size(), c[0].type), inputs,
      [function, &layout](Issue &issue) { function(issue, layout); });
}

} // namespace trireduce::simt
