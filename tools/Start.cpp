#include "tools/Start.h"

#include "oracles/script/ScriptOracle.h"
#include "support/Files.h"
#include "tools/Explain.h"
#include "tools/Session.h"

namespace trireduce {
namespace {

Error startWithScript(const Options &options, Compiler &compiler,
                      Start &start) {
  // The script may run passes of its own; our compiler only has to read the IR.
  Limits limits = firstLimits(options);
  if (auto read = replayInput(options, compiler, {start.input.ir}); !read)
    return read.takeError();
  auto oracle = createScriptOracle(compiler, options.test, start.input, limits,
                                   options.timeout.has_value());
  if (!oracle)
    return oracle.takeError();
  if (!*oracle)
    return makeError(ExitCode::Negative,
                     "the input is not interesting: " + options.test +
                         " did not exit with 0 for it. Run the script on the "
                         "input to see why.");
  start.oracle = std::move(*oracle);
  return Error::success();
}

/// A pass that another one runs, and the passes of a named pipeline, can only
/// be isolated once they stand in the pipeline themselves.
std::vector<Pipeline> equivalentsOf(const Reproducer &input,
                                    const Prepared &prepared,
                                    const Failure &failure) {
  const std::optional<Pipeline> &expanded = prepared.resolved.expanded;
  std::vector<Pass> passes = expanded.value_or(input.pipeline).passes();
  // IREE's pipelines print with passes that cannot be asked for by name.
  auto keepKnown = [&](ArrayRef<Pass> some) {
    Pipeline pipeline = input.pipeline.withPasses(some);
    auto resolved = expanded ? llvm::expectedToOptional(resolve(
                                   *prepared.compiler, {input.ir, pipeline}))
                             : std::nullopt;
    return resolved ? resolved->pipeline : pipeline;
  };
  auto isOuter = [&](const Pass &pass) {
    return pass.name == failure.outerPass;
  };
  while (expanded && llvm::any_of(passes, isOuter) && !isOuter(passes.back()))
    passes.pop_back();
  std::vector<Pipeline> equivalents;
  std::vector<Pass> inner = passes;
  for (Pass &pass : inner)
    if (isOuter(pass) && failure.pass != failure.outerPass) {
      pass = {failure.pass, {}, pass.anchors};
      equivalents.push_back(keepKnown(inner));
    }
  if (expanded)
    equivalents.push_back(keepKnown(passes));
  return equivalents;
}

Error startWithFailure(const Options &options, const Prepared &prepared,
                       Start &start, Session &session) {
  Compiler &compiler = *prepared.compiler;
  session.skippedPasses = prepared.resolved.unknownPasses;
  auto first = replayInput(options, compiler, start.input);
  if (!first)
    return first.takeError();
  if (first->failure.beforePasses)
    return badInput(options.input + ": " + first->failure.describe() +
                    "\nOnly IR that parses and verifies can be reduced. Report "
                    "this input as it is, or try another compiler.");
  start.input.pipeline = first->pipeline;

  auto oracle = CrashOracle::create(
      compiler, start.input, *first,
      {options.match, options.timeout, options.megabytes, options.jobs});
  if (!oracle)
    return oracle.takeError();
  if (!*oracle && first->failure)
    return makeError(
        ExitCode::Negative,
        options.match.empty()
            ? "the input failed once (" + first->failure.headline() +
                  "), but never in a new process. Try --opt with "
                  "a build that has assertions or sanitizers."
            : "the input fails, but --match does not match. Adjust "
              "it to: " +
                  first->failure.headline());
  if (!*oracle)
    return makeError(ExitCode::Negative, explainPassing(options, prepared));
  start.crashOracle = oracle->get();
  start.oracle = std::move(*oracle);
  session.failure = start.crashOracle->failure();
  if (start.crashOracle->inputRate().isFlaky())
    session.inputRate = start.crashOracle->inputRate();
  start.equivalents = equivalentsOf(start.input, prepared, session.failure);
  return Error::success();
}

Error startWithRun(const Options &options, const Prepared &prepared,
                   StringRef output, Start &start, Session &session) {
  if (Error error = Devices::open(options, *prepared.compiler, start.input.ir)
                        .moveInto(start.devices))
    return error;
  if (const std::optional<Launch> &launch = start.devices.launch;
      launch && !output.empty()) {
    if (Error error = launch->checkOutput(stemOf(output) + ".launch.json"))
      return error;
    for (size_t index = 0; index < launch->arguments.size(); ++index)
      if (Error error = launch->checkOutput(stemOf(output) + ".arg" +
                                            std::to_string(index) + ".npy"))
        return error;
  }
  auto finding = start.devices.examine(options, start.input);
  if (!finding)
    return finding.takeError();
  if (!finding->failure)
    return makeError(ExitCode::Negative, explainPassing(options, prepared));
  session.failure = finding->failure;
  session.skippedPasses = prepared.resolved.unknownPasses;
  session.compiler.flags.insert(session.compiler.flags.end(),
                                {"--oracle", options.oracle});
  if (start.devices.gpu)
    session.compiler.flags.insert(session.compiler.flags.end(),
                                  {"--device", options.device});
  for (const std::string &option :
       start.devices.gpu ? options.target.options : std::vector<std::string>())
    session.compiler.flags.insert(session.compiler.flags.end(),
                                  {"--compile-option", option});
  auto oracle =
      std::make_unique<RunOracle>(*start.devices.examiner, std::move(*finding),
                                  options.timeout, options.megabytes);
  start.runOracle = oracle.get();
  start.oracle = std::move(oracle);
  return Error::success();
}

} // namespace

Error findStart(const Options &options, const Prepared &prepared,
                StringRef output, Start &start, Session &session) {
  start.input = prepared.reproducer;
  if (options.runsProgram())
    return startWithRun(options, prepared, output, start, session);
  if (!options.test.empty())
    return startWithScript(options, *prepared.compiler, start);
  return startWithFailure(options, prepared, start, session);
}

} // namespace trireduce
