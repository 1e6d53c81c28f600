#include "pipeline/backends/Backends.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"

namespace trireduce {
namespace {

constexpr StringRef workerName = "tri-reduce-mlir";

class BuiltinCompiler : public Compiler {
public:
  BuiltinCompiler(std::string worker, bool allowUnregistered)
      : pool({{std::move(worker)}}), allowUnregistered(allowUnregistered) {}

  Error connect() {
    auto hello = pool.query(json::Object{{"op", "hello"}});
    if (!hello)
      return withContext("the built-in MLIR does not start", hello.takeError());
    about.name =
        ("built-in MLIR " + hello->getString("version").value_or("")).str();
    about.mayHaveAssertions = hello->getBoolean("assertions").value_or(false);
    about.optCommand = {"mlir-opt", "--run-reproducer"};
    if (allowUnregistered) {
      about.flags = {"--allow-unregistered-dialect"};
      about.optCommand.push_back(about.flags[0]);
    }
    return Error::success();
  }

  const Info &info() const override { return about; }

  Expected<Built> build(const Pipeline &pipeline, StringRef /*ir*/) override {
    return pool.build(json::Object{{"pipeline", jsonText(pipeline.str())}});
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    return pool.run(job,
                    json::Object{{"pipeline", jsonText(job.pipeline.str())},
                                 {"verify", job.pipeline.verifyEach},
                                 {"unregistered", allowUnregistered}},
                    limits);
  }

  void prepareFresh() override { pool.prepareFresh(); }

private:
  WorkerPool pool;
  bool allowUnregistered;
  Info about;
};

} // namespace

Expected<std::unique_ptr<Compiler>> openBuiltin(bool allowUnregistered) {
  auto worker = workerFile(workerName);
  if (!worker)
    return worker.takeError();
  auto compiler = std::make_unique<BuiltinCompiler>(*worker, allowUnregistered);
  if (Error error = compiler->connect())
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
