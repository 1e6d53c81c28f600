/// Adds the checks of ProgramRuntime.cpp to a program's LLVM IR.

#include "oracles/devices/cpu/worker/Run.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"

#include <cmath>

using namespace llvm;

namespace trireduce::worker {
namespace {

class Instrumenter {
public:
  explicit Instrumenter(Module &module)
      : module(module), builder(module.getContext()) {}

  void addChecks(Function &function) {
    scalarizeMaskedAccesses(function);
    std::vector<Instruction *> original;
    for (Instruction &instruction : instructions(function))
      original.push_back(&instruction);
    for (Instruction *instruction : original)
      check(*instruction);
    for (BasicBlock &block : function) {
      builder.SetInsertPoint(block.getFirstInsertionPt());
      call("triTick", {});
    }
  }

  void addSetUp() {
    beginFunction("triSetUp");
    for (GlobalVariable &global : module.globals())
      call("triGlobal", {&global, sizeOf(global.getValueType()),
                         builder.getInt64(global.isConstant())});
    builder.CreateRetVoid();
  }

  /// Adds `triMain`, which calls `main` and prints its result. Returns false if
  /// `main` returns something other than void or a single number.
  bool addMain(Function &main) {
    beginFunction("triMain");
    Value *result = builder.CreateCall(&main);
    Type *type = result->getType();
    if (type->isIntegerTy() || type->isFloatingPointTy()) {
      call("printString", {builder.CreateGlobalString("returned ")});
      if (type->isIntegerTy())
        call("printI64",
             {builder.CreateSExtOrTrunc(result, builder.getInt64Ty())});
      else
        call("printF64", {builder.CreateFPCast(result, builder.getDoubleTy())});
      call("printNewline", {});
    }
    builder.CreateRetVoid();
    return type->isVoidTy() || type->isIntegerTy() || type->isFloatingPointTy();
  }

private:
  /// Expands masked loads and stores into scalar ones. With no target
  /// information, the pass expands all of them.
  static void scalarizeMaskedAccesses(Function &function) {
    FunctionAnalysisManager analyses;
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return TargetIRAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    ScalarizeMaskedMemIntrinPass().run(function, analyses);
  }

  void beginFunction(StringRef name) {
    auto *function =
        Function::Create(FunctionType::get(builder.getVoidTy(), false),
                         Function::ExternalLinkage, name, module);
    builder.SetInsertPoint(
        BasicBlock::Create(module.getContext(), "", function));
    builder.SetCurrentDebugLocation({});
  }

  Value *call(StringRef name, ArrayRef<Value *> arguments,
              Type *result = nullptr) {
    SmallVector<Type *> types;
    for (Value *argument : arguments)
      types.push_back(argument->getType());
    return builder.CreateCall(
        module.getOrInsertFunction(
            name, FunctionType::get(result ? result : builder.getVoidTy(),
                                    types, false)),
        arguments);
  }

  Value *sizeOf(Type *type) {
    return builder.getInt64(module.getDataLayout().getTypeStoreSize(type));
  }
  Value *toInt64(Value *integer) {
    return builder.CreateZExtOrTrunc(integer, builder.getInt64Ty());
  }

  void report(StringRef function, Value *isBad) {
    call(function,
         {toInt64(isBad->getType()->isVectorTy() ? builder.CreateOrReduce(isBad)
                                                 : isBad)});
  }

  void checkArithmetic(BinaryOperator &op) {
    Value *left = op.getOperand(0), *right = op.getOperand(1);
    Type *type = op.getType();
    unsigned bits = type->getScalarSizeInBits(), code = op.getOpcode();
    if (op.isIntDivRem()) {
      Value *isBad = builder.CreateIsNull(right);
      if (code == Instruction::SDiv || code == Instruction::SRem)
        isBad = builder.CreateOr(
            isBad,
            builder.CreateAnd(
                builder.CreateICmpEQ(
                    left,
                    ConstantInt::get(type, APInt::getSignedMinValue(bits))),
                builder.CreateICmpEQ(right, Constant::getAllOnesValue(type))));
      report("triCheckDivision", isBad);
    } else if (op.isShift()) {
      report("triCheckPoison",
             builder.CreateICmpUGT(right, ConstantInt::get(type, bits - 1)));
    } else if (isa<OverflowingBinaryOperator>(op) &&
               (op.hasNoSignedWrap() || op.hasNoUnsignedWrap())) {
      auto extend = [&](Value *value) {
        return builder.CreateIntCast(value, type->getWithNewBitWidth(2 * bits),
                                     op.hasNoSignedWrap());
      };
      report(
          "triCheckPoison",
          builder.CreateICmpNE(
              builder.CreateBinOp(op.getOpcode(), extend(left), extend(right)),
              extend(builder.CreateBinOp(op.getOpcode(), left, right))));
    }
  }

