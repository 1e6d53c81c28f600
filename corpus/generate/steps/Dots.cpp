/// Matrix products. Their operands are so small that every precision is exact.

#include "corpus/generate/steps/Steps.h"

namespace trireduce::generate {
namespace {

constexpr int64_t largestOperand = 7;

/// A product of M by K and K by N.
struct Product {
  Shape of(int64_t rows, int64_t columns) const {
    return batch > 0 ? Shape{batch, rows, columns} : Shape{rows, columns};
  }

  /// It is 0 for matrices.
  int64_t batch = 0, m = 0, n = 0, k = 0;
};

/// Takes the shape of a tile that is in scope for the left operand, if there is
/// one, so that products get chained.
Product pickProduct(Builder &b, int64_t leastDepth) {
  int64_t least = b.sometimes(Feature::SmallTiles) ? 1 : 16;
  Product product{
      b.sometimes(Feature::HighRanks) ? b.random.pick({1, 2, 4}) : 0,
      std::max(b.pickExtent(), least), std::max(b.pickExtent(), least),
      std::clamp<int64_t>(b.pickExtent(), leastDepth, 128)};
  // The large instructions need this many rows.
  if (b.random.oneIn(2) && least > 1 && b.capability() >= 90)
    product.m = std::max<int64_t>(product.m, b.random.pick({64, 64, 128}));
  for (OpenBlock &block : b.blocks)
    for (const Variable &variable : block.variables)
      if (const Shape &shape = variable.value.shape();
          !variable.isUsed && shape.size() == product.of(1, 1).size() &&
          shape.back() >= leastDepth && shape.back() <= 128)
        product = {shape.size() == 3 ? shape[0] : 0, shape.end()[-2], product.n,
                   shape.back()};
  return product;
}

/// Halves the largest extent until each thread has at most `most` products.
void shrink(Builder &b, Product &product, int64_t leastDepth, int64_t most) {
  constexpr int64_t mostHeld = 64;
  while (b.perThread(product.of(product.m, product.n)) * product.k > most ||
         b.perThread(product.of(std::max(product.m, product.k),
                                std::max(product.n, product.k))) > mostHeld) {
    int64_t &largest =
        product.k > std::max({leastDepth, product.m, product.n}) ? product.k
        : product.m > 2 * product.n || product.n <= 16           ? product.m
                                                                 : product.n;
    if (largest > 16)
      largest /= 2;
    else if (product.k > leastDepth)
      product.k /= 2;
    else if (product.batch > 1)
      product.batch /= 2;
    else
      return;
  }
}

/// Returns how many products a thread may have, with matrix instructions.
int64_t mostProducts(const Builder &b) {
  bool isWide =
      b.capability() >= 90 || b.isFor("hip:gfx94") || b.isFor("hip:gfx95");
  return isWide && b.has(Feature::LargeTiles)                 ? 4096
         : b.capability() >= 90 || b.has(Feature::LargeTiles) ? 1024
                                                              : 256;
}

Value factor(Builder &b, const Element &element, Shape shape, bool isLeft) {
  Range range = Range::within(largestOperand);
  size_t choice = b.random.below(6);
  if (choice == 0 && shape.size() == 2) {
    Value stored = fit(load(b, {&element, {shape[1], shape[0]}}), range);
    return {format("tl.trans({})", {stored}), {&element, shape}, stored.range};
  }
  if (choice == 1)
    return convert(load(b, {&b.pickElement(), shape}), element, range);
  // In a loop, it is the loads that get pipelined.
  return isLeft || choice == 2 ? operand(b, {&element, shape}, range)
                               : fit(load(b, {&element, shape}), range);
}

const Element &pickFactorElement(Builder &b) {
  const Element *chosen = &elementNamed(
      b.random.pick({"float16", "float16", "bfloat16", "float32"}));
  if (const Element &fp8 = allElements().take_back(4)[b.random.below(4)];
      b.sometimes(Feature::Fp8, 1) && b.supports(fp8))
    chosen = &fp8;
  if (b.sometimes(Feature::NarrowIntegers, 3))
    chosen = &elementNamed("int8");
  if (b.sometimes(Feature::Wide, 4))
    chosen = &elementNamed("float64");
  return *chosen;
}

/// `call` has a place for the accumulator. In a loop, that is mostly carried.
void accumulate(Builder &b, const std::string &call, const ValueType &type,
                int64_t magnitude) {
  size_t loop = b.loopDepth(), choice = b.random.below(8);
  if (loop > 0 && choice > 1) {
    Variable &sum =
        carry(b, b.random.oneIn(4) ? b.functionDepth() + 1 : loop, type);
    if (roomIn(b, sum) >= magnitude) {
      noteAdded(b, sum, magnitude);
      // A persistent kernel starts again from zero for each of its tiles.
      if (choice == 2)
        b.emit(format("{} = tl.where({}, {}, {})",
                      {sum.value, condition(b), constant(type, 0), sum.value}));
      sum.assigned = sum.assigned.unite({});
      return b.emit(
          choice == 3
              ? format("{} += {}", {sum.value, format(call, {""})})
              : format("{} = {}",
                       {sum.value, format(call, {", acc=" + sum.value.text})}));
    }
  }
  Value result{format(call, {""}), type, Range::within(magnitude)};
  if (choice % 3 == 0) {
    Value start =
        operand(b, type, Range::within(type.element->limit - magnitude));
    result = {format(call, {", acc=" + start.text}), type,
              result.range + start.range};
  }
  b.define(result);
}

struct ScaledFormat {
  StringRef name, element;
  /// The values that its elements hold, and the largest number that they mean.
  Range contents;
  int64_t largest;
};

/// A byte of e2m1 holds two numbers, which are multiples of a half.
constexpr ScaledFormat scaledFormats[] = {
    {"e2m1", "uint8", {0, 255}, 6},     {"e2m1", "uint8", {0, 255}, 6},
    {"e4m3", "float8e4nv", {-3, 4}, 4}, {"e5m2", "float8e5", {-3, 4}, 4},
    {"bf16", "bfloat16", {-3, 4}, 4},   {"fp16", "float16", {-3, 4}, 4}};

/// A scale of 128 doubles the numbers of its block, and one of 129 does twice.
constexpr Range scales = {128, 129};

/// Returns pointers with no mask, since a scale of 0 is no whole number.
std::string loadUnmasked(Builder &b, const ValueType &type, Range contents) {
  Value slot = b.slot();
  b.reserve(slot.range.high * 16);
  return b
      .name({format("tl.load({} + {} * 16)",
                    {inputPointers(b, type, contents), slot}),
             type})
      .text;
}

void multiplyScaled(Builder &b, bool isBatched) {
  int64_t leastDepth = b.random.pick({32, 32, 64, 64, 128});
  Product product = pickProduct(b, leastDepth);
  product.batch = isBatched ? std::max<int64_t>(product.batch, 1) : 0;
  // Most targets first widen the operands, element by element.
  shrink(b, product, leastDepth,
         mostProducts(b) / (b.capability() >= 100 ? 1 : 4));
  std::string sides[2];
  int64_t magnitude = product.k;
  for (auto [index, side] : llvm::enumerate(sides)) {
    ScaledFormat form = b.random.pick(scaledFormats);
    if (!b.supports(elementNamed(form.element)))
      form = scaledFormats[0];
    bool isPacked = form.name == "e2m1", isLeft = index == 0,
         isScaled =
             isPacked || (!form.name.ends_with("16") && !b.random.oneIn(4));
    int64_t outer = isLeft ? product.m : product.n,
            depth = product.k / (isPacked ? 2 : 1);
    ValueType type{&elementNamed(form.element), isLeft
                                                    ? product.of(outer, depth)
                                                    : product.of(depth, outer)};
    side = format("{}, {}, '{}'",
                  {isPacked ? load(b, type, form.contents)
                            : operand(b, type, Range::within(form.largest)),
                   isScaled ? loadUnmasked(b,
                                           {&elementNamed("uint8"),
                                            product.of(outer, product.k / 32)},
                                           scales)
                            : "None",
                   form.name});
    magnitude *= form.largest * 4;
  }
  accumulate(b,
             format("tl.dot_scaled({}, {}{}{})",
                    {sides[0], sides[1], "{}",
                     b.random.oneIn(4) ? ", fast_math=True" : ""}),
             {&elementNamed("float32"), product.of(product.m, product.n)},
             magnitude);
}

} // namespace

void addDot(Builder &b) {
  const Element &element = pickFactorElement(b);
  int64_t leastDepth = element.bits == 8 ? 32 : 16, most = mostProducts(b);
  Product product = pickProduct(b, leastDepth);
  std::string more;
  const Element *result = &elementNamed(element.bits == 64  ? "float64"
                                        : element.isFloat() ? "float32"
                                                            : "int32");
  if (element.name == "float32") {
    StringRef precision =
        b.isFor("cuda:") ? b.random.pick({"tf32", "tf32", "tf32x3", "ieee",
                                          "bf16x3", "bf16x6"})
                         : b.random.pick({"ieee", "ieee", "bf16x3", "bf16x6"});
    more = format(", input_precision='{}'", {precision});
    // Several products make up one of these, if instructions do it at all.
    most = precision == "tf32" ? most : precision == "ieee" ? 64 : most / 4;
  } else if (element.bits == 64) {
    most = 64;
  } else if (element.isFp8() && b.random.oneIn(3)) {
    more = ", max_num_imprecise_acc=32";
  } else if (element.name == "float16" && product.k <= 32 &&
             b.random.oneIn(4)) {
    result = &element;
  }
  shrink(b, product, leastDepth, most);
  if (result->name != "float32")
    more += format(", out_dtype={}", {*result});
  Value left = factor(b, element, product.of(product.m, product.k), true),
        right = factor(b, element, product.of(product.k, product.n), false);
  accumulate(b, format("tl.dot({}, {}{}{})", {left, right, "{}", more}),
             {result, product.of(product.m, product.n)},
             product.k * left.range.magnitude() * right.range.magnitude());
}

void addDotLoop(Builder &b) {
  addFor(b);
  addDot(b);
}

/// This is the shape of a persistent kernel, with a loop over its tiles.
void addDotNest(Builder &b) {
  size_t depth = b.blocks.size();
  addFor(b);
  addDotLoop(b);
  if (b.blocks.size() > depth + 1 && !b.random.oneIn(3))
    addEnd(b);
}

void addScaledDot(Builder &b) { multiplyScaled(b, /*isBatched=*/false); }

/// Not every release has it, so it is a step of its own.
void addBatchedScaledDot(Builder &b) { multiplyScaled(b, /*isBatched=*/true); }

} // namespace trireduce::generate
