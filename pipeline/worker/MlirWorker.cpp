#include "pipeline/worker/MlirWorker.h"

#include "pipeline/worker/RewriteWatcher.h"
#include "pipeline/worker/Serve.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;
namespace json = llvm::json;

namespace {

void record(const Twine &text) {
  llvm::errs() << (Twine(trireduce::protocol::recordMark) + text + "\n").str();
}

/// Records which passes run. Adaptors, which only walk the IR, have no name.
class PassRecorder : public PassInstrumentation {
  void runBeforePass(Pass *pass, Operation * /*op*/) override {
    if (!failed && !pass->getArgument().empty())
      record("enter " + pass->getArgument());
  }
  void runAfterPass(Pass *pass, Operation * /*op*/) override {
    if (!failed && !pass->getArgument().empty())
      record("leave");
  }
  void runAfterPassFailed(Pass * /*pass*/, Operation * /*op*/) override {
    failed = true;
  }

  /// After one function fails, the pass manager still visits the others.
  std::atomic<bool> failed = false;
};

/// What the program asks for. docs/protocol.md describes the keys.
struct Request {
  std::string op, pipeline, print;
  bool threads = false, unregistered = false, verify = false, locations = false;
  std::optional<trireduce::RewriteRequest> rewrites;
};

// NOLINTNEXTLINE(readability-identifier-naming)
bool fromJSON(const json::Value &value, Request &request, json::Path path) {
  json::ObjectMapper map(value, path);
  if (!map || !map.map("op", request.op))
    return false;
  if (request.op == "hello")
    return true;
  if (request.op == "settings")
    return map.map("unregistered", request.unregistered);
  if (request.op == "build")
    return map.map("pipeline", request.pipeline);
  return map.map("pipeline", request.pipeline) &&
         map.map("print", request.print) &&
         map.map("threads", request.threads) &&
         map.map("unregistered", request.unregistered) &&
         map.map("verify", request.verify) &&
         map.map("locations", request.locations) &&
         map.map("rewrites", request.rewrites);
}

/// One job's compiler. Each has a context of its own, because the dialects that
/// an earlier job loaded would change what passes do.
class Compilation {
public:
  Compilation(const DialectRegistry &registry, const Request &request)
      : request(request),
        context(registry, request.threads ? MLIRContext::Threading::ENABLED
                                          : MLIRContext::Threading::DISABLED),
        diagnostics(sources, &context) {
    context.allowUnregisteredDialects(request.unregistered);
  }

  /// Parses the input. `settings` gets the values of the input's
  /// `mlir_reproducer` block.
  LogicalResult parse(json::Object &settings) {
    auto buffer = llvm::MemoryBuffer::getFile("/proc/self/fd/0");
    if (!buffer)
      return failure();
    sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
    FallbackAsmResourceMap others;
    ParserConfig config(&context, /*verifyAfterParse=*/true, &others);
    config.attachResourceParser(
        "mlir_reproducer", [&](AsmParsedResourceEntry &entry) {
          std::string key = entry.getKey().str();
          if (entry.getKind() == AsmResourceEntryKind::Bool)
            settings[key] = entry.parseAsBool().value_or(false);
          else if (entry.getKind() == AsmResourceEntryKind::String)
            settings[key] = json::fixUTF8(entry.parseAsString().value_or(""));
          return success();
        });
    module = parseSourceFile<ModuleOp>(sources, config);
    return success(static_cast<bool>(module));
  }

  LogicalResult run() {
    json::Object settings;
    if (failed(parse(settings)))
      return failure();
    record("start");
    PassManager manager(&context, ModuleOp::getOperationName());
    FailureOr<OpPassManager> passes = parsePassPipeline(request.pipeline);
    if (failed(passes))
      return failure();
    static_cast<OpPassManager &>(manager) = std::move(*passes);
    manager.enableVerifier(request.verify);
    manager.addInstrumentation(std::make_unique<PassRecorder>());
    if (request.rewrites)
      trireduce::watchRewrites(*module, *request.rewrites);
    if (!manager.empty() && failed(manager.run(*module))) {
      record("verify");
      (void)verify(*module);
      return failure();
    }
    print();
    return success();
  }

private:
  void print() {
    StringRef form = request.print;
    if (form.empty())
      return;
    OpPrintingFlags flags;
    flags.printGenericOpForm(form == "generic");
    flags.enableDebugInfo(request.locations);
    module->print(llvm::outs(), flags);
    llvm::outs().flush();
  }

  const Request &request;
  MLIRContext context;
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics;
  OwningOpRef<ModuleOp> module;
};

json::Object runJob(const DialectRegistry &registry, const Request &request) {
  bool passed = false;
  // Recovery cannot stop MLIR's other threads.
  if (!request.threads)
    triReduceAllowRecovery();
  llvm::CrashRecoveryContext recovery;
  // After a crash the compilation is leaked: its state is not to be trusted.
  bool ended = recovery.RunSafely([&] {
    auto compilation = std::make_unique<Compilation>(registry, request);
    passed = succeeded(compilation->run());
  });
  triReduceEndRecovery();
  return json::Object{{"ok", ended && passed}};
}

json::Object buildPipeline(const Request &request) {
  std::string text;
  llvm::raw_string_ostream os(text);
  FailureOr<OpPassManager> passes = parsePassPipeline(request.pipeline, os);
  if (succeeded(passes))
    passes->printAsTextualPipeline(os);
  return json::Object{{"ok", succeeded(passes)}, {"text", json::fixUTF8(text)}};
}

json::Object answer(const DialectRegistry &registry, const Request &request) {
  StringRef op = request.op;
  if (op == "run")
    return runJob(registry, request);
  if (op == "build")
    return buildPipeline(request);
  if (op == "settings") {
    // Bytecode holds them before the IR, so unknown dialects do no harm.
    json::Object settings;
    (void)Compilation(registry, request).parse(settings);
    return settings;
  }
  return json::Object{{"version", LLVM_VERSION_STRING},
                      {"protocol", trireduce::protocol::version},
                      {"assertions", LLVM_ENABLE_ABI_BREAKING_CHECKS != 0}};
}

llvm::Error loadPlugin(StringRef argument, DialectRegistry &registry) {
  if (argument.consume_front("--load-dialect-plugin=")) {
    auto plugin = DialectPlugin::load(argument.str());
    if (!plugin)
      return plugin.takeError();
    plugin->registerDialectRegistryCallbacks(registry);
  } else if (argument.consume_front("--load-pass-plugin=")) {
    auto plugin = PassPlugin::load(argument.str());
    if (!plugin)
      return plugin.takeError();
    plugin->registerPassRegistryCallbacks();
  }
  return llvm::Error::success();
}

} // namespace

int trireduce::serveMlir(int argc, char **argv, DialectRegistry &registry) {
  for (StringRef argument : ArrayRef(argv + 1, argv + argc))
    if (llvm::Error error = loadPlugin(argument, registry)) {
      llvm::errs() << toString(std::move(error)) << "\n";
      return 1;
    }
  llvm::CrashRecoveryContext::Enable();
  serve([&](const json::Value &value) -> llvm::Expected<json::Object> {
    Request request;
    json::Path::Root root("the request");
    if (!fromJSON(value, request, root))
      return root.getError();
    return answer(registry, request);
  });
}
