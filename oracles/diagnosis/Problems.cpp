#include "oracles/diagnosis/Problems.h"

namespace trireduce::diagnosis {
namespace {

using Kind = Failure::Kind;

constexpr size_t maxProblems = 100, maxFrames = 40, maxCauseBytes = 900;
/// Evidence up to `nearby` lines apart can still belong to one failure. Lines
/// up to `adjacent` apart count as consecutive.
constexpr size_t nearby = 60, adjacent = 3;

bool isDiagnostic(const Problem &problem) {
  return problem.failure.kind == Kind::PassFailure &&
         !problem.failure.message.empty();
}

/// Returns true if `later` only restates `earlier` with less detail.
bool isEcho(const Evidence &later, const Evidence &earlier, size_t distance) {
  if (later.weight != Weight::Likely || earlier.weight == Weight::Vague)
    return false;
  return later.problem.rule == "exception" || later.problem.failure
             ? distance <= nearby
             : later.problem.stage == earlier.problem.stage;
}

} // namespace

void Problems::close() {
  if (!current)
    return;
  Problem problem = std::move(current->problem);
  current.reset();
  // In a truncated log the signal may be all that is known, so add the top
  // frame to the cause.
  if (problem.failure.kind == Kind::Signal && !problem.failure.frames.empty())
    problem.cause += " in " + problem.failure.frames[0];
  problem.cause = printable(problem.cause, maxCauseBytes);
  std::string bucket = problem.bucket();
  if (closed.size() < maxProblems && buckets.insert(bucket).second)
    closed.push_back(std::move(problem));
}

void Problems::begin(Evidence evidence) {
  close();
  current = std::move(evidence);
  lastFrameLine = 0;
}

/// Promotes the pending tentative error to a problem, now that a later failure
/// has confirmed it. Returns false if there is none.
bool Problems::adoptTentative() {
  if (!tentative)
    return false;
  tentative->weight = Weight::Certain;
  begin(*std::exchange(tentative, std::nullopt));
  return true;
}

/// Fills in what the current problem lacks from a weaker piece of evidence.
void Problems::absorb(const Evidence &evidence) {
  Problem &problem = current->problem;
  const Problem &other = evidence.problem;
  if (problem.location.empty())
    problem.location = other.location;
  if (problem.failure && problem.failure.pass.empty() &&
      other.stage == Stage::Codegen) {
    problem.stage = Stage::Codegen;
    problem.rule = "llvm";
  }
  if (problem.failure.kind == Kind::Signal && problem.failure.message.empty() &&
      other.failure.kind == Kind::Signal && !other.failure.message.empty()) {
    problem.failure.message = other.failure.message;
    problem.cause = other.cause;
  }
}

void Problems::add(Evidence evidence) {
  evidence.weight =
      evidence.weight == Weight::Hearsay ? Weight::Vague : evidence.weight;
  const Problem &problem = evidence.problem;
  size_t distance = problem.line - lastLine;
  // In one compiler run, later errors are consequences of the first.
  bool follows = current && distance <= nearby &&
                 current->weight == Weight::Certain &&
                 ((isDiagnostic(problem) && isDiagnostic(current->problem) &&
                   current->problem.failure.pass.empty()) ||
                  (problem.rule == current->problem.rule &&
                   distance <= adjacent && !problem.failure));
  // Several ranks may print the same message at once.
  follows |=
      current && distance <= nearby && problem.cause == current->problem.cause;
  if (evidence.weight == Weight::Tentative && !follows) {
    bool isHarmless =
        tentative && StringRef(tentative->problem.cause)
                         .contains("scheduled before its operands");
    if (!tentative || isHarmless ||
        problem.line > tentative->problem.line + nearby)
      tentative = std::move(evidence);
    return;
  }
  lastLine = problem.line;
  if (evidence.weight == Weight::Vague ||
      (isDiagnostic(problem) && tentative &&
       problem.line <= tentative->problem.line + nearby))
    follows |= adoptTentative();
  tentative.reset();
  if (!current)
    return begin(std::move(evidence));
  if (follows || evidence.weight == Weight::Vague ||
      isEcho(evidence, *current, distance)) {
    absorb(evidence);
  } else if (evidence.weight > current->weight &&
             (distance <= nearby || current->problem.rule == "other") &&
             current->problem.failure.pass.empty()) {
    std::swap(*current, evidence);
    absorb(evidence);
  } else {
    begin(std::move(evidence));
  }
}

void Problems::addConsequence(Evidence evidence) {
  if (!current || (evidence.weight > current->weight &&
                   evidence.problem.stage != Stage::Frontend)) {
    lastLine = evidence.problem.line;
    return add(std::move(evidence));
  }
  lastLine = evidence.problem.line;
  // Any exception that the front end wraps was raised while it read the kernel.
  if (evidence.problem.stage == Stage::Frontend &&
      current->weight < Weight::Certain) {
    current->weight = Weight::Certain;
    current->problem.stage = Stage::Frontend;
    current->problem.rule = evidence.problem.rule;
  }
  absorb(evidence);
}

void Problems::addPass(StringRef pass, StringRef location, size_t line) {
  adoptTentative();
  lastLine = line;
  Problem *problem = current ? &current->problem : nullptr;
  bool isOpen = problem && problem->failure && problem->failure.pass.empty();
  // The same note is printed again by other ranks and by repeated reproducers.
  if (!isOpen && problem && problem->failure.pass == pass)
    return;
  if (!isOpen) {
    if (problem && current->weight == Weight::Vague)
      current.reset();
    begin({Problem::of({.kind = Kind::PassFailure,
                        .pass = pass.str(),
                        .outerPass = pass.str()}),
           Weight::Certain});
    problem = &current->problem;
    problem->line = line;
    problem->cause =
        "PassManager::run failed in " + pass.str() + ", with no message";
  }
  current->weight = Weight::Certain;
  problem->stage = Stage::Pass;
  problem->rule = "pass";
  problem->failure.pass = problem->failure.outerPass = pass;
  if (problem->location.empty())
    problem->location = location;
}

void Problems::addFrame(StringRef function, size_t line) {
  static const Regex crashHandler =
      R"(^(?:llvm::sys::|llvm::report_fatal|llvm::llvm_unreachable|(?:Crash\w*)?SignalHandler|PrintStackTrace|_|g?signal|raise|abort|pthread_kill|killpg|ray::|absl::|faulthandler))";
  static const Regex backEnd =
      R"(^llvm::(?:SelectionDAG|MachineFunction|FPPassManager|legacy::|AMDGPU|NVPTX|SI[A-Z]|RAGreedy)|translateLLVMIRToASM)";
  bool continuesStack = line <= (lastFrameLine > 0 ? lastFrameLine + adjacent
                                                   : lastLine + nearby);
  if (!current || !current->problem.failure || !continuesStack)
    return;
  lastFrameLine = line;
  Problem &problem = current->problem;
  if (!crashHandler.matches(function) &&
      problem.failure.frames.size() < maxFrames)
    problem.failure.frames.push_back(printable(function, 300));
  if (backEnd.matches(function))
    absorb({{.stage = Stage::Codegen}, Weight::Vague});
  current->weight = std::max(current->weight, Weight::Likely);
  lastLine = line;
}

void Problems::addPythonFrame(StringRef function, Stage stage) {
  if (!current || !current->problem.failure)
    return;
  absorb({{.stage = stage}, Weight::Vague});
  Problem &problem = current->problem;
  // If only the signal is known, the innermost frame identifies the problem.
  if (current->weight == Weight::Vague && problem.failure.frames.empty()) {
    problem.failure.frames.push_back(printable(function, 300));
    problem.stage = stage == Stage::None ? Stage::Environment : stage;
  }
}

void Problems::retract(size_t line) {
  // Inductor prints the kernel's source between the error and the line that
  // dismisses it.
  if (current && line <= lastLine + 10 * adjacent)
    current.reset();
}

std::vector<Problem> Problems::finish() {
  close();
  return std::move(closed);
}

} // namespace trireduce::diagnosis
