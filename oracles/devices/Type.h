#ifndef TRI_REDUCE_ORACLES_DEVICES_TYPE_H
#define TRI_REDUCE_ORACLES_DEVICES_TYPE_H

#include "support/Strings.h"

#include <optional>

namespace trireduce::compiler {

/// A type of TTIR or TTGIR without its layout, which changes no value.
struct Type {
  enum class Kind {
    /// Also a scalar, which has no dimensions.
    Tensor,
    /// A view of shared or tensor memory. Its cells: the address of its first
    /// element, then a stride for each dimension.
    Shared,
    /// A block pointer or a tensor descriptor. Its cells: the base, whether it
    /// pads with NaN, then the extent, stride and offset of each dimension.
    Block,
    Token,
  };

  /// Nothing if the type is not supported.
  static std::optional<Type> parse(StringRef text);

  int64_t count() const;
  int64_t cells() const;
  /// A tensor of the same shape.
  Type withElement(StringRef other) const {
    return {Kind::Tensor, shape, other.str()};
  }

  Kind kind = Kind::Tensor;
  std::vector<int64_t> shape;
  /// As in Numbers.h, and for a pointer what it points to.
  std::string element = "i64", pointee;
};

/// Of a row-major tensor.
std::vector<int64_t> stridesOf(ArrayRef<int64_t> shape);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_TYPE_H
