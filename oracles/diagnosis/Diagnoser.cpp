#include "oracles/diagnosis/Diagnoser.h"

#include "pipeline/Syntax.h"
#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/OptCommand.h"

namespace trireduce {
namespace {

using namespace diagnosis;

/// Lines are truncated to this length, which is enough for any message.
constexpr size_t maxTextBytes = 64 << 10;

const Regex failedPassNote =
    R"((?:(\S+:\d+):\d+: )?(?:note: )?Pipeline failed while executing \[?[`'"]([^`'"]+))";
const Regex exceptionWhat = R"(^\s*what\(\): +(.*))";
/// Matches a native stack frame as printed by LLVM and gdb, by LLVM without a
/// symbolizer and macOS, by lldb, or in the `@ 0x...` format.
const Regex nativeFrame =
    R"(^\s*(?:#\d+ +(?:0x[[:xdigit:]]+ +(?:in )?)?|\d+ +\S+ +0x[[:xdigit:]]{8,} +|\*? ?frame #\d+: 0x[[:xdigit:]]+ \S+`|@ +0x[[:xdigit:]]+ +(?:\d+|\(unknown\)) +)([\w(].*))";

/// Matches a frame printed by Python's faulthandler, which lists the innermost
/// frame first.
const Regex pythonFrame = R"re(File "([^"]+)", line \d+ in (\S+))re";
const Regex programArguments = R"(Program arguments: )",
            toolError = R"(^error: \w)";

/// The origin of a matched error message. A program printed it, a person
/// reports it in prose, or it is no report of a failure at all, as in a warning
/// or in quoted code.
enum class Origin { Program, Person, NotAReport };

Origin originOf(const logs::Line &line, size_t offset, bool isTitle,
                bool isHearsay = false) {
  static const Regex isWarning =
      R"((?:^|[^a-zA-Z])(?:WARN(?:ING)?|DEBUG|[WVI]\d{4} \d\d:)(?:[^a-zA-Z]|$)|\w+Warning: |\b(?:warning|remark): |Autotuning failed with)";
  static const Regex isCode =
      R"(^\s*(?:\d+ +)?(?:raise|assert|with|if|elif|except|return|print\(|grep|echo|def|@pytest|//)|\w\((?:.*[,=] ?)?[frb]?["']$|::test_\S*$)";
  static const Regex isRepr = R"((?:Error|Exception)\(["'][^"']*$)",
                     didPass = R"(\b(?:PASSED|XFAIL|SKIPPED)\b| \.\.\. ok$)";
  static const Regex isProse =
      R"((?i)(?:^|[\s(])(?:I|we|my|our|you|your|it|this|that|these|there|they|is|was|are|an?|no|not|any)[\s'](?:.*\s)?\W{0,2}$|(?:^|\s)\**[`"]$|^\s*[-*] .*\s$)";
  static const Regex isNegatedOrPast =
      R"((?i)\b(?:not|no|never|nor|without|went away|ignore|used to|previously|last (?:week|month|year)|earlier|fixed|gone|resolved|unlike|if|should|would|example)\b|n't\b)";
  static const Regex reports =
      R"((?i)\b(?:get|gets|getting|got|see|seeing|hit|hits|hitting|fails?|failing|failed|crash\w*|dies|abort\w*|errors?|throws?|raises?)\b)";
  StringRef text = line.text().take_front(maxTextBytes),
            before = text.take_front(offset);
  if (isWarning.matches(line.prefix().str() + before.str()) ||
      didPass.matches(text) ||
      (isCode.matches(before) &&
       !(isRepr.matches(before) && !before.contains("raise "))))
    return Origin::NotAReport;
  if (!isHearsay &&
      (!isProse.matches(before) || Traceback::mayStart(text.trim())))
    return Origin::Program;
  return !isNegatedOrPast.matches(before) &&
                 (isTitle || reports.matches(before))
             ? Origin::Person
             : Origin::NotAReport;
}

