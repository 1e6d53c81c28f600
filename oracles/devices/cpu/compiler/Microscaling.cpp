/// Lowers the ops on block-scaled numbers: scaled products, and conversions of
/// fp4 and of scaled fp8.

#include "oracles/devices/cpu/compiler/Dot.h"
#include "oracles/devices/cpu/compiler/SharedMemory.h"

#include <cmath>

namespace trireduce::compiler {
namespace {

/// The element types in the order of Triton's `ScaleDotElemType`. Those of six
/// bits are empty, since Triton does not say how they are packed.
constexpr StringRef fp4 = "e2m1";
constexpr std::array<StringRef, 7> formats = {"f8E4M3FN", "f8E5M2", "",   "",
                                              fp4,        "bf16",   "f16"};

StringRef formatOf(const Op &op, StringRef attribute) {
  auto number = static_cast<size_t>(numberOf(op, attribute, -1));
  return number < formats.size() ? formats[number] : "";
}

Val decodeFp4(Lowering &l, const Val &nibble) {
  // Each hexadecimal digit is twice the size of the number at its position.
  constexpr int64_t doubled = 0xC8643210;
  Val position = l.arith("andi", nibble, l.integer(7));
  Val digit = l.arith("andi",
                      l.arith("shrui", l.integer(doubled),
                              l.arith("muli", position, l.integer(4))),
                      l.integer(15));
  return l.arith("mulf", l.op("arith.sitofp", digit, "f32"),
                 l.select(l.compare("eq", nibble, position), l.real(0.5, "f32"),
                          l.real(-0.5, "f32")));
}

/// Returns the four bits at `point` of a tensor that has two numbers in each
/// byte along `axis`. The low bits come first.
Element nibbleAt(Lowering &l, const View &packed, ArrayRef<Val> point,
                 size_t axis) {
  std::vector<Val> place = point.vec();
  place[axis] = l.arith("shrui", point[axis], l.integer(1));
  Element byte = l.read(l.cell(packed, place), "i8");
  Val shift =
      l.arith("muli", l.arith("andi", point[axis], l.integer(1)), l.integer(4));
  return {l.arith("andi",
                  l.arith("shrui", l.resize(byte.value, "i64", false), shift),
                  l.integer(15)),
          byte.shadow};
}

/// Returns the numbers that `packed` holds in pairs along `axis`, as f32.
Slot unpackFp4(Lowering &l, const Slot &packed, size_t axis) {
  Type type = packed.type.withElement("f32");
  type.shape[axis] *= 2;
  Slot numbers = l.allocate(type);
  View view = l.viewOf(packed);
  l.nest(type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Element nibble = nibbleAt(l, view, point, axis);
    l.put(numbers, position, {decodeFp4(l, nibble.value), nibble.shadow});
  });
  return numbers;
}

/// Returns 2 to the power of `exponent` - 127, or NaN if that is 255.
Val decodeE8M0(Lowering &l, const Val &exponent) {
  Val power = l.op("arith.bitcast",
                   l.arith("shli", exponent, l.integer(23, "i32")), "f32");
  power = l.select(l.compare("eq", exponent, l.integer(0, "i32")),
                   l.real(0x1p-127, "f32"), power);
  return l.select(l.compare("eq", exponent, l.integer(255, "i32")),
                  l.real(NAN, "f32"), power);
}

/// Reads a scale. A byte is in the format E8M0.
Element readScale(Lowering &l, const Val &cell, StringRef type) {
  Element scale = l.read(cell, type);
  scale.value = floatFormat(type)
                    ? l.resize(scale.value, "f32")
                    : decodeE8M0(l, l.resize(scale.value, "i32", false));
  return scale;
}

/// Writes `numbers` times `scales` to `result`. Along each axis, one scale
/// serves as many neighbours as it takes to cover the result. With
/// `isTransposed`, the last two axes of the scales are in the other order.
void applyScales(Lowering &l, const Op &op, const Slot &result,
                 const Slot &numbers, const Slot &scales, bool isTransposed) {
  ArrayRef<int64_t> shape = result.type.shape;
  std::vector<int64_t> extents = scales.type.shape;
  View view = l.viewOf(scales);
  if (isTransposed && extents.size() >= 2) {
    std::swap(extents.back(), extents[extents.size() - 2]);
    std::swap(view.strides.back(), view.strides[extents.size() - 2]);
  }
  if (shape != ArrayRef(numbers.type.shape) ||
      !llvm::equal(shape, extents, [](int64_t whole, int64_t blocks) {
        return whole % blocks == 0;
      }))
    return l.refuse("this shape of scales in " + op.name());
  l.nest(shape, [&](ArrayRef<Val> point, const Val &position) {
    std::vector<Val> block;
    for (auto [index, whole, blocks] : llvm::zip(point, shape, extents))
      block.push_back(l.arith("divui", index, l.integer(whole / blocks)));
    Element number = l.get(numbers, position),
            scale = readScale(l, l.cell(view, block), scales.type.element);
    l.put(
        result, position,
        {l.arith("mulf", number.value, scale.value), l.worst({number, scale})});
  });
}

void convert(Lowering &l, const Slot &to, const Slot &from) {
  l.loop(to.type.count(),
         [&](const Val &index) { l.put(to, index, l.get(from, index)); });
}

/// One side of a scaled product.
struct Factor {
  ir::ValueId numbers;
  StringRef format;
  /// It is null if this side has no scales.
  ir::ValueId scales;
};

/// Returns one side of a product whose result has `shape`, as scaled f32. A
/// target without scaled products computes them in `emulation`.
Slot decodeFactor(Lowering &l, const Op &op, const Factor &factor, bool isRight,
                  ArrayRef<int64_t> shape, StringRef emulation) {
  Slot numbers = shownBy(l, factor.numbers);
  size_t outer = shape.size() - (isRight ? 1 : 2),
         inner = shape.size() - (isRight ? 2 : 1);
  if (bitsOf(numbers.type.element) !=
      (factor.format == fp4 ? 8 : bitsOf(factor.format)))
    l.refuse("this format of " + op.name());
  else if (factor.format == fp4)
    numbers = unpackFp4(
        l, numbers, numbers.type.shape[outer] == shape[outer] ? inner : outer);
  else
    numbers.type.element = factor.format;

  Slot scaled = l.allocate(numbers.type.withElement("f32"));
  if (factor.scales)
    applyScales(l, op, scaled, numbers,
                scalesIn(l, factor.scales, shape[outer]), isRight);
  else
    convert(l, scaled, numbers);
  l.when(l.compare("ne", l.call("triIsVaried", {}, "i64"), l.integer(0)), [&] {
    Slot narrow = l.allocate(numbers.type.withElement(emulation));
    convert(l, narrow, scaled);
    convert(l, scaled, narrow);
  });
  return scaled;
}

void emitScaledDot(Lowering &l, const Op &op, const Slot &result,
                   const Factor &left, const Factor &right, const Slot &addend,
                   const Slot *usesAddend) {
  StringRef emulation =
      left.format == "f16" || right.format == "f16" ? "f16" : "bf16";
  Slot a = decodeFactor(l, op, left, false, result.type.shape, emulation),
       b = decodeFactor(l, op, right, true, result.type.shape, emulation);
  if (a.type.shape.back() != b.type.shape[b.type.shape.size() - 2])
    return l.refuse("these shapes of " + op.name());
  emitDot(l, result, a, b, addend, usesAddend, /*isTf32=*/false);
}

void lowerScaledDot(Lowering &l, const Op &op) {
  auto factor = [&](int side, StringRef name, StringRef nameIn33) {
    ir::Span scales = ir::segmentOf(op, 3 + side);
    return Factor{op.operands[side],
                  formatOf(op, op.has(name) ? name : nameIn33),
                  scales.size > 0 ? op.operands[scales.begin] : ir::ValueId()};
  };
  emitScaledDot(l, op, l[op.results[0]], factor(0, "a_elem_type", "lhs_type"),
                factor(1, "b_elem_type", "rhs_type"), l[op.operands[2]],
                nullptr);
}

/// Lowers `ttng.tc_gen5_mma_scaled`. The operands are a, b, the accumulator, an
/// optional token, the two scales, `useD` and a predicate.
void lowerTensorMemoryDot(Lowering &l, const Op &op) {
  ArrayRef<ir::ValueId> rest =
      ArrayRef(op.operands)
          .drop_front(l[op.operands[3]].type.kind == Type::Kind::Token ? 4 : 3);
  const Slot &accumulator = l[op.operands[2]];
  l.when(l.isOn(&l[rest[3]], {}), [&] {
    Slot sums = l.contentsOf(accumulator);
    emitScaledDot(
        l, op, sums, {op.operands[0], formatOf(op, "a_type"), rest[0]},
        {op.operands[1], formatOf(op, "b_type"), rest[1]}, sums, &l[rest[2]]);
    l.copy(l.viewOf(accumulator), l.viewOf(sums), sums.type.shape);
  });
}

/// Lowers `amdg.upcast_mxfp`. Its scales have the depth last, also where the
/// numbers are the right side of a product.
void lowerUpcastOfFactor(Lowering &l, const Op &op) {
  Slot numbers = l[op.operands[0]];
  bool isRight = l.module.typeOf(op.results[0]).str().contains("opIdx = 1");
  if (formatOf(op, "fp_type") == fp4)
    numbers =
        unpackFp4(l, numbers, numbers.type.shape.size() - (isRight ? 2 : 1));
  if (!floatFormat(numbers.type.element))
    return l.refuse("this format of " + op.name());
  applyScales(l, op, l[op.results[0]], numbers, l[op.operands[1]], isRight);
}

/// Lowers `amdg.scaled_upcast_fp4` and `amdg.scaled_upcast_fp8`.
void lowerScaledUpcast(Lowering &l, const Op &op) {
  Slot numbers = l[op.operands[0]], scales = l[op.operands[1]];
  if (op.has("axis"))
    numbers = unpackFp4(l, numbers, numberOf(op, "axis"));
  // The instructions read only the exponent of a bf16 scale. gfx942 lacks them,
  // and multiplies by the whole number.
  if (scales.type.element == "bf16") {
    bool isEmulated =
        l.module[l.module.root].get("ttg.target").contains("gfx942");
    Slot factors = l.allocate(scales.type.withElement("f32"));
    l.loop(scales.type.count(), [&](const Val &index) {
      Element bits = l.read(l.cell(scales, index), "i16");
      Val exponent =
          l.resize(l.arith("shrui", bits.value, l.integer(7, "i16")), "i8");
      Val factor = decodeE8M0(l, l.resize(exponent, "i32", false));
      if (isEmulated)
        factor = l.select(l.compare("uno", factor, factor), factor,
                          l.get(scales, index).value);
      l.put(factors, index, {factor, bits.shadow});
    });
    scales = factors;
  }
  applyScales(l, op, l[op.results[0]], numbers, scales, /*isTransposed=*/false);
}

/// Lowers `amdg.local_load_packed_transposed`, which loads fp4 that is paired
/// along one of the last two axes, and pairs it along the other.
void lowerRepackingLoad(Lowering &l, const Op &op) {
  Slot source = shownBy(l, op.operands[0]);
  const Slot &result = l[op.results[0]];
  size_t before = result.type.shape.size() - 1, after = before - 1;
  if (result.type.shape[before] < source.type.shape[before])
    std::swap(before, after);
  View view = l.viewOf(source);
  l.nest(result.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    std::vector<Val> place = point.vec();
    place[after] = l.arith("muli", point[after], l.integer(2));
    Element low = nibbleAt(l, view, place, before);
    place[after] = l.arith("addi", place[after], l.integer(1));
    Element high = nibbleAt(l, view, place, before);
    l.write(
        l.cell(result, position), "i64",
        {l.arith("ori", low.value, l.arith("shli", high.value, l.integer(4))),
         l.worst({low, high})});
  });
}

} // namespace

void addMicroscaling(Table &table) {
  table["tt.dot_scaled"] = lowerScaledDot;
  table["ttng.tc_gen5_mma_scaled"] = lowerTensorMemoryDot;
  table["ttg.fp4_to_fp"] = [](Lowering &l, const Op &op) {
    convert(l, l[op.results[0]],
            unpackFp4(l, l[op.operands[0]], numberOf(op, "axis")));
  };
  table["amdg.upcast_mxfp"] = lowerUpcastOfFactor;
  table["amdg.scaled_upcast_fp4"] = table["amdg.scaled_upcast_fp8"] =
      lowerScaledUpcast;
  // Releases before 3.9 misspell the name.
  table["amdg.local_load_packed_transposed"] =
      table["amdg.local_load_packed_tranposed"] = lowerRepackingLoad;
}

} // namespace trireduce::compiler
