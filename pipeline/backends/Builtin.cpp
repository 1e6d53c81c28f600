#include "pipeline/backends/Backends.h"
#include "pipeline/backends/Records.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"
#include "pipeline/worker/Protocol.h"
#include "support/Files.h"
#include "support/Strings.h"

#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

constexpr StringRef workerName = "tri-reduce-mlir";

struct Hello {
  void mapJson(auto &map) {
    map.required("protocol", protocol);
    map.required("version", version);
    map.required("assertions", hasAssertions);
  }

  int protocol = 0;
  std::string version;
  bool hasAssertions = false;
};

struct MlirRunRequest {
  void mapJson(auto &map) {
    common.mapJson(map);
    map.required("pipeline", pipeline);
    map.required("verify", verifyEach);
    map.required("unregistered", allowUnregistered);
  }

  CommonRunKeys common;
  std::string pipeline;
  bool verifyEach = true, allowUnregistered = false;
};

/// The `mlir_reproducer` block of an input, with MLIR's defaults.
struct ReproducerBlock {
  void mapJson(auto &map) {
    map.optional("pipeline", pipeline);
    map.optional("verify_each", verifyEach);
    map.optional("disable_threading", disableThreading);
  }

  std::optional<std::string> pipeline;
  bool verifyEach = true, disableThreading = false;
};

Error explainFailedStart(const CompilerChoice &choice, const ErrorReport &why) {
  std::string advice;
  if (!choice.dialectPlugins.empty() || !choice.passPlugins.empty())
    advice = " Check the plugin's path. It has to be built against this very "
             "MLIR, which --version names; "
             "for another, add --opt with its mlir-opt.";
  else if (!choice.worker.empty())
    advice = " Give --worker a program that calls TriReduceMain, or use --opt.";
  return makeError(
      why.code, (choice.worker.empty() ? "the built-in MLIR" : choice.worker) +
                    " does not start (" + why.message + ")." + advice);
}

class BuiltinCompiler : public Compiler {
public:
  explicit BuiltinCompiler(std::vector<std::string> arguments)
      : about{.binary = arguments[0]}, pools(std::move(arguments)) {}

  Error connect(const CompilerChoice &choice, bool secondCopy) {
    if (secondCopy)
      if (Error error = pools.under({}).prepareFresh())
        return explainFailedStart(choice, takeReport(std::move(error)));
    std::string own = llvm::sys::path::filename(choice.worker).str();
    auto result = pools.under({}).query<Hello>(json::Object{{"op", "hello"}});
    if (!result)
      return explainFailedStart(choice, takeReport(result.takeError()));
    if (!result->reply)
      return explainFailedStart(
          choice, {ExitCode::Missing, "it ended without an answer"});
    const Hello &hello = *result->reply;
    if (hello.protocol != protocol::version)
      return missing(
          own +
          " was built with another release of tri-reduce. Build it again.");
    about = {.name = (own.empty() ? "built-in" : own + " on") + " MLIR " +
                     hello.version,
             .path = choice.worker,
             .choice = choice,
             .optCommand = {own.ends_with("-reduce")
                                ? replaceAll(own, "-reduce", "-opt")
                                : "mlir-opt",
                            "--run-reproducer"},
             .mayHaveAssertions = hello.hasAssertions,
             .binary = about.binary};
    llvm::append_range(about.optCommand, choice.optFlags());
    return Error::success();
  }

  const Info &info() const override { return about; }

  Expected<BuiltPipeline> build(StringRef pipeline,
                                const Reproducer &context) override {
    return pools.under(context.settings)
        .build(json::Object{{"op", "build"}, {"pipeline", jsonText(pipeline)}});
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    assertInvariant(job.stopAfter != CompileStage::Codegen,
                    "only a Triton is asked for code");
    return pools.under(job.input.settings)
        .run(toJson(MlirRunRequest{CommonRunKeys::of(job), job.pipeline().str(),
                                   job.pipeline().verifyEach,
                                   about.choice.allowUnregistered}),
             job.input.ir, job.isolation, limits);
  }

private:
  Info about;
  WorkerPools pools;
};

} // namespace

Expected<std::unique_ptr<Compiler>> openBuiltin(const CompilerChoice &choice,
                                                bool secondCopy) {
  auto worker = choice.worker.empty()
                    ? workerFile(workerName)
                    : findProgram(choice.worker).value_or(choice.worker);
  if (!worker)
    return worker.takeError();
  std::vector<std::string> arguments = {*worker, protocol::serveFlag};
  llvm::append_range(arguments, choice.optFlags());
  auto compiler = std::make_unique<BuiltinCompiler>(std::move(arguments));
  if (Error error = compiler->connect(choice, secondCopy))
    return error;
  return compiler;
}

Expected<Pipeline> readBytecodePipeline(StringRef bytecode) {
  auto worker = workerFile(workerName);
  if (!worker)
    return worker.takeError();
  auto result =
      WorkerPool({{*worker}})
          .query<ReproducerBlock>(
              json::Object{{"op", "settings"}, {"unregistered", true}},
              bytecode);
  if (!result)
    return result.takeError();
  ReproducerBlock block = result->reply.value_or(ReproducerBlock());
  std::vector<StringRef> errors = errorsIn(result->messages);
  if (!block.pipeline && !errors.empty() && !isTritonIr(bytecode))
    return badInput("the bytecode is damaged or cut off (" + errors[0] +
                    "). Copy the file again.");
  auto pipeline = Pipeline::parse(block.pipeline.value_or(""));
  if (pipeline) {
    pipeline->verifyEach = block.verifyEach;
    pipeline->disableThreading = block.disableThreading;
  }
  return pipeline;
}

} // namespace trireduce
