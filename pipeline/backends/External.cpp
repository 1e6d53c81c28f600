#include "pipeline/backends/Backends.h"
#include "pipeline/backends/Records.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/worker/Protocol.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Regex.h"
#include "support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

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

/// A pass that fails may leave invalid IR as well, so the wording has to agree.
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

  Expected<BuiltPipeline> build(const Pipeline &pipeline,
                                StringRef /*ir*/) override {
    auto finished = runTool(
        {"--pass-pipeline=" + pipeline.str(), "--dump-pass-pipeline"},
        "module {}", {.seconds = 60, .cancelled = wasInterrupted}, false);
    if (!finished)
      return finished.takeError();
    if (finished->stop == Stop::Cancelled)
      return interrupted();
    // What the passes then do to an empty module is of no interest.
    StringRef said = finished->errors;
    auto [before, dump] = said.split("Pass Manager with ");
    if (dump.empty())
      return BuiltPipeline{finished->status.code == 0, said.str()};
    std::string text;
    for (StringRef line : linesOf(dump.split('\n').second)) {
      text += line;
      if (StringRef(text).count('(') == StringRef(text).count(')'))
        break;
    }
    return BuiltPipeline{true, text};
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    std::vector<std::string> arguments = {"--mlir-print-ir-before-all",
                                          "--mlir-print-ir-after-all"};
    std::string input = job.ir.str();
    if (job.together && !job.pipeline.empty() && !isBytecode(job.ir)) {
      arguments.emplace_back("--run-reproducer");
      input = Reproducer{input, job.pipeline}.str();
    } else {
      arguments.push_back("--pass-pipeline=" + job.pipeline.str());
      if (!job.pipeline.verifyEach)
        arguments.emplace_back("--verify-each=false");
    }
    if (job.pipeline.disableThreading)
      arguments.emplace_back("--mlir-disable-threading");
    if (job.print == Form::Generic)
      arguments.emplace_back("--mlir-print-op-generic");
    if (job.printLocations)
      arguments.emplace_back("--mlir-print-debuginfo");

    Stopwatch stopwatch;
    auto finished =
        runTool(arguments, input, limits, job.isolation != Isolation::Fresh);
    if (!finished)
      return finished.takeError();
    Outcome outcome = read(*finished);
    outcome.seconds = stopwatch.seconds();
    if (job.print != Form::None)
      outcome.output = withoutPipeline(std::move(finished->output));
    return outcome;
  }

private:
  Expected<ProcessResult> runTool(ArrayRef<std::string> arguments,
                                  StringRef input, const Limits &limits,
                                  bool fixedAddresses) const {
    Command whole = command;
    llvm::append_range(whole.arguments, arguments);
    whole.fixedAddresses = fixedAddresses;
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
  static std::string withoutPipeline(std::string output) {
    if (!StringRef(output).contains("mlir_reproducer"))
      return output;
    auto parsed = llvm::expectedToOptional(Reproducer::parse(output));
    return parsed ? parsed->ir : output;
  }

  const Command command;
  const Info about;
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
                       .flags = {"--opt", tool.str()}};
  for (const std::string &argument : arguments)
    about.flags.push_back("--opt-arg=" + argument);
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
