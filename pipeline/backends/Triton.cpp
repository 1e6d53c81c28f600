#include "pipeline/Release.h"
#include "pipeline/backends/Backends.h"
#include "pipeline/backends/ParsableLayouts.h"
#include "pipeline/backends/Records.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"
#include "support/Files.h"
#include "support/Regex.h"
#include "support/Strings.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Returns the "gfx942" of "hip:gfx942".
std::string archOf(StringRef target) { return target.split(':').second.str(); }

/// Returns whether IR with layouts has what Gluon's first stage removes: its
/// own dialect, or a function to inline.
bool looksLikeGluonSource(StringRef ir) {
  static const Regex marks =
      R"(#gluon\.|= "?gluon\.|tt\.func private .*noinline = false)";
  return marks.matches(ir);
}

struct BreakpointKeys {
  void mapJson(auto &map) {
    map.required("pass", breakpoints.pass);
    map.required("path", breakpoints.path);
    map.required("id", breakpoints.id);
  }

  Breakpoints breakpoints;
};

struct PassCall {
  void mapJson(auto &map) {
    map.required("name", name);
    map.required("options", options);
  }

  std::string name;
  std::map<std::string, std::string> options;
};

/// A pipeline as the worker takes it, since no binding parses one.
struct PassCalls {
  static PassCalls of(const Pipeline &pipeline, StringRef ir) {
    PassCalls calls{.arch = archOf(targetOf(ir, pipeline))};
    for (const Pass &pass : pipeline.passes()) {
      PassCall &call = calls.passes.emplace_back(PassCall{pass.name});
      for (const PassOption &option : pass.options)
        call.options[printable(option.name)] =
            printable(option.value.value_or("true"));
    }
    return calls;
  }

  void mapJson(auto &map) {
    map.required("passes", passes);
    map.required("arch", arch);
  }

  std::vector<PassCall> passes;
  /// It stands in for a target that a pass needs and its options lack.
  std::string arch;
};

/// Says which of Triton's own stages to run, and for what.
struct Stages {
  static Stages after(const Reproducer &start) {
    assertInvariant(!start.settings.target.empty(),
                    "a job for Triton's stages has a target");
    Stages stages{archOf(start.settings.target), start.settings.options};
    bool hasLayouts = StringRef(start.ir).contains("ttg.num-warps");
    stages.isGluon =
        hasLayouts && start.pipeline.empty() &&
        (start.settings.startsFromFrontEnd || looksLikeGluonSource(start.ir));
    bool isTtgir =
        hasLayouts || llvm::is_contained(start.pipeline.passNames(),
                                         "convert-triton-to-tritongpu");
    // TTIR may come from before the first stage, which does other TTIR no harm.
    stages.first = stages.isGluon ? "" : isTtgir ? "llir" : "ttir";
    return stages;
  }

  /// `triton.compile` starts after the stage that a file's extension names.
  static Stages ofFile(const Reproducer &file) {
    return {archOf(file.settings.target), file.settings.options,
            StringRef(file.ir).contains("ttg.num-warps") ? "llir" : "ttgir",
            /*isGluon=*/false, /*isFile=*/true};
  }

  void mapJson(auto &map) {
    map.required("arch", arch);
    map.required("options", options);
    map.required("first", first);
    map.required("last", last);
    map.required("gluon", isGluon);
    map.required("file", isFile);
  }

  std::string arch;
  std::vector<std::string> options;
  /// It is empty for the back end's very first stage.
  std::string first;
  bool isGluon = false, isFile = false;
  /// If it is empty, the stages go on to a binary.
  std::string last;
};

struct TritonRunRequest {
  void mapJson(auto &map) {
    common.mapJson(map);
    calls.mapJson(map);
    map.required("together", together);
    map.required("stages", stages);
    map.required("unregistered", allowUnregistered);
    map.required("breakpoints", breakpoints);
  }

  CommonRunKeys common;
  PassCalls calls;
  bool together = false, allowUnregistered = false;
  std::optional<Stages> stages;
  std::optional<BreakpointKeys> breakpoints;
};

