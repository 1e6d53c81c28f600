#include "oracles/diagnosis/Problems.h"

#include "oracles/diagnosis/TestNames.h"

namespace trireduce::diagnosis {
namespace {

using Kind = Failure::Kind;

constexpr size_t maxFrames = 40, maxCauseBytes = 900;
/// Evidence up to `nearby` lines apart can still belong to one failure. Lines
/// up to `adjacent` apart count as consecutive.
constexpr size_t nearby = 60, adjacent = 3;

bool isDiagnostic(const Problem &problem) {
  return problem.failure.kind == Kind::PassFailure &&
         !problem.failure.message.empty();
}

/// A diagnostic's source line counts as one until its caret follows, and a
/// fatal message may give its reason on the line before.
constexpr size_t maxStrayLines = 1;

bool isFatal(const Problem &problem) {
  Kind kind = problem.failure.kind;
  return kind == Kind::Assertion || kind == Kind::Unreachable ||
         kind == Kind::FatalError;
}

/// Turns a failure that looked like a pass's into one of the front end.
void moveToFrontEnd(Problem &problem, Kind kind) {
  problem.formerBucket = problem.bucket();
  Failure failure = problem.failure;
  if (failure.kind == Kind::Assertion)
    failure.message = Problem::of(failure).cause;
  failure.kind = kind;
  Problem moved = Problem::of(failure);
  problem.stage = moved.stage;
  problem.rule = moved.rule;
  problem.failure = std::move(failure);
}

} // namespace

/// Returns true if `later` only restates the current problem with less detail.
bool Problems::isEcho(const Evidence &later, size_t distance) const {
  const Problem &earlier = current->problem, &problem = later.problem;
  // The program then hears from the driver of what a sanitizer has reported.
  if (earlier.stage == Stage::Device && problem.stage == Stage::Device &&
      !earlier.kernel.empty() && !isConcluded)
    return problem.rule == earlier.rule &&
           StringRef(problem.cause).contains("rror");
  if (later.weight != Weight::Likely || current->weight == Weight::Vague)
    return false;
  // Each failure has one exception from within Triton.
  if (isConcluded && problem.rule == "exception" &&
      (problem.stage != earlier.stage || problem.stage == Stage::Frontend))
    return false;
  return problem.rule == "exception" || problem.failure
             ? distance <= nearby
             : problem.stage == earlier.stage;
}

/// Returns true if vague evidence can be a sign of the current problem. A whole
/// module or a stack may be printed between the two.
bool Problems::isAftermath(const Problem &vague, size_t distance) const {
  const Problem &earlier = current->problem;
  bool isSignal = vague.failure.kind == Kind::Signal;
  return distance <= nearby || vague.rule == "other" ||
         (earlier.failure && !isConcluded) ||
         (isSignal ? earlier.stage == Stage::Device
                   : vague.stage == earlier.stage);
}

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
  hasProblemInTest = true;
  if (!test.empty())
    problem.test = test;
  std::string function = TestName::parse(problem.test).function;
  if (problem.failure || problem.stage == Stage::Codegen)
    explainedTests.insert(function);
  // Whether a bare wrapper has a cause is known only at the end, test by test.
  std::string identity =
      problem.bucket() +
      (isBareWrapper(problem) ? function : problem.distinction());
  if (identities.contains(identity))
    return;
  if (closed.size() < maxProblems)
    closed.push_back(std::move(problem));
  else
    ++omitted;
  if (omitted < maxProblems)
    identities.insert(identity);
}

bool Problems::endTest(StringRef verdict, size_t line) {
  // Pytest prints the exception before the output that gives its reason.
  if (current ? isBareWrapper(current->problem) : !verdict.empty())
    adoptTentative();
  if (!current && !hasProblemInTest && !verdict.empty())
    begin({{.stage = Stage::Environment,
            .cause = verdict.str(),
            .key = "=",
            .rule = "test",
            .line = line},
           Weight::Vague});
  close();
  tentative.reset();
  test.clear();
  return std::exchange(hasProblemInTest, false);
}

