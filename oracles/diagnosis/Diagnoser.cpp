#include "oracles/diagnosis/Diagnoser.h"

#include "oracles/diagnosis/Exceptions.h"
#include "oracles/diagnosis/Prose.h"
#include "oracles/diagnosis/TestNames.h"
#include "pipeline/Syntax.h"
#include "pipeline/input/logs/Bounds.h"
#include "pipeline/input/logs/OptCommand.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using namespace diagnosis;

/// A longer line is searched in overlapping parts of this length.
constexpr size_t maxTextBytes = 64 << 10, overlapBytes = 4 << 10;
/// Only people break a message at any word, and what they write is short. So
/// past `maxProseLines`, lines are joined only after certain words.
constexpr size_t maxProseLines = 1000, maxWrappedLines = 8,
                 maxWrappedLineBytes = 400;

const Regex failedPassNote =
    R"((?:(\S+:\d+):\d+: )?(?:note: )?Pipeline failed while executing \[? ?[`'"]([^`'"]+)(?:.*? operation: @([\w.$]+))?)";
/// Matches the place of a report of compute-sanitizer, in its old form and its
/// new. The groups are the location, the kernel, the kernel and the location.
const Regex sanitizerPlace =
    R"(========= (?:    |.*Race reported between \w+ access )at (?:0x\w+ in (?:(\S+:\d+):)?([\w$]+)|([\w$:]+).*?\+0x\w+(?: in (\S+:\d+))?))";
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
  std::optional<Evidence> evidence = evidenceOf(raised);
  if (!evidence)
    return;
  evidence->problem.line = line;
  // Only an explicit cause is trusted. An exception that was merely being
  // handled is often just a cache miss.
  if (raised.link == Raised::Link::Cause) {
    problems.addConsequence(std::move(*evidence));
    return problems.conclude();
  }
  if (Evidence *open = problems.open();
      open && raised.link == Raised::Link::Handling &&
      open->weight == Weight::Likely && evidence->weight > Weight::Vague)
    open->weight = Weight::Vague;
  problems.add(std::move(*evidence));
  problems.conclude();
}

/// Handles a line that follows a fatal message and adds detail to
/// it, such as the failing pass or a stack frame. Returns true if the line was
/// consumed.
bool Diagnoser::addDetail(StringRef text, size_t line) {
  static const RegexSet details({failedPassNote.pattern, nativeFrame.pattern,
                                 pythonFrame.pattern, exceptionWhat.pattern,
                                 programArguments.pattern, toolError.pattern,
                                 sanitizerPlace.pattern});
  if (details.find(text).empty())
    return false;
  if (Regex::Match pass = failedPassNote.find(text)) {
    problems.addPass(printable(pass[2], 200), pass[1], printable(pass[3], 200),
                     line);
    return true;
  }
  if (Regex::Match place = sanitizerPlace.find(text)) {
    addMessage({.number = line}, text);
    problems.addFaultingKernel(printable(place[2].str() + place[3].str(), 200),
                               printable(place[1].str() + place[4].str(), 300));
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

/// Returns whether `text`, which is `line` or a part of it, holds a message.
bool Diagnoser::addMessage(const logs::Line &line, StringRef text) {
  StringRef before = lineBefore(line);
  std::optional<Evidence> evidence = evidenceIn(before, text);
  if (!evidence)
    return false;
  if (evidence->weight == Weight::Dismissal) {
    problems.retract(line.number);
    return true;
  }
  bool isHearsay = evidence->weight == Weight::Hearsay;
  Origin origin = originOf({line.prefix(), text, evidence->offset,
                            /*isTitle=*/lines == 0, isHearsay});
  if (origin == Origin::NotAReport)
    return true;
  // A quoted message ends where its quotation does.
  for (StringRef quotation : quotationsAround(text, evidence->offset))
    if (std::optional<Evidence> inner = evidenceIn(before, quotation);
        inner && !isHearsay && inner->problem.rule == evidence->problem.rule) {
      evidence = std::move(inner);
      text = quotation;
      break;
    }
  Problem &problem = evidence->problem;
  problem.line = line.number;
  // A rule matches only the identifying part of a message, so take the cause
  // from the line, which may say more.
  if (!problem.failure && (origin == Origin::Program || isHearsay))
    problem.cause =
        isHearsay ? text.ltrim("# ") : text.substr(evidence->offset);
  (origin == Origin::Program ? problems : mentions).add(std::move(*evidence));
  return true;
}

/// Looks for a message that ends in `text`, which says nothing alone, and
/// starts in the lines before it.
void Diagnoser::addToWrapped(const logs::Line &line, StringRef text) {
  text = text.ltrim();
  bool mayJoin = line.number <= maxProseLines || mayStartWrappedMessage(text) ||
                 llvm::any_of(wrapped, mayStartWrappedMessage);
  // No line of IR is part of a message.
  if (!mayJoin || text.size() > maxWrappedLineBytes || text.starts_with("%"))
    return wrapped.clear();
  if (wrapped.size() == maxWrappedLines)
    wrapped.erase(wrapped.begin());
  wrapped.push_back(text.str());
  auto holdsMessage = [&](size_t count) {
    std::string joined = llvm::join(ArrayRef(wrapped).take_back(count), " ");
    std::optional<Evidence> evidence = evidenceIn("", joined);
    return evidence ? evidence->weight >= Weight::Vague ||
                          evidence->weight == Weight::Hearsay
                    : failedPassNote.matches(joined);
  };
  if (wrapped.size() < 2 || !holdsMessage(wrapped.size()))
    return;
  size_t count = 2;
  // An assertion's file and function end in colons.
  while (count < wrapped.size() &&
         (!holdsMessage(count) ||
          (wrapped.end()[-count - 1].ends_with(':') &&
           wrapped.end()[-count - 1].find_first_of("(/") != std::string::npos)))
    ++count;
  std::string joined = llvm::join(ArrayRef(wrapped).take_back(count), " ");
  wrapped.clear();
  if (!addDetail(joined, line.number))
    addMessage(line, joined);
}

void Diagnoser::endTest() {
  constexpr size_t maxTests = 100000;
  finishTracebacks();
  TestName name = TestName::parse(problems.test);
  if (problems.endTest(std::exchange(verdict, {}), verdictLine) &&
      reportedTests.size() < maxTests)
    reportedTests.insert(std::move(name));
}

/// Notes which test `text` belongs to. Returns false if it only repeats how a
/// test has failed.
bool Diagnoser::followTests(StringRef text, size_t line) {
  std::string &test = problems.test;
  std::optional<TestBoundary> boundary = findTestBoundary(text);
  if (!boundary && !isInSummary) {
    if (!test.empty() && !StringRef(test).contains(".py"))
      if (StringRef file = findTestFile(text); !file.empty())
        test = printable(file, 300) + "::" + test;
    if (!test.empty() && verdict.empty() && text.starts_with("E  "))
      std::tie(verdict, verdictLine) =
          std::pair(text.drop_front().ltrim().str(), line);
    return true;
  }
  // A line of dashes or the like outside any test may stand within a failure.
  if (!test.empty() || (boundary && !boundary->test.empty()))
    endTest();
  isInSummary = boundary && boundary->kind == TestBoundary::Kind::Summary;
  test = boundary ? boundary->test : "";
  if (!isInSummary)
    return true;
  TestName name = TestName::parse(test);
  if (reportedTests.contains(name) ||
      reportedTests.contains({"", name.function, name.parameters}))
    return false;
  std::tie(verdict, verdictLine) = std::pair(text.str(), line);
  return true;
}

Traceback::Step Diagnoser::followTraceback(const logs::Line &line,
                                           StringRef text) {
  auto reader = tracebacks.find(line.stream);
  if (reader == tracebacks.end()) {
    if (!Traceback::mayStart(text.ltrim()))
      return {};
    // So many writers have left their tracebacks unfinished for good.
    if (tracebacks.size() == logs::maxStreams)
      finishTracebacks();
    reader = tracebacks.try_emplace(line.stream).first;
  }
  Traceback::Step step = reader->second.add(text);
  if (reader->second.isIdle())
    tracebacks.erase(reader);
  if (step.raised && originOf({line.prefix(), text}) != Origin::NotAReport)
    addRaised(*step.raised, line.number);
  return step;
}

void Diagnoser::finishTracebacks() {
  for (auto &[stream, reader] : std::exchange(tracebacks, {}))
    if (std::optional<Raised> raised = reader.finish())
      addRaised(*raised, latestLine);
}

void Diagnoser::add(const logs::Line &line) {
  StringRef text = withoutQuoting(line.text().take_front(maxTextBytes).rtrim());
  if (!followTests(text, line.number))
    return;
  latestLine = line.number;
  Traceback::Step step = followTraceback(line, text);
  if (text.empty())
    return wrapped.clear();
  facts.add(text, result);
  bool isException = step.raised && text.contains(step.raised->type);
  if (addDetail(text, line.number) || step.isSource || isException ||
      addMessage(line, text)) {
    wrapped.clear();
    // Its message may go on in the next line.
    if (isException && !step.isSource && !evidenceIn("", text))
      addToWrapped(line, text);
  } else {
    if (!mayStartWrappedMessage(text) &&
        llvm::none_of(wrapped, mayStartWrappedMessage))
      problems.addOtherLine(text);
    addToWrapped(line, text);
  }
  for (StringRef rest = line.text(); rest.size() > maxTextBytes;) {
    rest = rest.drop_front(maxTextBytes - overlapBytes);
    addMessage(line, rest.take_front(maxTextBytes));
  }
  auto &[stream, kept] = recent[lines++ % recent.size()];
  stream = line.stream;
  kept = text;
}

Diagnosis Diagnoser::finish() {
  endTest();
  result.problems = problems.finish();
  result.omitted = problems.omitted;
  std::vector<Problem> mentioned = mentions.finish();
  // A person may quote the diagnostic, and paste only the traceback after it.
  const Failure &pasted = result.lead().failure;
  bool saysLittle = isBareWrapper(result.lead()) ||
                    (pasted.kind == Failure::Kind::Signal &&
                     pasted.frames.empty() && pasted.pass.empty());
  if (result.problems.empty() || (saysLittle && result.problems.size() == 1 &&
                                  !mentioned.empty() && mentioned[0].failure))
    result.problems = std::move(mentioned);
  std::string target = facts.varies("target") ? "" : result.statedTarget();
  for (Problem &problem : result.problems)
    problem.target = target;
  if (result.problems.empty())
    return std::move(result);
  // Of a log with one failure, any kernel that it names is likely that one's.
  // A fault is reported late, so the kernel in its traceback may be innocent.
  Problem &lead = result.problems[0];
  if (!lead.kernel.empty())
    result.facts["kernel"] = lead.kernel;
  else if (result.facts.contains("kernel") && !facts.varies("kernel") &&
           result.problems.size() == 1 && lead.stage != Stage::Device)
    lead.kernel = result.facts["kernel"];
  return std::move(result);
}

} // namespace trireduce
