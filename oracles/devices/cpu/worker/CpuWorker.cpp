/// Lowers a kernel to upstream MLIR, and that to LLVM, compiles it for the
/// host, and runs it. Each request is a `Packet` on stdin, and its reply is one
/// on stdout.

#include "oracles/devices/cpu/compiler/Compile.h"
#include "oracles/devices/cpu/worker/Run.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/worker/Serve.h"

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
using namespace trireduce;
namespace orc = llvm::orc;

namespace {

/// Returns only passes that lower. Those that optimize are under test.
std::string pipelineFor(StringRef text, bool isKernel, bool isReference) {
  std::string passes;
  if (!isKernel) {
    if (text.contains("tensor<") &&
        (text.contains("\"tensor.") || text.contains("\"linalg.") ||
         text.contains("\"bufferization.")))
      passes = "convert-elementwise-to-linalg,convert-tensor-to-linalg,one-"
               "shot-bufferize{bufferize-function-boundaries},convert-"
               "bufferization-to-memref,";
    // An index can be outside its dimension and still inside the allocation.
    passes += std::string("convert-linalg-to-loops,lower-affine,") +
              (isReference ? "generate-runtime-verification," : "") +
              "func.func(lower-vector-mask),convert-vector-to-scf,convert-scf-"
              "to-cf,expand-strided-metadata,lower-affine,arith-expand,convert-"
              "vector-to-llvm,";
  }
  if (text.contains("math."))
    passes += "convert-math-to-llvm,convert-math-to-libm,";
  return passes + (isKernel ? "convert-arith-to-llvm,convert-func-to-llvm"
                            : "convert-to-llvm,reconcile-unrealized-casts");
}

class Compilation {
public:
  Compilation(const DialectRegistry &registry, worker::Exchange &exchange)
      : exchange(exchange), isKernel(exchange.request.header.isKernel),
        context(registry, MLIRContext::Threading::DISABLED) {}

  /// Returns what it does not support, if anything.
  std::string run() {
    auto llvmContext = std::make_unique<llvm::LLVMContext>();
    std::unique_ptr<llvm::Module> module = translate(*llvmContext);
    if (!module)
      return refusal;
    auto machine = orc::JITTargetMachineBuilder::detectHost();
    if (!machine)
      return "this processor: " + llvm::toString(machine.takeError());
    // Optimizing would take far longer than the run.
    machine->setCodeGenOptLevel(llvm::CodeGenOptLevel::None);
    auto jit = orc::LLJITBuilder()
                   .setJITTargetMachineBuilder(*machine)
                   .setPlatformSetUp(orc::setUpInactivePlatform)
                   .create();
    if (!jit)
      return "this system: " + llvm::toString(jit.takeError());
    module->setDataLayout((*jit)->getDataLayout());
    worker::Symbols symbols =
        isKernel ? worker::kernelSymbols() : worker::programSymbols();
    if (std::string lacking =
            isKernel ? "" : worker::instrument(*module, symbols);
        !lacking.empty())
      return lacking;

    orc::SymbolMap provided;
    for (const auto &[name, address] : symbols)
      if (llvm::Function *own = module->getFunction(name);
          own && own->isDeclaration())
        provided[(*jit)->mangleAndIntern(name)] = {
            orc::ExecutorAddr::fromPtr(address),
            llvm::JITSymbolFlags::Exported};
    llvm::cantFail((*jit)->getMainJITDylib().define(
        orc::absoluteSymbols(std::move(provided))));
    if (llvm::Error error =
            (*jit)->addIRModule({std::move(module), std::move(llvmContext)}))
      return "this code: " + llvm::toString(std::move(error));
    auto entry = (*jit)->lookup(isKernel ? "kernel" : "triMain");
    if (!entry)
      return "this code: " + llvm::toString(entry.takeError());
    if (isKernel)
      worker::runKernel(entry->toPtr<void *>(), exchange);
    else
      worker::runProgram(
          llvm::cantFail((*jit)->lookup("triSetUp")).toPtr<void *>(),
          entry->toPtr<void *>(), exchange);
    return "";
  }

private:
  std::unique_ptr<llvm::Module> translate(llvm::LLVMContext &target) {
    ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
      if (refusal.empty() &&
          diagnostic.getSeverity() == DiagnosticSeverity::Error)
        refusal = "this IR (" + diagnostic.str() + ")";
    });
    StringRef text =
        isKernel ? exchange.kernel.mlir : exchange.request.blobs.at(0);
    OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
    PassManager manager(&context);
    manager.enableVerifier(!isKernel);
    if (module &&
        succeeded(parsePassPipeline(
            pipelineFor(text, isKernel, exchange.request.header.isReference),
            manager)) &&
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

  worker::Exchange &exchange;
  const bool isKernel;
  MLIRContext context;
  std::string refusal;
};

/// Fails if the program cannot be compiled.
llvm::Error compileAndRun(const DialectRegistry &registry,
                          worker::Exchange &exchange) {
  if (exchange.request.header.isKernel) {
    auto module = ir::parse(exchange.request.blobs.at(0));
    if (!module)
      return module.takeError();
    if (llvm::Error error =
            compiler::lowerToHost(*module).moveInto(exchange.kernel))
      return error;
  }
  std::string unsupported = Compilation(registry, exchange).run();
  if (unsupported.empty())
    return llvm::Error::success();
  return missing("the CPU compiler does not support " +
                 printable(unsupported, 300) + ". Give IR from another stage.");
}

/// Fails if there is no request to answer.
llvm::Error answer(const DialectRegistry &registry) {
  auto input = llvm::MemoryBuffer::getFile("/proc/self/fd/0");
  if (!input)
    return llvm::errorCodeToError(input.getError());
  worker::Exchange exchange;
  if (llvm::Error error = Packet<CpuRequest>::decode((*input)->getBuffer())
                              .moveInto(exchange.request))
    return error;
  if (llvm::Error error = compileAndRun(registry, exchange))
    exchange.reply.header.refusal = llvm::toString(std::move(error));
  llvm::outs() << exchange.reply.encode();
  llvm::outs().flush();
  return llvm::Error::success();
}

} // namespace

int main() {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerAllPasses();
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();

  serve([&](const json::Value & /*request*/) -> llvm::Expected<json::Object> {
    if (llvm::Error error = answer(registry))
      return error;
    return json::Object{{"ok", true}};
  });
}
