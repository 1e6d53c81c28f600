#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_BUILDER_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_BUILDER_H

#include "support/Strings.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace trireduce::compiler {

/// An SSA value of the code that is being written.
struct Val {
  std::string name, type;
};

/// Writes the body of a function in upstream MLIR's arith, math, cf, func and
/// llvm dialects. Loops are blocks from the start, since lowering thousands of
/// `scf.for` takes quadratic time.
class Builder {
public:
  /// Any op of one result, in generic form.
  Val op(StringRef name, ArrayRef<Val> operands, StringRef type,
         StringRef properties = "");
  /// `arith.NAME`, of the type of its operands.
  Val arith(StringRef name, const Val &a, const Val &b);
  Val compare(StringRef predicate, const Val &a, const Val &b);
  Val select(const Val &condition, const Val &a, const Val &b);
  Val integer(int64_t value, StringRef type = "i64");
  Val real(double value, StringRef type);
  /// Between integer types, or between f32 and f64.
  Val resize(const Val &value, StringRef type, bool isSigned = true);
  /// With no result if `type` is empty.
  Val call(StringRef function, ArrayRef<Val> arguments, StringRef type = "");

  Val load(const Val &pointer, StringRef type);
  void store(const Val &pointer, const Val &value);
  /// `pointer` plus a number of `abi::Cell`s.
  Val advance(const Val &pointer, const Val &cells);
  Val advance(const Val &pointer, int64_t cells);
  Val shadowAddress(const Val &cell);

  std::string newLabel();
  void label(StringRef name);
  void jump(StringRef target);
  void branch(const Val &condition, StringRef yes, StringRef no);
  void when(const Val &condition, llvm::function_ref<void()> yes,
            llvm::function_ref<void()> no = nullptr);
  /// Counts from 0 to `count`, which is at least 1.
  void loop(int64_t count, llvm::function_ref<void(const Val &)> body);
  /// Visits each point of `shape` in row-major order, with its position.
  void nest(ArrayRef<int64_t> shape,
            llvm::function_ref<void(ArrayRef<Val>, const Val &)> body);

  void line(const std::string &text) { code += text + "\n"; }

  std::string code;

private:
  Val define(StringRef type, const std::string &text);

  size_t names = 0;
};

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_BUILDER_H