/// Returns the function name in a stack frame, such as `a::f` for `a::f(int)
/// const file.cpp:12`.
StringRef functionIn(StringRef frame) {
  for (size_t at = 0; at < frame.size();) {
    StringRef rest = frame.substr(at);
    if (rest.starts_with("(anonymous namespace)") || rest[0] == '<')
      at = std::min(syntax::skipGroup(frame, at), frame.size());
    else if (rest[0] == '(' || rest.starts_with(" (") ||
             rest.starts_with(" + ") || rest.starts_with(" at ") ||
             rest.starts_with(" /"))
      return frame.take_front(at);
    else if (rest[0] == ' ')
      frame = frame.drop_front(std::exchange(at, 0) + 1); // Skip a return type.
    else
      ++at;
  }
  return frame;
}

} // namespace

StringRef Diagnoser::lineBefore(const logs::Line &line) const {
  for (size_t back = 1; back <= std::min(lines, recent.size()); ++back)
    if (const auto &[stream, text] = recent[(lines - back) % recent.size()];
        stream == line.stream)
      return text;
  return "";
}

void Diagnoser::addRaised(const Raised &raised, size_t line) {
  static const Regex compares =
      R"(allclose|assert_close|array_equal|\.equal\(|max_(?:abs_)?(?:diff|err)|(?i:mismatch))";
  if (raised.ignored)
    return;
  std::string text = raised.describe();
  std::optional<Evidence> evidence =
      raised.inKernel ? std::nullopt : evidenceIn("", text);
  if (evidence && evidence->weight == Weight::Vague &&
      evidence->problem.failure && raised.stage != Stage::None)
    evidence->problem.stage = raised.stage;
  if (evidence && evidence->weight == Weight::Hearsay)
    evidence->weight = Weight::Likely;
  if (evidence && !evidence->problem.failure)
    evidence->problem.cause = raised.message.empty() ? text : raised.message;
  if (!evidence) {
    Stage stage = raised.inKernel ? Stage::Frontend : raised.stage;
    evidence = {{.stage = stage,
                 .cause = text,
                 .key = raised.message,
                 .rule = "exception"},
                raised.inKernel ? Weight::Certain : Weight::Likely};
    Problem &problem = evidence->problem;
    if (raised.type == "AssertionError" && stage == Stage::None &&
        compares.matches(raised.source + raised.message))
      problem = {.stage = Stage::WrongResult,
                 .cause = text,
                 .key = "=",
                 .rule = "wrong-result"};
    else if (stage == Stage::None)
      problem = {.stage = Stage::Environment,
                 .cause = text,
                 .key = raised.message,
                 .rule = "other"};
    // A failed command has already printed its reason, and an exception from
    // outside Triton proves little.
    if (problem.rule == "other" || raised.type == "CalledProcessError")
      evidence->weight = Weight::Vague;
    if (problem.rule == "other" && !raised.hasFrames &&
        raised.type != "ModuleNotFoundError" && raised.type != "ImportError")
      return;
  }
  evidence->problem.line = line;
  if (evidence->problem.location.empty())
    evidence->problem.location = raised.location;
  // Only an explicit cause is trusted. An exception that was merely being
  // handled is often just a cache miss.
  if (raised.link == Raised::Link::Cause) {
    problems.addConsequence(std::move(*evidence));
    return;
  }
  if (Evidence *open = problems.open();
      open && raised.link == Raised::Link::Handling &&
      open->weight == Weight::Likely && evidence->weight > Weight::Vague)
    open->weight = Weight::Vague;
  problems.add(std::move(*evidence));
}

