/// Chooses upstream's lowering passes by the ops that a program has.

#include "oracles/devices/cpu/worker/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace trireduce::worker {
namespace {

/// Upstream has patterns for `vector.scan`, but no pass that applies them.
class LowerScans : public mlir::PassWrapper<LowerScans, mlir::OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerScans)

  StringRef getArgument() const override { return "lower-vector-scan"; }
  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    registry.insert<mlir::arith::ArithDialect, mlir::ub::UBDialect>();
  }

protected:
  void runOnOperation() override {
    mlir::RewritePatternSet patterns(&getContext());
    mlir::vector::populateVectorScanLoweringPatterns(patterns);
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

struct Stage {
  /// The stage runs if the name of some op starts with one of these words, or
  /// always if there are none.
  StringRef ops;
  StringRef passes;
};

/// These stages end in loops, or in ops that a later stage lowers.
constexpr Stage structuredStages[] = {
    {"tosa.variable", "tosa-to-mlprogram"},
    {"tosa.", "func.func(tosa-to-scf,tosa-optional-decompositions,"
              "tosa-to-linalg-named,tosa-to-linalg,"
              "tosa-to-arith{include-apply-rescale},tosa-to-tensor)"},
    {"quant.", "func.func(lower-quant-ops,strip-func-quant-types)"},
    {"shape.", "func.func(shape-to-shape-lowering),convert-shape-to-std,"
               "convert-shape-constraints"},
    {"tensor. linalg. bufferization. tosa. quant. shape. ml_program.",
     "convert-elementwise-to-linalg,convert-tensor-to-linalg,"
     "one-shot-bufferize{bufferize-function-boundaries},"
     "convert-bufferization-to-memref"},
    {"", "convert-linalg-to-loops,lower-affine"}};

constexpr Stage scalarStages[] = {
    {"vector.scan", "lower-vector-scan"},
    {"vector.multi_reduction", "func.func(lower-vector-multi-reduction)"},
    {"memref.realloc", "expand-realloc"},
    {"memref.reshape memref.atomic_rmw tensor.reshape", "memref-expand"},
    {"", "func.func(lower-vector-mask),convert-vector-to-scf"},
    {"complex.", "convert-complex-to-standard"},
    {"math.ipowi math.fpowi linalg. tosa.",
     "convert-math-to-funcs{min-width-of-fpowi-exponent=33}"},
    {"", "convert-scf-to-cf,expand-strided-metadata,lower-affine,arith-expand,"
         "convert-vector-to-llvm,convert-math-to-llvm,convert-math-to-libm,"
         "convert-to-llvm,reconcile-unrealized-casts"}};

std::string passesOf(ArrayRef<Stage> stages, StringRef text) {
  std::vector<StringRef> passes;
  for (const Stage &stage : stages)
    if (stage.ops.empty() ||
        llvm::any_of(llvm::split(stage.ops, ' '), [&](StringRef start) {
          return text.contains("\"" + start.str());
        }))
      passes.push_back(stage.passes);
  return llvm::join(passes, ",");
}

} // namespace

std::string pipelineFor(StringRef text, bool isKernel, bool isReference) {
  if (isKernel)
    return std::string(text.contains("math.")
                           ? "convert-math-to-llvm,convert-math-to-libm,"
                           : "") +
           "convert-arith-to-llvm,convert-func-to-llvm";
  static const mlir::PassRegistration<LowerScans> registration;
  // An index can be outside its dimension and still inside the allocation.
  return passesOf(structuredStages, text) +
         (isReference ? ",generate-runtime-verification," : ",") +
         passesOf(scalarStages, text);
}

} // namespace trireduce::worker
