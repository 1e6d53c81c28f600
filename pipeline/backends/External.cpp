#include "pipeline/backends/Backends.h"
#include "pipeline/backends/Records.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/worker/Protocol.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Regex.h"
#include "support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <mutex>

namespace trireduce {
namespace {

/// A tool's error stream, as a worker would have written it.
struct Translation {
  std::string errors;
  /// MLIR prints IR in generic form only if it does not verify.
  bool dumpedInvalidIr = false;
};

/// A tool tells which pass runs only through the headers of its IR dumps. Turns
/// those into records, and drops the dumps.
Translation translateDumps(StringRef errors) {
  static const Regex header(
      R"(// -----// IR Dump (Before|After) .*?( Failed)?(?: \(|: )([\w.-]+)[){ ].*//----- //)");
  Translation translation;
  auto record = [&](const std::string &text) {
    translation.errors += protocol::recordMark + text + "\n";
  };
  bool inDump = false, failed = false, awaitingOp = false;
  for (StringRef line : linesOf(errors)) {
    if (Regex::Match match = line.contains("// -----// IR Dump ")
                                 ? header.find(line)
                                 : Regex::Match()) {
      StringRef when = match[1], failure = match[2], pass = match[3];
      inDump = true;
      awaitingOp = !failed && !failure.empty();
      if (!failed) {
        record("start");
        record(when == "Before" ? "enter " + pass.str()
               : awaitingOp     ? "verify"
                                : "leave");
      }
      failed |= awaitingOp;
    } else if (inDump && !line.contains(protocol::recordMark)) {
      inDump = !line.empty();
      if (awaitingOp && inDump && !StringRef("#!/").contains(line[0])) {
        translation.dumpedInvalidIr = line[0] == '"';
        awaitingOp = false;
      }
    } else {
      translation.errors += (line + "\n").str();
    }
  }
  return translation;
}

/// Returns whether the first error is worded as the verifier's are. Invalid IR
/// alone does not tell, since a pass that fails may leave that as well.
bool soundsLikeVerifier(StringRef messages) {
  static const Regex wording(
      R"(^'[\w.]+' op |dominate|block|region|terminator|operand|result)");
  std::vector<StringRef> errors = errorsIn(messages);
  return !errors.empty() && !errors[0].starts_with("failed to") &&
         wording.matches(errors[0]);
}

class ExternalCompiler : public Compiler {
public:
  ExternalCompiler(Command command, Info about)
      : command(std::move(command)), about(std::move(about)) {}

  const Info &info() const override { return about; }

  Expected<BuiltPipeline> build(StringRef pipeline,
                                const Reproducer & /*context*/) override {
    {
      std::scoped_lock lock(mutex);
      if (auto known = built.find(pipeline); known != built.end())
        return known->second;
    }
    auto answer = askToBuild(pipeline);
    if (answer) {
      std::scoped_lock lock(mutex);
      built[pipeline] = *answer;
    }
    return answer;
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    assertInvariant(job.stopAfter != CompileStage::Codegen,
                    "only a Triton is asked for code");
    std::vector<std::string> arguments = {"--mlir-print-ir-before-all",
                                          "--mlir-print-ir-after-all"};
    const Pipeline &pipeline = job.pipeline();
    std::string input = job.input.ir;
    if (job.together && !pipeline.empty() && !isBytecode(input)) {
      arguments.emplace_back("--run-reproducer");
      input = job.input.str();
    } else {
      arguments.push_back("--pass-pipeline=" + pipeline.str());
      if (!pipeline.verifyEach)
        arguments.emplace_back("--verify-each=false");
    }
    if (pipeline.disableThreading)
      arguments.emplace_back("--mlir-disable-threading");
    if (job.print == Form::Generic)
      arguments.emplace_back("--mlir-print-op-generic");
    if (job.printLocations)
      arguments.emplace_back("--mlir-print-debuginfo");

    Stopwatch stopwatch;
    auto finished = runTool({arguments, job.input.settings.environment,
                             job.isolation != Isolation::Fresh},
                            input, limits);
    if (!finished)
      return finished.takeError();
    Outcome outcome = read(*finished);
    outcome.seconds = stopwatch.seconds();
    if (job.print != Form::None && outcome.passed())
      if (Error error = withoutPipeline(std::move(finished->output))
                            .moveInto(outcome.output))
        return error;
    return outcome;
  }

private:
  /// A tool has no way to only build a pipeline. So it gets one that is
  /// anchored on an op which does not exist. It prints that, and then refuses
  /// to run it.
  Expected<BuiltPipeline> askToBuild(StringRef pipeline) const {
    // MLIR takes an empty pipeline only at the top.
    static const Regex empty = R"(^[\w.]+\(\)$)";
    if (empty.matches(pipeline))
      return BuiltPipeline{true, pipeline.str()};
    constexpr StringRef anchor = "tri.never_run";
    auto finished =
        runTool({{("--pass-pipeline=" + anchor + "(" + pipeline + ")").str(),
                  "--dump-pass-pipeline"}},
                "module {}", {.seconds = 60, .cancelled = wasInterrupted});
    if (!finished)
      return finished.takeError();
    if (finished->stop == Stop::Cancelled)
      return interrupted();
    // The dump ends with an empty line, or in later releases with the anchor's
    // own parenthesis on a line of its own.
    StringRef said = finished->errors,
              dump = said.split("Pass Manager with ").second.split('\n').second;
    dump = dump.split("\n\n").first.trim();
    if (size_t end = dump.find("\n)"); end != StringRef::npos)
      dump = dump.take_front(end + 2);
    if (!dump.consume_front(anchor) || !dump.consume_front("(") ||
        !dump.consume_back(")"))
      return BuiltPipeline{false, said.str()};
    return BuiltPipeline{true, dump.str()};
  }

