#include "pipeline/backends/Backends.h"
#include "pipeline/backends/Records.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"
#include "support/Files.h"
#include "support/Strings.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// "gfx942" of "hip:gfx942".
std::string archOf(StringRef target) { return target.split(':').second.str(); }

json::Value toJson(const Target &target) {
  return json::Object{{"arch", jsonText(archOf(target.name))},
                      {"options", jsonTexts(target.options)}};
}

/// TTIR may come from before the first stage, which does no harm to other TTIR.
StringRef firstStageAfter(StringRef ir, const Pipeline &pipeline) {
  if (llvm::is_contained(pipeline.passNames(), "convert-triton-to-tritongpu") ||
      ir.contains("ttg.num-warps"))
    return "llir";
  return "ttir";
}

json::Object describe(const Pipeline &pipeline, StringRef ir) {
  json::Array passes;
  for (const Pass &pass : pipeline.passes()) {
    json::Object options;
    for (const PassOption &option : pass.options)
      options[printable(option.name)] = jsonText(option.value.value_or("true"));
    passes.push_back(
        json::Object{{"name", pass.name}, {"options", std::move(options)}});
  }
  return json::Object{{"passes", std::move(passes)},
                      {"arch", archOf(targetOf(ir, pipeline))}};
}

class TritonCompiler : public Compiler {
public:
  TritonCompiler(const Command &command, const std::optional<Target> &codegen)
      : pool(command) {
    about.path = command.arguments[0];
    about.flags = {"--python", about.path};
    about.codegen = codegen;
    if (codegen) {
      about.flags.insert(about.flags.end(),
                         {"--oracle", "codegen", "--target", codegen->name});
      for (const std::string &option : codegen->options)
        about.flags.insert(about.flags.end(), {"--compile-option", option});
    }
    about.optCommand = {"triton-opt", "--run-reproducer"};
    about.knowsOptionDefaults = false;
    about.runsPassesApart = true;
  }

  Error connect() {
    auto hello = pool.query(json::Object{{"op", "hello"}});
    if (!hello)
      return hello.takeError();
    if (!hello->getString("version"))
      return missing("its worker ended without an answer");
    about.name = ("Triton " + hello->getString("version").value_or("")).str();
    return Error::success();
  }

  const Info &info() const override { return about; }

  Expected<BuiltPipeline> build(const Pipeline &pipeline,
                                StringRef ir) override {
    return pool.build(describe(pipeline, ir));
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    json::Object fields = describe(job.pipeline, job.ir);
    fields["together"] = job.together;
    if (job.binaryFor) {
      fields["binary"] = toJson(*job.binaryFor);
      fields["first"] = firstStageAfter(job.ir, job.pipeline);
    } else if (about.codegen && job.print == Form::None)
      fields["codegen"] = toJson(*about.codegen);
    auto outcome = pool.run(job, std::move(fields), limits);
    // Before 3.4, the bindings cannot print without them.
    if (outcome && !job.binaryFor && !job.printLocations &&
        hasLocations(outcome->output))
      outcome->output = withoutLocations(outcome->output);
    return outcome;
  }

  Expected<Pipeline> remainingStages(const Reproducer &start,
                                     const Target &target) override {
    auto reply = pool.query(
        json::Object{{"op", "stages"},
                     {"first", firstStageAfter(start.ir, start.pipeline)},
                     {"target", toJson(target)}},
        start.ir);
    if (!reply)
      return reply.takeError();
    StringRef text = reply->getString("text").value_or("");
    if (!reply->getBoolean("ok").value_or(false)) {
      std::vector<StringRef> errors =
          errorsIn(reply->getString("messages").value_or(""));
      return badInput(about.name + " cannot set up its stages for " +
                      target.name + ": " +
                      printable(errors.empty() ? text : errors[0], 400) +
                      ". Check the input, --target and --compile-option.");
    }
    std::vector<Pass> passes;
    for (StringRef line : linesOf(text)) {
      auto stage = Pipeline::parse(line);
      if (!stage)
        return stage;
      llvm::append_range(passes, stage->withoutOuterAny().passes());
    }
    return Pipeline().withPasses(passes);
  }

  void prepareFresh() { pool.prepareFresh(); }

private:
  WorkerPool pool;
  Info about;
};

} // namespace

Expected<std::unique_ptr<Compiler>> openTriton(StringRef python,
                                               const TritonSettings &settings) {
  std::optional<std::string> path = findProgram(python);
  if (!path)
    return missing("there is no Python interpreter at " + python +
                   ". Give --python the path of one that has Triton, such as "
                   ".venv/bin/python.");
  auto script = workerFile("tri_worker.py");
  if (!script)
    return script.takeError();
  Command command{{*path, *script}, settings.environment};
  if (settings.codegen)
    command.arguments.emplace_back("--codegen");
  auto compiler = std::make_unique<TritonCompiler>(command, settings.codegen);
  if (settings.prepareFresh)
    compiler->prepareFresh();
  if (Error error = compiler->connect()) {
    ErrorReport report = takeReport(std::move(error));
    return makeError(report.code,
                     *path + " has no working Triton (" + report.message +
                         "). Install it with `" +
                         shellJoin({*path, "-m", "pip", "install", "triton"}) +
                         "`, or choose another interpreter with --python.");
  }
  return compiler;
}

} // namespace trireduce
