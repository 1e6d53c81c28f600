/// `mma` and `wgmma`. The layouts are those of the manual's "Matrix Fragments"
/// and "Shared Memory Matrix Layout". The sums are as exact as f32 allows,
/// though the hardware keeps fewer bits for some types.

#include "oracles/devices/simt/emulator/Matrices.h"
#include "oracles/devices/simt/emulator/Reals.h"
#include "oracles/devices/simt/nvidia/Rows.h"

namespace trireduce::simt::ptx {
namespace {

using Place = MatrixLayout::Place;

/// The type of the elements of a matrix.
struct Element {
  explicit Element(StringRef name)
      : isInteger(name.starts_with("s") || name.starts_with("u")),
        isSigned(name.starts_with("s")),
        bits(name.starts_with("e") ? 8 : ptxType(name).bits),
        format(&formatNamed(name)) {}

  /// Returns how many of them lie side by side in a register.
  unsigned perRegister() const { return std::max(32 / bits, 1U); }

  /// Returns the elements of a list of registers, as f32, f64 or i32.
  Regs read(const Statement &statement, size_t index) const {
    Emitter &emitter = statement.emitter;
    if (bits == 64)
      return statement.readList(index, f64);
    Regs elements = repack(emitter, statement.readList(index, i32),
                           ScalarType::integer(bits));
    for (Reg &element : elements)
      element = isInteger ? resize(emitter, element, i32, isSigned)
                          : fromFormat(emitter, element, *format);
    return elements;
  }

  void write(const Statement &statement, Regs elements) const {
    if (bits == 16) {
      for (Reg &element : elements)
        element = convertFloat(statement.emitter, element, f16);
      elements = repack(statement.emitter, elements, i32);
    }
    statement.write(0, elements);
  }

  /// Turns `count` of them in memory into the bits of an f32 or an i32 each.
  void widen(const char *source, size_t count, uint32_t *target,
             size_t stride) const {
    auto each = [&]<typename T>(T /*pattern*/, auto convert) {
      for (size_t index = 0; index < count; ++index) {
        T pattern;
        std::memcpy(&pattern, source + index * sizeof(T), sizeof(T));
        target[index * stride] = std::bit_cast<uint32_t>(convert(pattern));
      }
    };
    if (isInteger)
      each(uint8_t(), [&](uint8_t x) {
        return isSigned ? llvm::SignExtend32<8>(x) : int32_t{x};
      });
    else if (bits == 8)
      each(uint8_t(),
           [&](uint8_t x) { return static_cast<float>(format->decode(x)); });
    else if (bits == 32)
      each(uint32_t(), [](uint32_t x) { return x & ~0x1FFFU; });
    else if (format == &halfFormat)
      each(uint16_t(), halfToSingle);
    else
      each(uint16_t(), [](uint32_t x) { return x << 16; });
  }

