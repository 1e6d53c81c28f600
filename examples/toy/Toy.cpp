/// A dialect of one op, and a pass with a bug.

#include "Toy.h"

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace {

struct NegateOp : Op<NegateOp, OpTrait::OneOperand, OpTrait::OneResult,
                     OpTrait::SameOperandsAndResultType> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NegateOp)
  using Op::Op;
  static StringRef getOperationName() { return "toy.negate"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct ToyDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyDialect)
  explicit ToyDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<ToyDialect>()) {
    addOperations<NegateOp>();
  }
  static StringRef getDialectNamespace() { return "toy"; }
};

/// Folds a double negation. The bug: it forgets that the inner one may have
/// other users.
struct Simplify : PassWrapper<Simplify, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Simplify)
  StringRef getArgument() const override { return "toy-simplify"; }

  void runOnOperation() override {
    getOperation()->walk([](NegateOp outer) {
      auto inner = outer.getOperand().getDefiningOp<NegateOp>();
      if (!inner)
        return;
      outer->getResult(0).replaceAllUsesWith(inner.getOperand());
      outer.erase();
      if (!inner->use_empty())
        llvm::report_fatal_error("erasing a negation that is still in use");
      inner.erase();
    });
  }
};

} // namespace

void toy::registerDialect(DialectRegistry &registry) {
  registry.insert<ToyDialect>();
}

void toy::registerPasses() { PassRegistration<Simplify>(); }
