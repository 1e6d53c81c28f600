#ifndef TRI_REDUCE_ORACLES_DEVICES_TYPE_H
#define TRI_REDUCE_ORACLES_DEVICES_TYPE_H

#include "support/Strings.h"

#include <optional>

namespace trireduce::compiler {

/// A TTIR or TTGIR type. The layout is left out because it does not affect
/// computed values.
struct Type {
  enum class Kind {
    /// A tensor, or a scalar if the shape is empty.
    Tensor,
    /// A view of shared or tensor memory. Its cells hold the address of the
    /// first element, then a stride for each dimension.
    Shared,
    /// A block pointer or a tensor descriptor. Its cells hold the base address,
    /// whether it pads with NaN, then the extent, stride and offset of each
    /// dimension.
    Block,
    Token,
  };

  /// Parses `text`. Returns nullopt if the type is not supported.
  static std::optional<Type> parse(StringRef text);

  /// Returns the number of elements.
  int64_t count() const;
  /// Returns the number of `abi::Cell`s that a value of this type occupies.
  int64_t cells() const;
  /// Returns a tensor type with the same shape and the element type `other`.
  Type withElement(StringRef other) const {
    return {Kind::Tensor, shape, other.str()};
  }

  Kind kind = Kind::Tensor;
  std::vector<int64_t> shape;
  /// The element type and, if that is "ptr", the pointee type. Both are named
  /// as in Numbers.h.
  std::string element = "i64", pointee;
};

/// Returns the strides, in elements, of a row-major tensor of `shape`.
std::vector<int64_t> stridesOf(ArrayRef<int64_t> shape);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_TYPE_H
