/// Lowers upstream MLIR to LLVM, compiles it for the host, and runs it. Each
/// request is a `Packet` on stdin, and its reply one on stdout.

#include "oracles/devices/cpu/worker/Run.h"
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

/// Only what lowers, and nothing that optimizes: those passes are under test.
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
  Compilation(const DialectRegistry &registry, const Packet &request)
      : request(request), isKernel(request.fields.get("cells") != nullptr),
        context(registry, MLIRContext::Threading::DISABLED) {}

  /// Returns what it cannot do, if anything.
  std::string run(Packet &reply) {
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
      worker::runKernel(entry->toPtr<void *>(), request, reply);
    else
      worker::runProgram(
          llvm::cantFail((*jit)->lookup("triSetUp")).toPtr<void *>(),
          entry->toPtr<void *>(), request, reply);
    return "";
  }

private:
  std::unique_ptr<llvm::Module> translate(llvm::LLVMContext &target) {
    ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
      if (refusal.empty() &&
          diagnostic.getSeverity() == DiagnosticSeverity::Error)
        refusal = "this IR (" + diagnostic.str() + ")";
    });
    StringRef text = request.blobs.at(0);
    OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
    PassManager manager(&context);
    manager.enableVerifier(!isKernel);
    if (module &&
        succeeded(parsePassPipeline(
            pipelineFor(text, isKernel, request.number("reference") != 0),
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

  const Packet &request;
  const bool isKernel;
  MLIRContext context;
  std::string refusal;
};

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

  serve([&](const json::Object & /*fields*/) {
    auto input = llvm::MemoryBuffer::getFile("/proc/self/fd/0");
    Packet request = Packet::decode(input ? (*input)->getBuffer() : ""), reply;
    reply.fields["refusal"] =
        jsonText(Compilation(registry, request).run(reply));
    llvm::outs() << reply.encode();
    llvm::outs().flush();
    return json::Object{{"ok", true}};
  });
}
