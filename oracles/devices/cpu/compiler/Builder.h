#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_BUILDER_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_BUILDER_H

#include "support/Strings.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace trireduce::compiler {

/// An SSA value in the generated code.
struct Val {
  std::string name, type;
};

/// Emits the text of a function body in upstream MLIR's arith, math, cf, func
/// and llvm dialects. Loops are emitted directly as blocks and branches,
/// because lowering thousands of `scf.for` ops takes quadratic time.
class Builder {
public:
  /// Emits an arbitrary single-result op in generic form.
  Val op(StringRef name, ArrayRef<Val> operands, StringRef type,
         StringRef properties = "");
  /// Emits the binary op `arith.<name>`, whose result has the operands' type.
  Val arith(StringRef name, const Val &a, const Val &b);
  Val compare(StringRef predicate, const Val &a, const Val &b);
  Val select(const Val &condition, const Val &a, const Val &b);
  Val integer(int64_t value, StringRef type = "i64");
  Val null() { return op("llvm.mlir.zero", {}, "!llvm.ptr"); }
  Val real(double value, StringRef type);
  /// Extends or truncates `value` to `type`. The two types must both be
  /// integers, or be f32 and f64.
  Val resize(const Val &value, StringRef type, bool isSigned = true);
  /// Emits a call that returns `type`, or that has no result if `type` is
  /// empty.
  Val call(StringRef function, ArrayRef<Val> arguments, StringRef type = "");

  Val load(const Val &pointer, StringRef type);
  void store(const Val &pointer, const Val &value);
  /// Returns `pointer` advanced by `cells` times the size of an `abi::Cell`.
  Val advance(const Val &pointer, const Val &cells);
  Val advance(const Val &pointer, int64_t cells);
  Val shadowAddress(const Val &cell);

  std::string newLabel();
  void label(StringRef name);
  void jump(StringRef target);
  void branch(const Val &condition, StringRef yes, StringRef no);
  void when(const Val &condition, llvm::function_ref<void()> yes,
            llvm::function_ref<void()> no = nullptr);
  /// Emits a loop over the indices [0, count). `count` must be at least 1.
  void loop(int64_t count, llvm::function_ref<void(const Val &)> body);
  /// Emits a loop nest over `shape` in row-major order. `body` receives the
  /// coordinates of each element and its linear index.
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
