#include "oracles/diagnosis/Details.h"

#include "pipeline/Syntax.h"
#include "pipeline/input/logs/OptCommand.h"

namespace trireduce::diagnosis {
namespace {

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

bool namesFailingPass(StringRef text) { return failedPassNote.matches(text); }

bool addDetail(StringRef text, size_t line, Problems &problems) {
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
    // A report of a race has its place in its first line.
    if (std::optional<Evidence> race = evidenceIn("", text)) {
      race->problem.line = line;
      problems.add(std::move(*race));
    }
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

} // namespace trireduce::diagnosis