  /// Runs the tool with the arguments and the environment of `more` added.
  Expected<ProcessResult> runTool(Command more, StringRef input,
                                  const Limits &limits) const {
    Command whole = command;
    llvm::append_range(whole.arguments, more.arguments);
    whole.environment.merge(more.environment);
    whole.fixedAddresses = more.fixedAddresses;
    auto finished = runToEnd(whole, input, limits);
    static const Regex colour = R"(\x1b\[[\d;]*m)";
    if (finished && StringRef(finished->errors).contains('\x1b'))
      finished->errors = colour.replace(finished->errors, "");
    return finished;
  }

  static Outcome read(const ProcessResult &finished) {
    Outcome::End end = endAt(finished.stop);
    const ExitStatus &status = finished.status;
    if (finished.stop == Stop::Done && status.signal == 0 && status.code <= 1)
      end = status.code == 0 ? Outcome::End::Passed : Outcome::End::Failed;
    Translation translation = translateDumps(finished.errors);
    Outcome outcome = readOutcome(translation.errors, end, status.signal);
    outcome.started |= outcome.passed();
    outcome.leftInvalidIr =
        translation.dumpedInvalidIr &&
        soundsLikeVerifier(
            StringRef(outcome.messages).substr(outcome.lastPassOffset));
    return outcome;
  }

  /// A tool hands on the `mlir_reproducer` block that it found in bytecode.
  static Expected<std::string> withoutPipeline(std::string output) {
    if (!StringRef(output).contains("mlir_reproducer"))
      return output;
    auto parsed = Reproducer::parse(output);
    if (!parsed)
      return withContext("the tool's output", parsed.takeError());
    return std::move(parsed->ir);
  }

  const Command command;
  const Info about;
  std::mutex mutex;
  /// Each question costs a start of the tool, so the answers are kept.
  llvm::StringMap<BuiltPipeline> built;
};

} // namespace

Expected<std::unique_ptr<Compiler>>
openExternal(StringRef tool, std::vector<std::string> arguments) {
  std::optional<std::string> path = findProgram(tool);
  if (!path)
    return missing("there is no program " + tool +
                   ". Give --opt the path of an mlir-opt-like tool, or put it "
                   "on PATH.");
  Command command{{*path}, {{"LLVM_DISABLE_SYMBOLIZATION", "1"}}};
  if (Error error = preloadRuntime(command))
    return error;
  llvm::append_range(command.arguments, arguments);

  Compiler::Info about{.name = llvm::sys::path::filename(*path).str(),
                       .path = *path,
                       .choice = {.opt = tool.str(), .optArguments = arguments},
                       .binary = *path};
  about.optCommand = {about.name, "--run-reproducer"};
  llvm::append_range(about.optCommand, arguments);

  // Anything else that exits with 0 would pass for a compiler that never fails.
  Command probe = command;
  probe.arguments.emplace_back("--mlir-print-op-generic");
  auto finished = runToEnd(probe, "module {}",
                           {.seconds = 60, .cancelled = wasInterrupted});
  if (!finished)
    return finished.takeError();
  if (finished->stop == Stop::Cancelled)
    return interrupted();
  if (!StringRef(finished->output).contains("\"builtin.module\"")) {
    StringRef said = StringRef(finished->errors).trim().split('\n').first;
    return missing(*path +
                   " does not behave like mlir-opt: it did not print "
                   "an empty module back" +
                   (said.empty() ? "" : " (" + printable(said, 200) + ")") +
                   ". Check --opt and --opt-arg.");
  }
  return std::make_unique<ExternalCompiler>(std::move(command),
                                            std::move(about));
}

} // namespace trireduce