void Problems::begin(Evidence evidence) {
  close();
  current = std::move(evidence);
  lastFrameLine = 0;
  isConcluded = false;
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
  if (problem.location.empty()) {
    problem.location = other.location;
    problem.source = other.source;
  }
  // The front end names a helper first, and the kernel that called it last.
  if (!other.kernel.empty() && problem.stage == Stage::Frontend)
    problem.kernel = other.kernel;
  if (problem.test.empty())
    problem.test = other.test;
  // A title says it first, with more words.
  if (isBareWrapper(problem) && isBareWrapper(other) &&
      StringRef(problem.cause).starts_with(other.cause))
    problem.cause = other.cause;
  if (isDiagnostic(problem) && problem.failure.pass.empty() && !isConcluded &&
      other.stage == Stage::Frontend && evidence.weight == Weight::Vague)
    moveToFrontEnd(problem, Kind::FrontendVerifier);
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

void Problems::addOtherLine(StringRef text) {
  static const Regex ofDiagnostic = R"(\bnote: |^\s*(?:[%^}]|"\w+\.[\w.]+"\())";
  if (strayLines > maxStrayLines)
    return;
  if (text.trim(" ^~").empty())
    strayLines = 0;
  else if (!ofDiagnostic.matches(text))
    ++strayLines;
}

/// If a fatal message directly follows a diagnostic, makes one problem of the
/// two, and returns true. As in a replay, the fatal message identifies it.
bool Problems::endsDiagnostic(Evidence &fatal) {
  if (std::exchange(strayLines, SIZE_MAX) > maxStrayLines ||
      !isFatal(fatal.problem))
    return false;
  if (tentative && tentative->weight == Weight::Tentative &&
      isDiagnostic(tentative->problem))
    adoptTentative();
  if (!current || isConcluded || !isDiagnostic(current->problem) ||
      !current->problem.failure.pass.empty())
    return false;
  const Problem &diagnostic = current->problem;
  Problem &problem = fatal.problem;
  if (StringRef(diagnostic.cause)
          .contains(StringRef(problem.cause).split(": ").second) &&
      problem.failure.kind == Kind::FatalError)
    problem.formerBucket = diagnostic.bucket();
  lastLine = std::exchange(problem.line, diagnostic.line);
  problem.location = diagnostic.location;
  problem.cause =
      printable(diagnostic.cause, maxCauseBytes / 2) + "\n" + problem.cause;
  current = std::move(fatal);
  return true;
}

void Problems::add(Evidence evidence) {
  evidence.weight =
      evidence.weight == Weight::Hearsay ? Weight::Vague : evidence.weight;
  if (endsDiagnostic(evidence))
    return;
  const Problem &problem = evidence.problem;
  if (isDiagnostic(problem))
    strayLines = 0;
  size_t distance = problem.line - lastLine;
  // In one compiler run, later errors are consequences of the first.
  bool follows = current && distance <= nearby &&
                 current->weight == Weight::Certain &&
                 ((isDiagnostic(problem) && isDiagnostic(current->problem) &&
                   current->problem.failure.pass.empty() && !isConcluded) ||
                  (problem.rule == current->problem.rule &&
                   distance <= adjacent && !problem.failure));
  // Several ranks may print the same message at once.
  follows |=
      current && distance <= nearby && problem.cause == current->problem.cause;
  if (evidence.weight <= Weight::Tentative && !follows) {
    if (!tentative || tentative->weight == Weight::Harmless ||
        problem.line > tentative->problem.line + nearby)
      tentative = std::move(evidence);
    return;
  }
  lastLine = problem.line;
  if (evidence.weight == Weight::Vague ||
      (isDiagnostic(problem) && tentative &&
       tentative->weight != Weight::Harmless &&
       problem.line <= tentative->problem.line + nearby))
    follows |= adoptTentative();
  tentative.reset();
  if (!current)
    return begin(std::move(evidence));
  if (follows ||
      (evidence.weight == Weight::Vague && isAftermath(problem, distance)) ||
      isEcho(evidence, distance)) {
    absorb(evidence);
  } else if (evidence.weight > current->weight &&
             (distance <= nearby || current->problem.rule == "other") &&
             current->problem.failure.pass.empty()) {
    std::swap(*current, evidence);
    isConcluded = false;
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

void Problems::addPass(StringRef pass, StringRef location, StringRef kernel,
                       size_t line) {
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
  problem->kernel = kernel;
}

void Problems::addFaultingKernel(StringRef kernel, StringRef location) {
  if (!current || current->problem.stage != Stage::Device)
    return;
  // The reports of two kernels can be alike up to this line.
  if (const std::string &known = current->problem.kernel;
      !known.empty() && known != kernel) {
    begin(*current);
    current->problem.line = lastLine;
    current->problem.kernel.clear();
  }
  if (Problem &problem = current->problem; problem.kernel.empty()) {
    problem.kernel = kernel;
    problem.location = location;
  }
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
  Problem &problem = current->problem;
  if (stage == Stage::Frontend && isFatal(problem) &&
      problem.failure.pass.empty())
    moveToFrontEnd(problem, Kind::FrontendAbort);
  absorb({{.stage = stage}, Weight::Likely});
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
  endTest("", 0);
  // With `pytest -s`, the cause is printed before any test is named.
  bool isListed = false;
  std::erase_if(closed, [&](const Problem &problem) {
    return isBareWrapper(problem) &&
           (explainedTests.contains("") ||
            (problem.test.empty() && !explainedTests.empty()) ||
            explainedTests.contains(TestName::parse(problem.test).function) ||
            std::exchange(isListed, true));
  });
  std::ranges::stable_sort(closed, {}, [](const Problem &problem) {
    return problem.rule == "other" || problem.rule == "test" ? 2
           : isBareWrapper(problem)                          ? 1
                                                             : 0;
  });
  return std::move(closed);
}

} // namespace trireduce::diagnosis