  bool isInteger, isSigned;
  unsigned bits;
  const Format *format;
};

/// In A, four lanes share a row, and each register of theirs holds `run`
/// neighbours. With 16 rows, the registers take turns between the two halves.
Place placeInA(unsigned lane, unsigned element, unsigned run, unsigned rows) {
  unsigned reg = element / run, halves = rows / 8;
  return {lane / 4 + 8 * (reg % halves),
          (reg / halves * 4 + lane % 4) * run + element % run};
}

Place placeInResult(unsigned lane, unsigned element) {
  return {lane / 4 + 8 * (element / 2 % 2),
          element / 4 * 8 + lane % 4 * 2 + element % 2};
}

unsigned numberIn(StringRef text) {
  unsigned number = 0;
  text.getAsInteger(10, number);
  return number;
}

/// An operand of `wgmma` in shared memory.
struct SharedOperand {
  /// Reads `count` rows of A or columns of B, from `first` on. The element at
  /// `index` and `k` goes to `target[index * strides[0] + k * strides[1]]`.
  /// With no target, only the access is noted.
  void read(const Issue &issue, unsigned thread, uint64_t descriptor,
            unsigned first, unsigned count, uint32_t *target,
            std::array<size_t, 2> strides) const {
    auto field = [&](unsigned shift) -> uint32_t {
      return (descriptor >> shift & 0x3FFF) << 4;
    };
    uint32_t start = field(0), leading = field(16), stride = field(32),
             mode = descriptor >> 62, span = mode == 0 ? 16 : 256 >> mode;
    if (descriptor >> 49 & 7)
      refuse("a descriptor of wgmma with a base offset");
    unsigned size = element.bits / 8, perChunk = 16 / size, depth = 32 / size;
    auto readChunk = [&](uint32_t offset, unsigned index, unsigned k) {
      // The swizzle applies to the bits of the address itself.
      uint32_t address = start + offset;
      address ^= (address >> 7) % (span / 16) << 4;
      const char *bytes = issue.block.shared.touch(
          issue.checkShared(address, 16, 16, thread), 16);
      if (target)
        element.widen(bytes, perChunk,
                      target + (index - first) * strides[0] + k * strides[1],
                      strides[!isTransposed]);
    };
    if (!isTransposed) {
      for (unsigned index = first; index < first + count; ++index)
        for (unsigned chunk = 0; chunk < 2; ++chunk)
          readChunk(index / 8 * stride + index % 8 * span +
                        chunk * (mode == 0 ? leading : 16),
                    index, chunk * perChunk);
      return;
    }
    // With no swizzle, the two offsets change places.
    if (mode == 0)
      std::swap(leading, stride);
    for (unsigned k = 0; k < depth; ++k)
      for (unsigned index = first; index < first + count; index += perChunk)
        readChunk(index * size / span * leading + index * size % span +
                      k / 8 * stride + k % 8 * span,
                  index, k);
  }

  Element element;
  bool isTransposed = false;
};

/// One `wgmma`. Its inputs are the descriptor of B, whether to add to the old
/// result, that result, and then A or its descriptor. Each warp has 16 rows.
struct WarpGroupProduct {
  void operator()(Issue &issue) const {
    issue.requireWholeWarps("a matrix instruction");
    size_t depth = 256 / a.element.bits, held = columns / 2;
    std::vector<uint32_t> left(16 * depth), right(depth * columns),
        sums(size_t{16} * columns);
    std::optional<uint64_t> known;
    issue.active.forEachWarp([&](unsigned warp) {
      unsigned first = 32 * warp;
      if (issue.active.lanesOf(warp ^ 1) == 0 ||
          issue.active.lanesOf(warp ^ 2) == 0)
        issue.fault("a matrix instruction that only some threads reach", first,
                    "another warp of its group does not reach it");
      issue.beginShared(AccessKind::Read,
                        issue.block.ordering.start(Queue::Products, warp));
      uint64_t descriptor = issue.input(0, first);
      b.read(issue, first, descriptor, 0, columns,
             std::exchange(known, descriptor) == descriptor ? nullptr
                                                            : right.data(),
             {1, columns});
      if (isSharedA)
        a.read(issue, first, issue.input(2 + held, first), warp % 4 * 16, 16,
               left.data(), {depth, 1});
      for (unsigned i = 0; !isSharedA && i < depth / 2; ++i)
        for (unsigned lane = 0; lane < 32; ++lane) {
          Place place = placeInA(lane, i, a.element.perRegister(), 16);
          left[place.row * depth + place.column] =
              issue.inputLanes(2 + held + i)[first + lane];
        }
      for (uint32_t &number : left)
        number ^= sign;
      auto forEachSum = [&](auto lanesOf, auto visit) {
        for (unsigned i = 0; i < held; ++i) {
          auto *lanes = lanesOf(i) + first;
          for (unsigned lane = 0; lane < 32; ++lane) {
            Place place = placeInResult(lane, i);
            visit(sums[place.row * columns + place.column], lanes[lane]);
          }
        }
      };
      uint32_t keeps = -issue.inputLanes(1)[first];
      forEachSum([&](unsigned i) { return issue.inputLanes(2 + i); },
                 [&](uint32_t &sum, uint32_t old) { sum = old & keeps; });
      if (a.element.isInteger)
        accumulate(16, columns, depth, left.data(), right.data(), sums.data());
      else
        accumulate(16, columns, depth, reinterpret_cast<float *>(left.data()),
                   reinterpret_cast<float *>(right.data()),
                   reinterpret_cast<float *>(sums.data()));
      forEachSum([&](unsigned i) { return issue.resultLanes(i); },
                 [](uint32_t sum, uint32_t &result) { result = sum; });
    });
  }