/// Handles a line that follows a compiler's fatal message and adds detail to
/// it, such as the failing pass or a stack frame. Returns true if the line was
/// consumed.
bool Diagnoser::addCompilerDetail(StringRef text, size_t line) {
  static const RegexSet details({failedPassNote.pattern, nativeFrame.pattern,
                                 pythonFrame.pattern, exceptionWhat.pattern,
                                 programArguments.pattern, toolError.pattern});
  if (details.find(text).empty())
    return false;
  if (Regex::Match pass = failedPassNote.find(text)) {
    problems.addPass(printable(pass[2], 200), pass[1], line);
    return true;
  }
  Evidence *open = problems.open();
  if (!open)
    return false;
  Problem &problem = open->problem;
  Failure &failure = problem.failure;
  if (Regex::Match frame = nativeFrame.find(text)) {
    if (StringRef function = functionIn(frame[1]); function.contains("::"))
      problems.addFrame(function, line);
  } else if (Regex::Match frame = pythonFrame.find(text)) {
    problems.addPythonFrame(frame[2], stageOfFrame(frame[1], frame[2]));
  } else if (programArguments.matches(text)) {
    auto command = logs::OptCommand::find(text);
    if (command && failure && failure.pass.empty() &&
        command->pipeline.passes().size() == 1)
      failure.pass = failure.outerPass = command->pipeline.passNames()[0];
  } else if (evidenceIn("", text)) {
    return false;
  } else if (exceptionWhat.matches(text) &&
             failure.kind == Failure::Kind::FatalError) {
    problem.cause = failure.message =
        printable(failure.message + "\n" + text.trim().str(), 2000);
  } else if (toolError.matches(text) && problem.stage == Stage::Codegen &&
             open->weight < Weight::Certain) {
    problem.cause = problem.key = text;
    open->weight = Weight::Certain;
  }
  return true;
}

void Diagnoser::addMessage(const logs::Line &line, StringRef text) {
  static const Regex unfinished =
      R"(Assertion(?: [`'](?:[^'`]|'[^ ])*)?$|Assertion failed: [^,]*$)";
  StringRef before = lineBefore(line);
  std::optional<Evidence> evidence = evidenceIn(before, text);
  size_t offset = evidence ? evidence->offset : 0;
  // People break a long assertion across lines at arbitrary points.
  if (!evidence && (text.contains("failed") || text.contains("line ")) &&
      unfinished.matches(before))
    evidence = evidenceIn("", before.rtrim().str() + " " + text.ltrim().str());
  if (!evidence)
    return;
  evidence->problem.line = line.number;
  Origin origin = originOf(line, offset, /*isTitle=*/lines == 0,
                           evidence->weight == Weight::Hearsay);
  // A rule matches only the identifying part of a message, so take the cause
  // from the line, which may say more.
  if (!evidence->problem.failure &&
      (origin == Origin::Program || evidence->weight == Weight::Hearsay))
    evidence->problem.cause =
        origin == Origin::Program ? text.substr(offset) : text.ltrim("# ");
  if (origin != Origin::NotAReport)
    (origin == Origin::Program ? problems : mentions).add(std::move(*evidence));
}

void Diagnoser::add(const logs::Line &line) {
  StringRef text = line.text().take_front(maxTextBytes).rtrim();
  Traceback::Step step;
  auto reader = tracebacks.find(line.stream);
  if (reader == tracebacks.end() && tracebacks.size() < logs::maxStreams &&
      Traceback::mayStart(text.ltrim()))
    reader = tracebacks.try_emplace(line.stream).first;
  if (reader != tracebacks.end()) {
    step = reader->second.add(text);
    if (reader->second.isIdle())
      tracebacks.erase(reader);
  }
  if (step.raised && originOf(line, 0, false) != Origin::NotAReport)
    addRaised(*step.raised, line.number);
  if (text.empty())
    return;
  facts.add(text, result);
  if (!addCompilerDetail(text, line.number) && !step.isSource &&
      !(step.raised && text.contains(step.raised->type)))
    addMessage(line, text);
  if (text.contains("Ignoring this choice"))
    problems.retract(line.number);
  auto &[stream, kept] = recent[lines++ % recent.size()];
  stream = line.stream;
  kept = text;
}

Diagnosis Diagnoser::finish() {
  for (auto &[stream, reader] : tracebacks)
    if (std::optional<Raised> raised = reader.finish())
      addRaised(*raised, problems.open() ? problems.open()->problem.line : 0);
  result.problems = problems.finish();
  if (result.problems.empty())
    result.problems = mentions.finish();
  return std::move(result);
}

} // namespace trireduce
