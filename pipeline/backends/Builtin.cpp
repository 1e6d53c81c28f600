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

Error explainSilence(const BuiltinSettings &settings, const ErrorReport &why) {
  std::string advice;
  if (llvm::any_of(settings.flags,
                   [](StringRef flag) { return flag != unregisteredFlag; }))
    advice = " Check the plugin's path. It has to be built against this very "
             "MLIR, which --version names; "
             "for another, add --opt with its mlir-opt.";
  else if (!settings.worker.empty())
    advice = " Give --worker a program that calls TriReduceMain, or use --opt.";
  return makeError(
      why.code,
      (settings.worker.empty() ? "the built-in MLIR" : settings.worker) +
          " does not start (" + why.message + ")." + advice);
}

class BuiltinCompiler : public Compiler {
public:
  BuiltinCompiler(Command command, bool allowUnregistered)
      : pool(std::move(command)), allowUnregistered(allowUnregistered) {}

  Error connect(const BuiltinSettings &settings) {
    std::string own = llvm::sys::path::filename(settings.worker).str();
    auto hello = pool.query(json::Object{{"op", "hello"}});
    if (!hello)
      return explainSilence(settings, takeReport(hello.takeError()));
    if (hello->getInteger("protocol") != protocol::version)
      return missing(
          own +
          " was built with another release of tri-reduce. Build it again.");
    about.name = ((own.empty() ? "built-in" : own + " on") + " MLIR " +
                  hello->getString("version").value_or(""))
                     .str();
    about.path = settings.worker;
    about.mayHaveAssertions = hello->getBoolean("assertions").value_or(false);
    about.optCommand = {own.ends_with("-reduce")
                            ? replaceAll(own, "-reduce", "-opt")
                            : "mlir-opt",
                        "--run-reproducer"};
    llvm::append_range(about.optCommand, settings.flags);
    about.flags = settings.flags;
    if (!own.empty())
      about.flags.insert(about.flags.end(), {"--worker", settings.worker});
    return Error::success();
  }

  const Info &info() const override { return about; }

  Expected<BuiltPipeline> build(const Pipeline &pipeline,
                                StringRef /*ir*/) override {
    return pool.build(json::Object{{"pipeline", jsonText(pipeline.str())}});
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    return pool.run(job,
                    json::Object{{"pipeline", jsonText(job.pipeline.str())},
                                 {"verify", job.pipeline.verifyEach},
                                 {"unregistered", allowUnregistered}},
                    limits);
  }

private:
  WorkerPool pool;
  bool allowUnregistered;
  Info about;
};

} // namespace

Expected<std::unique_ptr<Compiler>>
openBuiltin(const BuiltinSettings &settings) {
  auto worker = settings.worker.empty()
                    ? workerFile(workerName)
                    : findProgram(settings.worker).value_or(settings.worker);
  if (!worker)
    return worker.takeError();
  Command command{{*worker, protocol::serveFlag}};
  llvm::append_range(command.arguments, settings.flags);
  auto compiler = std::make_unique<BuiltinCompiler>(
      std::move(command), llvm::is_contained(settings.flags, unregisteredFlag));
  if (Error error = compiler->connect(settings))
    return error;
  return compiler;
}

Expected<Pipeline> readBytecodePipeline(StringRef bytecode) {
  auto worker = workerFile(workerName);
  if (!worker)
    return worker.takeError();
  auto settings =
      WorkerPool({{*worker}})
          .query(json::Object{{"op", "settings"}, {"unregistered", true}},
                 bytecode);
  if (!settings)
    return settings.takeError();
  std::optional<StringRef> text = settings->getString("pipeline");
  std::vector<StringRef> errors =
      errorsIn(settings->getString("messages").value_or(""));
  if (!text && !errors.empty() && !isTritonIr(bytecode))
    return badInput("the bytecode is damaged or cut off (" + errors[0] +
                    "). Copy the file again.");
  auto pipeline = Pipeline::parse(text.value_or(""));
  if (pipeline) {
    pipeline->verifyEach = settings->getBoolean("verify_each").value_or(true);
    pipeline->disableThreading =
        settings->getBoolean("disable_threading").value_or(false);
  }
  return pipeline;
}

} // namespace trireduce
