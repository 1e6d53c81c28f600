#include "oracles/devices/cpu/worker/HostCode.h"

#include "oracles/devices/cpu/worker/Pipeline.h"
#include "oracles/devices/cpu/worker/Run.h"
#include "support/Strings.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"

using namespace mlir;
namespace orc = llvm::orc;

namespace trireduce::worker {
namespace {

DialectRegistry registry;

std::unique_ptr<llvm::Module> translate(StringRef text, StringRef passes,
                                        bool verifies,
                                        llvm::LLVMContext &target,
                                        std::string &refusal) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (refusal.empty() &&
        diagnostic.getSeverity() == DiagnosticSeverity::Error)
      refusal = "this IR (" + diagnostic.str() + ")";
  });
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
  PassManager manager(&context);
  manager.enableVerifier(verifies);
  if (module && succeeded(parsePassPipeline(passes, manager)) &&
      succeeded(manager.run(*module))) {
    // The casts around an op that was not lowered would be blamed for it.
    module->walk([&](Operation *op) {
      if (StringRef dialect = op->getName().getDialectNamespace();
          refusal.empty() && dialect != "llvm" && dialect != "builtin")
        refusal = "the op " + op->getName().getStringRef().str();
    });
    if (auto translated = refusal.empty()
                              ? translateModuleToLLVMIR(*module, target)
                              : nullptr)
      return translated;
  }
  refusal = refusal.empty() ? "this IR" : refusal;
  return nullptr;
}

} // namespace

void HostCode::initialize() {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerAllPasses();
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
}

Expected<HostCode> HostCode::compile(StringRef text, Kind kind) {
  HostCode code;
  std::string unsupported = code.build(text, kind);
  if (unsupported.empty())
    return code;
  return missing("the CPU compiler does not support " +
                 printable(unsupported, 300) + ". Give IR from another stage.");
}

void *HostCode::lookUp(StringRef name) const {
  return llvm::cantFail(jit->lookup(name)).toPtr<void *>();
}

std::string HostCode::build(StringRef text, Kind kind) {
  bool isKernel = kind == Kind::Kernel || kind == Kind::OptimizedKernel;
  auto llvmContext = std::make_unique<llvm::LLVMContext>();
  std::string refusal;
  std::unique_ptr<llvm::Module> module =
      translate(text, pipelineFor(text, isKernel, kind == Kind::ReferenceMain),
                /*verifies=*/!isKernel, *llvmContext, refusal);
  if (!module)
    return refusal;
  auto machine = orc::JITTargetMachineBuilder::detectHost();
  if (!machine)
    return "this processor: " + llvm::toString(machine.takeError());
  machine->setCodeGenOptLevel(kind == Kind::OptimizedKernel
                                  ? llvm::CodeGenOptLevel::Less
                                  : llvm::CodeGenOptLevel::None);
  if (llvm::Error error = orc::LLJITBuilder()
                              .setJITTargetMachineBuilder(*machine)
                              .setPlatformSetUp(orc::setUpInactivePlatform)
                              .create()
                              .moveInto(jit))
    return "this system: " + llvm::toString(std::move(error));
  module->setDataLayout(jit->getDataLayout());

  Symbols symbols = isKernel ? kernelSymbols() : programSymbols();
  if (std::string lacking = isKernel ? "" : instrument(*module, symbols);
      !lacking.empty())
    return lacking;
  orc::SymbolMap provided;
  for (const auto &[name, address] : symbols)
    if (llvm::Function *own = module->getFunction(name);
        own && own->isDeclaration())
      provided[jit->mangleAndIntern(name)] = {
          orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
  llvm::cantFail(
      jit->getMainJITDylib().define(orc::absoluteSymbols(std::move(provided))));
  if (llvm::Error error =
          jit->addIRModule({std::move(module), std::move(llvmContext)}))
    return "this code: " + llvm::toString(std::move(error));
  auto address = jit->lookup(isKernel ? "kernel" : "triMain");
  if (!address)
    return "this code: " + llvm::toString(address.takeError());
  entry = address->toPtr<void *>();
  return "";
}

} // namespace trireduce::worker
