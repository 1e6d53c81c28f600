/// Lowers a kernel to upstream MLIR, and that to LLVM, compiles it for the
/// host, and runs it. Each request is a `Packet` on stdin, and its reply is one
/// on stdout.

#include "oracles/devices/cpu/compiler/Compile.h"
#include "oracles/devices/cpu/compiler/Refusals.h"
#include "oracles/devices/cpu/worker/OpList.h"
#include "oracles/devices/cpu/worker/Pipeline.h"
#include "oracles/devices/cpu/worker/Run.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/worker/Serve.h"
#include "support/Watch.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/xxhash.h"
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

#include <cfenv>
#include <list>

using namespace mlir;
using namespace trireduce;
namespace orc = llvm::orc;

namespace {

/// Lowers upstream MLIR to LLVM, and compiles that for the host.
class HostCode {
public:
  /// What kind of program the text is.
  enum class Kind { Kernel, OptimizedKernel, Main, ReferenceMain };

  static llvm::Expected<HostCode> compile(const DialectRegistry &registry,
                                          StringRef text, Kind kind) {
    HostCode code;
    std::string unsupported = code.build(registry, text, kind);
    if (unsupported.empty())
      return code;
    return missing("the CPU compiler does not support " +
                   printable(unsupported, 300) +
                   ". Give IR from another stage.");
  }

  void *lookUp(StringRef name) const {
    return llvm::cantFail(jit->lookup(name)).toPtr<void *>();
  }

