#include "oracles/diagnosis/Diagnoser.h"

#include "oracles/diagnosis/Details.h"
#include "oracles/diagnosis/Exceptions.h"
#include "oracles/diagnosis/Prose.h"
#include "pipeline/input/logs/Bounds.h"

#include "llvm/ADT/Hashing.h"

namespace trireduce {
namespace {

using namespace diagnosis;

/// A longer line is searched in overlapping parts of this length.
constexpr size_t maxTextBytes = 64 << 10, overlapBytes = 4 << 10;
constexpr size_t maxMessageLines = 100000;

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

/// Returns whether `text`, which is `line` or a part of it, holds a message.
bool Diagnoser::addMessage(const logs::Line &line, StringRef text) {
  StringRef before = lineBefore(line);
  std::optional<Evidence> evidence = evidenceIn(before, text);
  if (!evidence)
    return false;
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
  if (boundary && boundary->kind != TestBoundary::Kind::Summary)
    isBelowSummaryHeading = startsSummary(text);
  else if (isBelowSummaryHeading && endsSummary(text))
    isBelowSummaryHeading = false;
  if (!boundary && isInSummary && isBelowSummaryHeading)
    return !verdict.empty() ||
           !messageLines.contains(llvm::hash_value(text.ltrim()));
  if (!boundary && !isInSummary) {
    if (!test.empty() && text.starts_with("E  ") &&
        messageLines.size() < maxMessageLines)
      messageLines.insert(llvm::hash_value(text.drop_front().ltrim()));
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
  if (addDetail(text, line.number, problems) || step.isSource || isException ||
      addMessage(line, text)) {
    wrapped.clear();
    // Its message may go on in the next line.
    if (isException && !step.isSource && !evidenceIn("", text))
      wrapped.add(text, line.number);
  } else if (std::optional<std::string> joined =
                 wrapped.add(text, line.number)) {
    if (!addDetail(*joined, line.number, problems))
      addMessage(line, *joined);
  } else if (!wrapped.isWithinMessage()) {
    problems.addOtherLine(text);
  }
  if (dismissesError(text))
    problems.retract(line.number);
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
  else if (result.lead().rule == "other" && !mentioned.empty() &&
           (mentioned[0].failure || mentioned[0].rule == "exception"))
    result.problems.insert(result.problems.begin(), std::move(mentioned[0]));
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
