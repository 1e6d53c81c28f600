/// Reading and rewriting the text of types.

#ifndef TRI_REDUCE_PIPELINE_IR_TYPES_H
#define TRI_REDUCE_PIPELINE_IR_TYPES_H

#include "support/Strings.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace trireduce::ir {

constexpr int64_t dynamicExtent = -1;

/// A type in parts: `head`, the extents, `element`, `layout`, `tail`, as in
/// `tensor<` `4x8x` `f32` `, #blocked` `>`. Any other type is all element.
struct TypeParts {
  explicit TypeParts(StringRef type);
  std::string str() const;

  bool isShaped() const { return !head.empty(); }
  /// The integer or float type at the core of the element, also behind a
  /// pointer. Empty if there is none.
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

/// A typed attribute of the value 0 or 1 for `arith.constant`, if `type` has
/// one.
std::optional<std::string> constantOf(StringRef type, bool one = false);

/// The types of a function's inputs and results.
struct Signature {
  /// Reads `(a, b) -> c` or `!llvm.func<c (a, b)>`.
  static std::optional<Signature> parse(StringRef type);
  std::string str() const;

  std::vector<std::string> inputs, results;
  bool isLlvm = false, isVariadic = false;
};

/// Each of Triton's layouts in `text`, also those inside others.
std::vector<StringRef> layoutsIn(StringRef text);

/// The value of one parameter of a layout such as `#ttg.blocked<{a = 1}>`.
/// Empty if it has none.
StringRef layoutParameter(StringRef layout, StringRef name);

/// `layout` with that parameter replaced, or removed if `value` is empty.
std::string withLayoutParameter(StringRef layout, StringRef name,
                                StringRef value);

/// The numbers in `[1, 2]` or `array<i32: 1, 2>`, and that list with others.
std::vector<int64_t> numbersOf(StringRef list);
std::string withNumbers(StringRef list, ArrayRef<int64_t> numbers);

/// The number that `4 : i32` starts with.
std::optional<int64_t> leadingNumber(StringRef attribute);

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_TYPES_H