struct BuildRequest {
  void mapJson(auto &map) {
    map.required("op", op);
    calls.mapJson(map);
  }

  PassCalls calls;
  std::string op = "build";
};

StringRef nameOf(KernelJob::Print print) {
  switch (print) {
  case KernelJob::Print::Trace:
    return "trace";
  case KernelJob::Print::FrontEndIr:
    return "ir";
  case KernelJob::Print::Resources:
    return "resources";
  case KernelJob::Print::Nothing:
    break;
  }
  return "";
}

struct CompileRequest {
  void mapJson(auto &map) {
    map.required("op", op);
    map.required("stage", stage);
    map.required("pass", pass);
    map.required("print", print);
    map.required("prelude", prelude);
    map.required("exact", exact);
    map.required("foreign", foreign);
    map.required("passes_only", endsAfterPasses);
    map.required("breakpoints", breakpoints);
  }

  std::string stage, pass, print, prelude;
  bool exact = false, foreign = false, endsAfterPasses = false;
  std::optional<BreakpointKeys> breakpoints;
  std::string op = "compile";
};

struct Hello {
  void mapJson(auto &map) {
    map.required("version", version);
    map.required("library", library);
  }

  std::string version, library;
};

class TritonCompiler : public Compiler {
public:
  /// Each list of arguments starts one kind of worker.
  TritonCompiler(const std::vector<std::string> &arguments,
                 const std::vector<std::string> &kernelArguments)
      : pools(arguments), kernelPools(kernelArguments),
        about{.path = arguments[0],
              .choice = {.python = arguments[0]},
              .optCommand = {"triton-opt", "--run-reproducer"},
              .mayOmitOptions = false,
              .runsPassesApart = true,
              .hasTritonStages = true} {}

  Error connect(const TritonPreload &preload) {
    about.choice.allowUnregistered = preload.allowUnregistered;
    llvm::append_range(about.optCommand, about.choice.optFlags());
    WorkerPool &pool = (preload.kernels ? kernelPools : pools)
                           .under({.environment = preload.environment});
    if (preload.secondCopy)
      if (Error error = pool.prepareFresh())
        return error;
    auto hello = pool.query<Hello>(json::Object{{"op", "hello"}});
    if (!hello)
      return hello.takeError();
    if (!hello->reply)
      return missing("its worker ended without an answer");
    about.name = "Triton " + hello->reply->version;
    about.binary = hello->reply->library;
    // The worker for kernels probes only for coverage.
    about.library = preload.kernels ? "" : about.binary;
    return Error::success();
  }

  const Info &info() const override { return about; }

  Expected<BuiltPipeline> build(StringRef text,
                                const Reproducer &context) override {
    auto pipeline = Pipeline::parse(text);
    if (!pipeline)
      return BuiltPipeline{false, toString(pipeline.takeError())};
    return pools.under(context.settings)
        .build(toJson(BuildRequest{PassCalls::of(*pipeline, context.ir)}));
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    TritonRunRequest request{CommonRunKeys::of(job),
                             PassCalls::of(job.pipeline(), job.input.ir),
                             job.together, about.choice.allowUnregistered};
    if (job.stopAfter == CompileStage::Codegen)
      request.stages = job.usesOwnStages ? Stages::ofFile(job.input)
                                         : Stages::after(job.input);
    if (request.stages)
      request.stages->last = job.lastStage;
    if (job.breakpoints)
      request.breakpoints = {*job.breakpoints};
    // A file that Triton compiles by itself has to fail as it does for a user.
    std::optional<std::string> parsable =
        job.usesOwnStages ? std::nullopt : withParsableLayouts(job.input.ir);
    auto outcome =
        pools.under(job.input.settings)
            .run(toJson(request), parsable ? *parsable : job.input.ir,
                 job.isolation, limits,
                 /*respond=*/nullptr,
                 {request.stages ? request.stages->arch : request.calls.arch,
                  job.session});
    bool isPacket = llvm::is_contained(
        {Form::Binary, Form::LlvmIr, Form::OptimizedLlvmIr}, job.print);
    if (!outcome || isPacket)
      return outcome;
    // Before 3.4, the bindings cannot print without locations.
    if (!job.printLocations && hasLocations(outcome->output))
      outcome->output = withoutLocations(outcome->output);
    if (auto output = withParsableLayouts(outcome->output))
      outcome->output = std::move(*output);
    return outcome;
  }

