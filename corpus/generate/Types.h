/// The types and values of a generated kernel.
///
/// Every value is a whole number within a known range, and floats stay where
/// their format is exact. So nothing overflows, no order of summing changes a
/// bit, and any value may serve as a condition or, once it is masked, an index.

#ifndef TRI_REDUCE_CORPUS_GENERATE_TYPES_H
#define TRI_REDUCE_CORPUS_GENERATE_TYPES_H

#include "corpus/generate/Recipe.h"

#include <algorithm>

namespace trireduce::generate {

/// Both ends belong to it.
struct Range {
  static Range within(int64_t magnitude) { return {-magnitude, magnitude}; }

  int64_t magnitude() const { return std::max(-low, high); }
  bool contains(Range other) const {
    return low <= other.low && other.high <= high;
  }
  Range unite(Range other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  Range intersect(Range other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  Range operator+(Range other) const {
    return {low + other.low, high + other.high};
  }
  Range operator-() const { return {-high, -low}; }
  Range operator*(Range other) const {
    auto [least, most] = std::minmax({low * other.low, low * other.high,
                                      high * other.low, high * other.high});
    return {least, most};
  }
  bool operator==(const Range &) const = default;

  int64_t low = 0, high = 0;
};

/// A dtype of Triton's.
struct Element {
  enum class Kind { Boolean, Signed, Unsigned, Float };

  bool isFloat() const { return kind == Kind::Float; }
  bool isFp8() const { return isFloat() && bits == 8; }
  /// Returns whether Triton has arithmetic on it.
  bool isNumeric() const { return kind != Kind::Boolean && !isFp8(); }
  /// Returns the values that a kernel may give it.
  Range range() const {
    return {kind == Kind::Signed || isFloat() ? -limit : 0, limit};
  }
  /// Returns the values that an input of it has.
  Range inputRange() const {
    return range().low < 0 ? Range{-3, 4} : range().intersect({0, 7});
  }

  /// Its names in `triton.language`, in a signature, in MLIR and in PyTorch.
  StringRef name, inSignature, inMlir, inTorch;
  Kind kind;
  int64_t bits, limit;
  /// The trait without which no step picks it at random.
  std::optional<Feature> trait;
  /// The targets that have it start like this.
  StringRef targets;
};

ArrayRef<Element> allElements();
/// `name` has to be that of one in `triton.language`.
const Element &elementNamed(StringRef name);

/// It is empty for a scalar.
using Shape = std::vector<int64_t>;
int64_t sizeOf(const Shape &shape);
/// Returns the row-major strides of a shape that is not empty.
Shape stridesOf(const Shape &shape);

struct ValueType {
  ValueType with(const Element &other) const { return {&other, shape, layout}; }
  size_t rank() const { return shape.size(); }
  bool operator==(const ValueType &) const = default;

  const Element *element = nullptr;
  Shape shape;
  /// In Gluon, a tile has an expression for its layout.
  std::string layout;
  /// A pointer points into an input of `element`.
  bool isPointer = false;
};

struct Value {
  const Element &element() const { return *type.element; }
  const Shape &shape() const { return type.shape; }

  /// A name, or an expression that needs no parentheses around it.
  std::string text;
  ValueType type;
  /// For a pointer, it is that of the elements that it points to.
  Range range;
};

/// What `format` puts into a text.
struct Piece {
  Piece(const char *text) : text(text) {}
  Piece(StringRef text) : text(text) {}
  Piece(std::string text) : text(std::move(text)) {}
  Piece(const Value &value) : text(value.text) {}
  Piece(std::integral auto number) : text(std::to_string(number)) {}
  Piece(bool flag) : text(flag ? "True" : "False") {}
  Piece(const Element &element) : text("tl." + element.name.str()) {}
  Piece(const Shape &list);

  std::string text;
};

/// Replaces each `{}` with the next piece. C++ evaluates a braced list in
/// order, unlike the arguments of a call, so the pieces may be random choices
/// and still be the same under every compiler.
std::string format(StringRef pattern, std::initializer_list<Piece> pieces);

/// Returns `value` as `element`, and within `wanted`, which has to hold 0 and
/// 1. If it may lie outside, only its low bits are kept.
Value convert(Value value, const Element &element,
              std::optional<Range> wanted = {});
inline Value fit(const Value &value, Range wanted) {
  return convert(value, value.element(), wanted);
}
/// Returns `value` in a type that has arithmetic.
Value asNumber(const Value &value);
/// Returns `value` in an integer type.
Value asInteger(const Value &value);
/// Returns `value` cast to its own type. Triton widens some results, and which
/// ones differs between releases.
Value asDeclared(Value value);

} // namespace trireduce::generate

#endif // TRI_REDUCE_CORPUS_GENERATE_TYPES_H