  /// The function `kernel`, or `triMain`.
  void *entry = nullptr;

private:
  /// Returns what it does not support, if anything.
  std::string build(const DialectRegistry &registry, StringRef text,
                    Kind kind) {
    bool isKernel = kind == Kind::Kernel || kind == Kind::OptimizedKernel;
    auto llvmContext = std::make_unique<llvm::LLVMContext>();
    std::string refusal;
    std::unique_ptr<llvm::Module> module = translate(
        registry, text,
        worker::pipelineFor(text, isKernel, kind == Kind::ReferenceMain),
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
        provided[jit->mangleAndIntern(name)] = {
            orc::ExecutorAddr::fromPtr(address),
            llvm::JITSymbolFlags::Exported};
    llvm::cantFail(jit->getMainJITDylib().define(
        orc::absoluteSymbols(std::move(provided))));
    if (llvm::Error error =
            jit->addIRModule({std::move(module), std::move(llvmContext)}))
      return "this code: " + llvm::toString(std::move(error));
    auto address = jit->lookup(isKernel ? "kernel" : "triMain");
    if (!address)
      return "this code: " + llvm::toString(address.takeError());
    entry = address->toPtr<void *>();
    return "";
  }

  static std::unique_ptr<llvm::Module>
  translate(const DialectRegistry &registry, StringRef text, StringRef passes,
            bool verifies, llvm::LLVMContext &target, std::string &refusal) {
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

  std::unique_ptr<orc::LLJIT> jit;
};

/// A kernel that has been compiled. Optimizing takes far longer than most runs,
/// so it is done only once the kernel has proved to be worth it.
struct CompiledKernel {
  llvm::XXH128_hash_t hash;
  compiler::HostKernel lowered;
  HostCode plain;
  std::optional<HostCode> optimized;
  double secondsToCompile = 0, secondsRun = 0;
};

class Server {
public:
  Server(const DialectRegistry &registry, int socket)
      : registry(registry), socket(socket) {}

  /// Fails if there is no request to answer.
  llvm::Error answer() {
    auto input = llvm::MemoryBuffer::getFile("/proc/self/fd/0");
    if (!input)
      return llvm::errorCodeToError(input.getError());
    worker::Exchange exchange{.ask = [this](const CpuQuestion &question) {
      return askProgram(socket, toJson(question));
    }};
    if (llvm::Error error = Packet<CpuRequest>::decode((*input)->getBuffer())
                                .moveInto(exchange.request))
      return error;
    if (llvm::Error error = exchange.request.header.isKernel
                                ? runKernel(exchange)
                                : runMain(exchange))
      exchange.reply.header.refusal = llvm::toString(std::move(error));
    llvm::outs() << exchange.reply.encode();
    llvm::outs().flush();
    return llvm::Error::success();
  }

private:
  llvm::Error runMain(worker::Exchange &exchange) const {
    auto code = HostCode::compile(registry, exchange.request.blobs.at(0),
                                  exchange.request.header.variations.size() > 1
                                      ? HostCode::Kind::ReferenceMain
                                      : HostCode::Kind::Main);
    if (code)
      worker::runProgram(code->lookUp("triSetUp"), code->entry, exchange);
    return code.takeError();
  }

  /// Makes the kernel with this IR the first of `kernels`.
  llvm::Error findOrCompile(StringRef text, size_t capacity) {
    llvm::XXH128_hash_t hash =
        llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
    if (auto known = std::ranges::find(kernels, hash, &CompiledKernel::hash);
        known != kernels.end()) {
      kernels.splice(kernels.begin(), kernels, known);
      return llvm::Error::success();
    }
    Stopwatch stopwatch;
    auto module = ir::parse(text);
    auto lowered = module ? compiler::lowerToHost(*module) : module.takeError();
    auto code = lowered ? HostCode::compile(registry, lowered->mlir,
                                            HostCode::Kind::Kernel)
                        : lowered.takeError();
    if (!code)
      return code.takeError();
    while (kernels.size() >= capacity)
      kernels.pop_back();
    kernels.push_front({hash, std::move(*lowered), std::move(*code),
                        std::nullopt, stopwatch.seconds()});
    return llvm::Error::success();
  }

  llvm::Error runKernel(worker::Exchange &exchange) {
    // A program comes back to its kernels, and a search hardly ever does.
    if (llvm::Error error =
            findOrCompile(exchange.request.blobs.at(0),
                          exchange.request.header.lentPath.empty() ? 2 : 256))
      return error;
    CompiledKernel &kernel = kernels.front();
    exchange.kernel = &kernel.lowered;
    Stopwatch stopwatch;
    auto chooseCode = [&](double shareBegun) {
      // The first instances are slow for other reasons, such as page faults.
      constexpr double costOfOptimizing = 5, warmUp = 0.02;
      if (double spent = kernel.optimized ? 0 : stopwatch.seconds();
          !kernel.optimized &&
          kernel.secondsRun + (spent > warmUp
                                   ? spent / std::max(shareBegun, 1e-9) - spent
                                   : 0) >
              costOfOptimizing * kernel.secondsToCompile)
        kernel.optimized = optimize(kernel);
      return (kernel.optimized ? *kernel.optimized : kernel.plain).entry;
    };
    worker::runKernel(chooseCode, exchange);
    kernel.secondsRun += stopwatch.seconds();
    return llvm::Error::success();
  }

  HostCode optimize(const CompiledKernel &kernel) const {
    // The compiler folds constants with the host's arithmetic.
    int rounding = std::fegetround();
    std::fesetround(FE_TONEAREST);
    HostCode code = llvm::cantFail(HostCode::compile(
        registry, kernel.lowered.mlir, HostCode::Kind::OptimizedKernel));
    std::fesetround(rounding);
    return code;
  }

  const DialectRegistry &registry;
  const int socket;
  /// The one that was used last comes first.
  std::list<CompiledKernel> kernels;
};

} // namespace

int main(int argc, char **argv) {
  if (argc == 2 && argv[1] == listOpsArgument) {
    llvm::outs() << toJson(
        OpList{compiler::supportedOps(), compiler::refusedOps()});
    return 0;
  }
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerAllPasses();
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();

  int socket = triReduceServe();
  Server server(registry, socket);
  serveOn(socket,
          [&](const json::Value & /*request*/) -> llvm::Expected<json::Object> {
            if (llvm::Error error = server.answer())
              return error;
            return json::Object{{"ok", true}};
          });
}