  Expected<Outcome> compile(const KernelJob &job,
                            const Limits &limits) override {
    CompileRequest request{
        job.lastStage, job.lastPass,  nameOf(job.print).str(), job.prelude,
        job.isExact,   job.isForeign, job.endsAfterPasses};
    if (job.breakpoints)
      request.breakpoints = {*job.breakpoints};
    return kernelPools.under({.environment = workerEnvironmentFor(job.input)})
        .run(toJson(request), job.input.script, job.isolation, limits,
             /*respond=*/nullptr, {job.input.target, job.session});
  }

  Expected<Reproducer> remainingStages(const Reproducer &start) override {
    auto result =
        pools.under(start.settings)
            .query<PipelineReply>(
                json::Object{{"op", "stages"},
                             {"stages", toJson(Stages::after(start))}},
                withParsableLayouts(start.ir).value_or(start.ir));
    if (!result)
      return result.takeError();
    PipelineReply reply = result->reply.value_or(PipelineReply());
    if (!reply.ok) {
      std::vector<StringRef> errors = errorsIn(result->messages);
      return withReleaseHint(
          asRejection(badInput(
              about.name + " cannot set up its stages for " +
              start.settings.target + ": " +
              printable(errors.empty() ? StringRef(reply.text) : errors[0],
                        400) +
              ". Check the input, --target and --compile-option.")),
          start, about);
    }
    std::vector<Pass> passes;
    for (StringRef line : linesOf(reply.text)) {
      auto stage = Pipeline::parse(line);
      if (!stage)
        return stage.takeError();
      llvm::append_range(passes, stage->withoutOuterAny().passes());
    }
    return Reproducer{reply.ir.empty() ? start.ir : reply.ir,
                      Pipeline().withPasses(passes), start.settings};
  }

private:
  WorkerPools pools, kernelPools;
  Info about;
};

} // namespace

std::map<std::string, std::string> workerEnvironmentFor(const Kernel &kernel) {
  std::map<std::string, std::string> environment = kernel.paths;
  // The worker drops the settings that it inherits, so these go separately.
  environment["TRI_REDUCE_SETTINGS"] =
      formatJson(JsonWriter::valueOf(kernel.variables));
  return environment;
}

bool saysNotInstalled(const ErrorReport &error) {
  // These are the words of tri_library.py.
  return StringRef(error.message).contains("no module named 'triton'");
}

Expected<std::unique_ptr<Compiler>> openTriton(StringRef python,
                                               const TritonPreload &preload) {
  std::optional<std::string> path = findProgram(python);
  if (!path)
    return missing("there is no Python interpreter at " + python +
                   ". Give --python the path of one that has Triton, such as "
                   ".venv/bin/python.");
  auto script = workerFile("tri_worker.py");
  if (!script)
    return script.takeError();
  auto kernelScript = workerFile("tri_kernel_worker.py");
  if (!kernelScript)
    return kernelScript.takeError();
  std::vector<std::string> arguments = {*path, *script},
                           kernelArguments = {*path, *kernelScript};
  if (preload.stages)
    arguments.emplace_back("--preload-stages");
  auto compiler = std::make_unique<TritonCompiler>(arguments, kernelArguments);
  if (Error error = compiler->connect(preload)) {
    ErrorReport report = takeReport(std::move(error));
    // These are the words of tri_worker.py.
    if (StringRef(report.message).contains("too old to replay IR"))
      return makeError(report.code,
                       *path + ": " + report.message +
                           ". Choose a later one with --python, or reduce the "
                           "program with `tri-reduce -- python script.py`.");
    return makeError(report.code,
                     *path + " has no working Triton (" + report.message +
                         "). Install it with `" +
                         shellJoin({*path, "-m", "pip", "install", "triton"}) +
                         "`, or choose another interpreter with --python.");
  }
  return compiler;
}

} // namespace trireduce
