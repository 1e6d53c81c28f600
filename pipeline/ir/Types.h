/// Helpers that parse and rewrite types in their textual form.

#ifndef TRI_REDUCE_PIPELINE_IR_TYPES_H
#define TRI_REDUCE_PIPELINE_IR_TYPES_H

#include "support/Strings.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace trireduce::ir {

constexpr int64_t dynamicExtent = -1;

/// A type split into `head`, `extents`, `element`, `layout` and `tail`, as in
/// `tensor<` `4x8x` `f32` `, #blocked` `>`. A type that is not shaped is held
/// entirely in `element`.
struct TypeParts {
  explicit TypeParts(StringRef type);
  std::string str() const;

  bool isShaped() const { return !head.empty(); }
  /// Returns the integer or float type of the element, looking through pointers
  /// and `complex`. Returns "" if there is none.
  StringRef scalar() const;
  void setScalar(StringRef scalar);

  std::string head;
  llvm::SmallVector<int64_t, 4> extents;
  std::string element;
  /// The dialect attribute that follows the element, if there is one.
  std::string layout;
  std::string tail;
};

bool isIntegerType(StringRef type);
bool isFloatType(StringRef type);

/// Returns the attribute for an `arith.constant` of `type` with the value 0, or
/// 1 if `one` is set. Returns nullopt if `type` has no such constant.
std::optional<std::string> constantOf(StringRef type, bool one = false);

/// The types of a function's inputs and results.
struct Signature {
  /// Parses `(a, b) -> c` or `!llvm.func<c (a, b)>`.
  static std::optional<Signature> parse(StringRef type);
  std::string str() const;

  std::vector<std::string> inputs, results;
  bool isLlvm = false, isVariadic = false;
};

/// Returns each Triton layout in `text`, including those nested in others.
std::vector<StringRef> layoutsIn(StringRef text);

/// Returns the value of the parameter `name` in a layout such as
/// `#ttg.blocked<{a = 1}>`, or "" if it has no such parameter.
StringRef layoutParameter(StringRef layout, StringRef name);

/// Returns `layout` with the parameter `name` set to `value`, or removed if
/// `value` is empty.
std::string withLayoutParameter(StringRef layout, StringRef name,
                                StringRef value);

/// Returns the numbers in a list such as `[1, 2]` or `array<i32: 1, 2>`.
std::vector<int64_t> numbersOf(StringRef list);
/// Returns `list` with its elements replaced by `numbers`.
std::string withNumbers(StringRef list, ArrayRef<int64_t> numbers);

/// Returns the integer at the start of an attribute such as `4 : i32`, if any.
std::optional<int64_t> leadingNumber(StringRef attribute);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_TYPES_H