  void checkConversion(CastInst &cast) {
    Value *value = cast.getOperand(0);
    bool isSigned = isa<FPToSIInst>(cast);
    double end = std::ldexp(
        1, static_cast<int>(cast.getType()->getScalarSizeInBits()) - isSigned);
    report("triCheckPoison",
           builder.CreateOr(
               builder.CreateFCmpULT(
                   value,
                   ConstantFP::get(value->getType(), isSigned ? -end : -0.5)),
               builder.CreateFCmpOGE(value,
                                     ConstantFP::get(value->getType(), end))));
  }

  void check(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      call("triCheckLoad", {load->getPointerOperand(), sizeOf(load->getType()),
                            builder.getInt64(!load->use_empty())});
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      call("triCheckStore", {store->getPointerOperand(),
                             sizeOf(store->getValueOperand()->getType())});
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      call("triCheckLoad",
           {instruction.getOperand(0),
            sizeOf(instruction.getOperand(1)->getType()), builder.getInt64(1)});
    } else if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) {
      call("triCheckCopy", {copy->getRawDest(), copy->getRawSource(),
                            toInt64(copy->getLength())});
    } else if (auto *set = dyn_cast<MemSetInst>(&instruction)) {
      call("triCheckStore", {set->getRawDest(), toInt64(set->getLength())});
    } else if (auto *stack = dyn_cast<AllocaInst>(&instruction)) {
      Value *each = builder.getInt64(
          module.getDataLayout().getTypeAllocSize(stack->getAllocatedType()));
      stack->replaceAllUsesWith(
          call("aligned_alloc",
               {builder.getInt64(stack->getAlign().value()),
                builder.CreateMul(each, toInt64(stack->getArraySize()))},
               stack->getType()));
      stack->eraseFromParent();
    } else if (instruction.isLifetimeStartOrEnd()) {
      instruction.eraseFromParent();
    } else if (auto *op = dyn_cast<BinaryOperator>(&instruction)) {
      checkArithmetic(*op);
    } else if (isa<FPToSIInst, FPToUIInst>(instruction)) {
      checkConversion(cast<CastInst>(instruction));
    } else if (isa<UnreachableInst>(instruction)) {
      call("triUnreachable", {});
    }
  }

  Module &module;
  IRBuilder<> builder;
};

/// Returns true if `name` is an allowed libm function. A program is untrusted,
/// so these are the only system functions that it may call.
bool isMathFunction(StringRef name) {
  constexpr StringRef names =
      "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp "
      "exp2 expm1 fabs floor fma fmod log log10 "
      "log1p log2 pow round roundeven sin sinh sqrt tan tanh trunc";
  return any_of(split(names, ' '), [&](StringRef known) {
    return name == known || name == known.str() + "f";
  });
}

} // namespace

std::string instrument(Module &module, const Symbols &available) {
  Function *main = module.getFunction("main");
  if (!main || main->isDeclaration() || !main->arg_empty())
    return "a program without a `main` that takes no arguments";
  for (GlobalValue &global : module.global_values())
    if (global.isDeclaration() && !global.use_empty() &&
        !global.getName().starts_with("llvm.") &&
        !available.contains(global.getName()) &&
        !isMathFunction(global.getName()))
      return "the external symbol " + global.getName().str();
  Instrumenter instrumenter(module);
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && call->isInlineAsm())
        return "inline assembly";
    if (!function.isDeclaration())
      instrumenter.addChecks(function);
  }
  instrumenter.addSetUp();
  return instrumenter.addMain(*main)
             ? ""
             : "a `main` that returns anything but one number";
}

} // namespace trireduce::worker