  SharedOperand a, b;
  unsigned columns = 0;
  bool isSharedA = false;
  /// The sign bit of an f32 if the product is negated, and otherwise 0.
  uint32_t sign = 0;
};

} // namespace

void multiplyInWarp(const Statement &statement) {
  Emitter &emitter = statement.emitter;
  unsigned m = numberIn(statement.name[1]), k = numberIn(statement.name[2]);
  Element left(statement.name[5]), right(statement.name[6]),
      old(statement.name[7]);
  unsigned run = left.perRegister();
  const MatrixLayout &layout = layoutNamed(statement.name[0], [&] {
    return MatrixLayout(
        {m, 8, k}, 32, {m * k / 32, k / 4, m / 4},
        [&](unsigned lane, unsigned i) { return placeInA(lane, i, run, m); },
        [&](unsigned lane, unsigned i) {
          Place place = placeInA(lane, i, run, 8);
          return Place{place.column, place.row};
        },
        placeInResult);
  });
  Regs sums = old.read(statement, 3);
  bool saturates = statement.has("satfinite");
  Regs results = multiplyMatrices(
      emitter, layout, left.read(statement, 1), right.read(statement, 2),
      saturates ? Regs(sums.size(), emitter.constant(i32, 0)) : sums);
  // The products of bytes cannot overflow, but their sum with C can.
  for (auto [result, sum] : llvm::zip(results, sums))
    if (saturates)
      result = emitter.map<int32_t, int32_t>(
          i32,
          [](int32_t x, int32_t y) {
            return static_cast<int32_t>(
                std::clamp<int64_t>(int64_t{x} + y, INT32_MIN, INT32_MAX));
          },
          result, sum);
  Element(statement.name[4]).write(statement, results);
}

void multiplyInWarpGroup(const Statement &statement) {
  Element result(statement.name[3]);
  WarpGroupProduct product{.a = {Element(statement.name[4])},
                           .b = {Element(statement.name[5])},
                           .columns = numberIn(statement.name[1]),
                           .isSharedA = statement.lengthOf(1) == 1};
  // Floats go on with a sign for each operand. Halves then say of each operand
  // in shared memory whether it is transposed.
  if (!result.isInteger && statement.immediate(4) != statement.immediate(5))
    product.sign = 1U << 31;
  if (product.a.element.bits == 16) {
    product.a.isTransposed = product.isSharedA && statement.immediate(6) != 0;
    product.b.isTransposed = statement.immediate(6 + product.isSharedA) != 0;
  }
  Regs inputs = {statement.read(2, i64), statement.read(3, i1)},
       sums = result.read(statement, 0),
       left = product.isSharedA ? Regs{statement.read(1, i64)}
                                : product.a.element.read(statement, 1);
  unsigned depth = numberIn(statement.name[2]);
  if (product.columns % 8 != 0 || sums.size() != product.columns / 2 ||
      depth * product.a.element.bits != 256 ||
      product.a.element.bits != product.b.element.bits ||
      (!product.isSharedA && left.size() != depth / 2))
    refuse("operands that do not fit its shape");
  inputs.append(sums);
  inputs.append(left);
  result.write(statement, statement.emitter.act(SmallVector<ScalarType, 128>(
                                                    sums.size(), sums[0].type),
                                                inputs, product));
}

} // namespace trireduce::simt::ptx
