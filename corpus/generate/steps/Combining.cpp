/// Reductions and scans. Every combiner is associative, and those of reductions
/// are commutative too.

#include "corpus/generate/steps/Steps.h"

namespace trireduce::generate {
namespace {

/// A tile and one of its axes, along which no sum leaves the tile's type.
struct Combined {
  explicit Combined(Builder &b) : tile(asNumber(anyTile(b))) {
    axis = b.random.below(tile.type.rank());
    extent = tile.shape()[axis];
    if (tile.element().limit < extent)
      tile = convert(tile, elementNamed("int32"));
  }

  const Element &element() const { return tile.element(); }
  Value summable() const {
    return fit(tile, Range::within(element().limit / extent));
  }
  Range rangeOfSums() const { return summable().range * Range{1, extent}; }
  ValueType reducedType() const { return withoutAxis(tile.type, axis); }

  Value tile;
  size_t axis = 0;
  int64_t extent = 1;
};

/// Defines the two results of `call`.
void definePair(Builder &b, const std::string &call, Value first,
                Value second) {
  first.text = b.newName("x");
  second.text = b.newName("x");
  b.emit(format("{}, {} = {}", {first, second, call}));
  b.offer(first);
  b.offer(second);
}

std::string plainCombiner(Builder &b) {
  return b.addHelper("add(a, b):\n    return a + b");
}

} // namespace

void addReduce(Builder &b) {
  Combined of(b);
  Value result{"", of.reducedType(), of.tile.range};
  std::string arguments = format("{}", {of.axis});
  size_t choice = b.random.below(8);
  bool keepsAxis = b.random.oneIn(5) && of.tile.type.rank() > 1;
  if (choice == 0 && !b.isGluon) {
    b.define({format("tl.{}({}, {})",
                     {b.random.pick({"argmax", "argmin"}), of.tile, of.axis}),
              result.type.with(elementNamed("int32")),
              {0, of.extent - 1}});
    return;
  }
  if (choice == 1 && !b.isGluon) {
    result.type.shape.clear();
    arguments = "None";
  } else if (keepsAxis && !b.isGluon) {
    result.type = of.tile.type;
    result.type.shape[of.axis] = 1;
    arguments += ", keep_dims=True";
  }
  if (choice == 2 && !of.element().isFloat()) {
    result.text =
        format("tl.xor_sum({}, {})", {fit(of.tile, {0, 127}), arguments});
    result.range = {0, 127};
  } else if (choice >= 4) {
    result.text = format("tl.sum({}, {})", {of.summable(), arguments});
    result.range = of.rangeOfSums();
  } else {
    result.text = format("tl.{}({}, {})",
                         {b.random.pick({"max", "min"}), of.tile, arguments});
  }
  b.define(asDeclared(result));
}

/// Reduces a long row a block at a time, as a norm or a softmax does.
void addReduceLoop(Builder &b) {
  addFor(b);
  if (b.loopDepth() == 0)
    return;
  const Element &element =
      elementNamed(b.random.pick({"float32", "float32", "int32"}));
  Shape shape = b.pickShape(b.pickRank(2));
  // Each thread then has several elements of a row to combine by itself.
  while (b.perThread(shape) < 2)
    shape.back() *= 2;
  Value tile = load(b, tileOf(b, element, shape));
  size_t axis = b.random.oneIn(4) ? 0 : shape.size() - 1;
  Variable &total = carry(b, b.loopDepth(), withoutAxis(tile.type, axis));
  int64_t magnitude = tile.range.magnitude() * shape[axis];
  if (b.random.oneIn(2) && roomIn(b, total) >= magnitude) {
    noteAdded(b, total, magnitude);
    return b.emit(format("{} += tl.sum({}, {})", {total.value, tile, axis}));
  }
  StringRef op = b.random.pick({"max", "min"});
  tile = fit(tile, Range::within(element.limit / 2));
  total.assigned = total.assigned.unite(tile.range);
  b.emit(format("{} = tl.{}imum({}, tl.{}({}, {}))",
                {total.value, op, total.value, op, tile, axis}));
}

void addOwnReduce(Builder &b) {
  Combined of(b);
  ValueType type = of.reducedType();
  if (size_t choice = b.random.below(5); choice == 4) {
    const Element &int32 = elementNamed("int32");
    b.define({format("tl.reduce({}, {}, {})",
                     {convert(of.tile, int32, Range{0, 127}), of.axis,
                      b.addHelper("gcd(a, b):\n"
                                  "    while b != 0:\n"
                                  "        a, b = b, a % b\n"
                                  "    return a")}),
              type.with(int32),
              {0, 127}});
  } else if (choice == 0) {
    b.define(
        {format("tl.reduce({}, {}, {})", {of.tile, of.axis,
                                          b.addHelper("branching_max(a, b):\n"
                                                      "    if a < b:\n"
                                                      "        a = b\n"
                                                      "    return a")}),
         type, of.tile.range});
  } else if (choice == 1) {
    const Element &boolean = elementNamed("int1");
    b.define(
        {format("tl.reduce({}, {}, {})",
                {condition(b, of.tile.type), of.axis,
                 b.addHelper(b.random.pick({"either(a, b):\n    return a | b",
                                            "odd(a, b):\n    return a ^ b"}))}),
         type.with(boolean),
         {0, 1}});
  } else if (choice == 2) {
    b.define({format("tl.reduce({}, {}, {})",
                     {of.summable(), of.axis, plainCombiner(b)}),
              type, of.rangeOfSums()});
  } else {
    Value other = asNumber(operand(b, of.tile.type.with(b.pickElement())));
    definePair(b,
               format("tl.reduce(({}, {}), {}, {})",
                      {of.summable(), other, of.axis,
                       b.addHelper("sum_and_min(a, m, b, n):\n"
                                   "    return a + b, tl.where(m < n, m, n)")}),
               {"", type, of.rangeOfSums()},
               {"", type.with(other.element()), other.range});
  }
}

/// Sums the products of two broadcast tiles, which may be turned into a dot.
void addContraction(Builder &b) {
  Shape shape = {b.pickExtent(), b.pickExtent(), b.pickExtent()};
  constexpr int64_t mostHeld = 32;
  for (size_t axis = 0; b.perThread(shape) > mostHeld; ++axis)
    shape[axis % 3] = std::max<int64_t>(shape[axis % 3] / 2, 1);
  size_t axis = b.random.pick({0, 1, 1, 1, 2});
  const Element &element = elementNamed(b.random.pick({"float32", "int32"}));
  auto factor = [&](size_t without) {
    return format(
        "tl.expand_dims({}, {})",
        {operand(b, withoutAxis({&element, shape}, without), Range::within(7)),
         without});
  };
  size_t first = b.random.pick({2, 2, 1});
  b.define({format("tl.sum({} * {}, {})", {factor(first), factor(0), axis}),
            withoutAxis({&element, shape}, axis),
            Range::within(shape[axis] * 7 * 7)});
}

void addScan(Builder &b) {
  Combined of(b);
  std::string reverse = b.random.oneIn(3) ? ", reverse=True" : "";
  if (b.isGluon)
    b.define({format("tl.associative_scan({}, {}, {}{})",
                     {of.summable(), of.axis, plainCombiner(b), reverse}),
              of.tile.type, of.rangeOfSums()});
  else
    b.define(asDeclared(
        {format("tl.cumsum({}, {}{})", {of.summable(), of.axis, reverse}),
         of.tile.type, of.rangeOfSums()}));
}

void addOwnScan(Builder &b) {
  Combined of(b);
  std::string reverse = b.random.oneIn(3) ? ", reverse=True" : "";
  if (b.random.oneIn(2)) {
    b.define({format("tl.associative_scan({}, {}, {}{})",
                     {of.tile, of.axis,
                      b.addHelper("last_positive(a, b):\n"
                                  "    return tl.where(b > 0, b, a)"),
                      reverse}),
              of.tile.type, of.tile.range});
    return;
  }
  Value starts = condition(b, of.tile.type);
  definePair(b,
             format("tl.associative_scan(({}, {}), {}, {}{})",
                    {of.summable(), starts, of.axis,
                     b.addHelper("segmented_sum(a, f, b, g):\n"
                                 "    return tl.where(g, b, a + b), f | g"),
                     reverse}),
             {"", of.tile.type, of.rangeOfSums()}, starts);
}

void addSort(Builder &b) {
  // The front end takes long to unroll a network for more than this.
  constexpr int64_t longest = 8;
  std::optional<Value> found = b.find([](const Value &one) {
    return !one.type.isPointer && !one.shape().empty() &&
           one.type.rank() <= 2 && one.shape().back() > 1 &&
           one.shape().back() <= longest;
  });
  const Element &element = b.pickElement();
  Value tile = asNumber(
      found ? *found
            : load(b, {&element, {std::min<int64_t>(b.pickExtent(), 16), 4}}));
  tile.text =
      b.random.oneIn(2)
          ? format("tl.flip({}, {})", {tile, tile.type.rank() - 1})
          : format("tl.sort({}, descending={})", {tile, b.random.oneIn(2)});
  b.define(asDeclared(tile));
}

void addHistogram(Builder &b) {
  const Element &int32 = elementNamed("int32");
  std::optional<Value> found = b.find([](const Value &one) {
    return !one.type.isPointer && one.type.rank() == 1;
  });
  Value values = found ? *found : load(b, tileOf(b, int32, b.pickShape(1)));
  ValueType type = tileOf(b, int32, {std::max<int64_t>(b.pickExtent(), 2)});
  b.define({format("tl.histogram({}, {}{}{})",
                   {convert(values, int32, Range{0, type.shape[0] - 1}),
                    type.shape[0],
                    b.sometimes(Feature::Masks)
                        ? ", mask=" + condition(b, values.type).text
                        : "",
                    b.isGluon ? ", layout=" + type.layout : ""}),
            type,
            {0, values.shape()[0]}});
}

} // namespace trireduce::generate
