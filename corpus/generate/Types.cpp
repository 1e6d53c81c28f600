#include "corpus/generate/Types.h"

#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <numeric>

namespace trireduce::generate {
namespace {

using Kind = Element::Kind;

/// The product of two values of this size still fits in an `int64_t`.
constexpr int64_t large = 1 << 30;

// clang-format off
const Element elements[] = {
  {"int1", "i1", "i1", "bool", Kind::Boolean, 8, 1, Feature::Booleans},
  {"int8", "i8", "i8", "int8", Kind::Signed, 8, 127, Feature::NarrowIntegers},
  {"int16", "i16", "i16", "int16", Kind::Signed, 16, 32767, Feature::NarrowIntegers},
  {"int32", "i32", "i32", "int32", Kind::Signed, 32, large},
  {"int64", "i64", "i64", "int64", Kind::Signed, 64, large, Feature::Wide},
  {"uint8", "u8", "i8", "uint8", Kind::Unsigned, 8, 255, Feature::Unsigned},
  {"uint16", "u16", "i16", "uint16", Kind::Unsigned, 16, 65535, Feature::Unsigned},
  {"uint32", "u32", "i32", "uint32", Kind::Unsigned, 32, large, Feature::Unsigned},
  {"float16", "fp16", "f16", "float16", Kind::Float, 16, 2048, Feature::Halves},
  {"bfloat16", "bf16", "bf16", "bfloat16", Kind::Float, 16, 256, Feature::Halves},
  {"float32", "fp32", "f32", "float32", Kind::Float, 32, 1 << 24},
  {"float64", "fp64", "f64", "float64", Kind::Float, 64, large, Feature::Wide},
  {"float8e5", "fp8e5", "f8E5M2", "float8_e5m2", Kind::Float, 8, 8, Feature::Fp8},
  {"float8e4nv", "fp8e4nv", "f8E4M3FN", "float8_e4m3fn", Kind::Float, 8, 16, Feature::Fp8},
  {"float8e4b8", "fp8e4b8", "f8E4M3FNUZ", "float8_e4m3fnuz", Kind::Float, 8, 16, Feature::Fp8, "hip:gfx942"},
  {"float8e5b16", "fp8e5b16", "f8E5M2FNUZ", "float8_e5m2fnuz", Kind::Float, 8, 8, Feature::Fp8, "hip:gfx942"},
};
// clang-format on

/// `to` has to hold the value.
Value cast(Value value, const Element &to) {
  const Element &from = value.element();
  if (&from == &to)
    return value;
  // Triton converts fp8 only to and from the floats of 16 and 32 bits.
  auto takesFp8 = [](const Element &element) {
    return element.isFloat() && (element.bits == 16 || element.bits == 32);
  };
  if ((from.isFp8() && !takesFp8(to)) || (to.isFp8() && !takesFp8(from)))
    value = cast(value, elementNamed("float32"));
  return {format("{}.to({})", {value, to}), value.type.with(to), value.range};
}

} // namespace

ArrayRef<Element> allElements() { return elements; }

const Element &elementNamed(StringRef name) {
  const Element *found = std::ranges::find(elements, name, &Element::name);
  assertInvariant(found != std::end(elements), "a step names a known dtype");
  return *found;
}

Shape stridesOf(const Shape &shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

int64_t sizeOf(const Shape &shape) {
  return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

Piece::Piece(const Shape &list)
    : text("[" + llvm::join(llvm::map_range(list, llvm::itostr), ", ") + "]") {}

std::string format(StringRef pattern, std::initializer_list<Piece> pieces) {
  assertInvariant(pattern.count("{}") == pieces.size(),
                  "a pattern has a place for each piece");
  std::string text;
  for (const Piece &piece : pieces) {
    auto [before, after] = pattern.split("{}");
    (text += before) += piece.text;
    pattern = after;
  }
  return text + pattern.str();
}

Value convert(Value value, const Element &element,
              std::optional<Range> wanted) {
  Range allowed = element.range().intersect(wanted.value_or(element.range()));
  if (!allowed.contains(value.range)) {
    assertInvariant(allowed.contains({0, 1}), "a range has room for a bit");
    value = asInteger(value);
    auto mask = static_cast<int64_t>(
        std::bit_floor<uint64_t>(std::min<int64_t>(allowed.high, 127) + 1) - 1);
    value = {format("({} & {})", {value, mask}), value.type, {0, mask}};
  }
  return cast(std::move(value), element);
}

Value asNumber(const Value &value) {
  const Element &element = value.element();
  return element.isNumeric()
             ? value
             : cast(value, elementNamed(element.isFp8() ? "float16" : "int32"));
}

Value asInteger(const Value &value) {
  return value.element().isFloat() || !value.element().isNumeric()
             ? cast(value, elementNamed("int32"))
             : value;
}

Value asDeclared(Value value) {
  if (value.element().bits < 32)
    value.text = format("{}.to({})", {value, value.element()});
  return value;
}

} // namespace trireduce::generate
