#include "oracles/diagnosis/Traceback.h"

#include "oracles/diagnosis/Rules.h"

namespace trireduce::diagnosis {
namespace {

/// These limit how many lines the parser waits. Jupyter quotes whole calls in a
/// frame, and Triton's front end quotes up to 12 lines of a kernel.
constexpr unsigned maxLinesInFrame = 100, maxLinesToCaret = 16,
                   maxLinesToMessage = 3;

/// Matches a frame in the format of Python and faulthandler, of Jupyter, or of
/// rich and pytest, in that order.
const Regex frame =
    R"re((?:File "([^"]+)", line (\d+),? in |^File (\S.*):(\d+), in |^(\S+\.py):(\d+):? in )([\w.<>]+))re";
const Regex markedSourceLine =
    R"(^(?:-*> *|\xE2\x9D\xB1 *)(?:\d+ +)?(?:\xE2\x94\x82 *)*(\S.*))";
const Regex exception =
    R"(^(?:E {2,}|.*?\] |\| )?((?:[\w.]+\.)?((?:[A-Z]\w*)?(?:Error|Exception)|\w+(?:Failed|Failure|Missing|Construct)|OutOfResources|Unsupported))(?:\(\w+\))?(?::\s*(.*))?$)";
/// Matches the first line of an error of the front end behind any banner.
const Regex kernelErrorBehindBanner =
    R"([:!*\]-] +(at \d+:\d+):(?: ?def .*)?$)";
/// Pytest leaves out the type of a plain assertion, and has a `Failed` of its
/// own.
const Regex pytestFailure = R"(^E {2,}(?:(assert .*)|Failed: (.*)))";
const Regex otherTracebackLine =
    R"(Traceback \(most recent call last\)|direct cause of the following|During handling of the above|^Exception ignored |^> {3,}\S|^(?:Current thread|Thread) 0x|^\S+\.py:\d+: \w+$)";

bool isKernelError(StringRef type) {
  return type == "CompilationError" || type == "CompileTimeAssertionFailure" ||
         type == "UnsupportedLanguageConstruct";
}

} // namespace

std::string Raised::describe() const {
  if (!message.empty())
    return type + ": " + message;
  return type + (function.empty() ? "" : " in " + function) +
         (source.empty() ? "" : ": " + source);
}

bool Traceback::mayStart(StringRef line) {
  static const RegexSet starts(
      {frame.pattern, exception.pattern, kernelErrorBehindBanner.pattern,
       pytestFailure.pattern, otherTracebackLine.pattern});
  return !starts.find(line).empty();
}

bool Traceback::addFrame(StringRef line) {
  static const Regex installed =
      R"((?:site|dist)-packages|[/\\][Ll]ib[/\\]|^<|[/\\](?:triton|torch)[/\\])";
  Regex::Match match = frame.find(line);
  if (!match)
    return false;
  size_t form = !match[1].empty() ? 1 : !match[3].empty() ? 3 : 5;
  StringRef path = match[form];
  next.hasFrames = true;
  next.function = match.back();
  next.source.clear();
  if (Stage stage = stageOfFrame(path, next.function); stage != Stage::None)
    next.stage = stage;
  if (!installed.matches(path))
    next.location = path.str() + ":" + match[form + 1].str();
  if (next.test.empty() && match.back().starts_with("test_"))
    next.test = path.str() + "::" + next.function;
  awaits = Awaits::Source;
  return true;
}

std::optional<Raised> Traceback::addException(StringRef type,
                                              StringRef message) {
  static const Regex inner =
      R"(^(?:backend='\w+' raised: *)?(?:[\w.]+\.)?((?:[A-Z]\w*)?(?:Error|Exception)|OutOfResources|CompileTimeAssertionFailure|UnsupportedLanguageConstruct): *(.*))";
  static const Regex wrapsNextException =
      R"(^(?:backend='\w+' raised:|An exception occurred in a subprocess:|ray::.*)$)";
  while (Regex::Match wrapped = inner.find(message))
    std::tie(type, message) = std::pair(wrapped[1], wrapped[2]);
  awaits = Awaits::Nothing;
  if (wrapsNextException.matches(message) ||
      (message.empty() &&
       (type == "BackendCompilerFailed" || type == "InductorError")))
    return std::nullopt;
  next.type = type;
  next.message = message;
  if (!isKernelError(type) || !message.starts_with("at ")) {
    next.inKernel = isKernelError(type);
    return finish();
  }
  beginKernelError(
      type, message.take_front(message.find(':', message.find(':') + 1)));
  return std::nullopt;
}

/// `place` is a text such as "at 4:8".
void Traceback::beginKernelError(StringRef type, StringRef place) {
  next.type = type;
  next.inKernel = true;
  next.message = place;
  next.kernelLine = place.split(' ').second.split(':').first;
  next.source.clear();
  awaits = Awaits::Caret;
  linesLeft = maxLinesToCaret;
}

/// Consumes one line of an error from Triton's front end. The front end prints
/// the kernel's source down to a caret and then the reason, which it omits if
/// the reason is the previous exception in the chain.
std::optional<Raised> Traceback::addToKernelError(StringRef line) {
  static const Regex repr = R"(^(\w+)\((?:['"](.*)['"])?\)$)";
  static const Regex definition = R"(^def (\w+)\()";
  if (awaits == Awaits::Caret) {
    if (Regex::Match name = definition.find(line))
      next.kernel = name[1];
    if (!line.empty() && line.ltrim('^').empty()) {
      next.type = next.type.empty() ? "CompilationError" : next.type;
      next.kernelSource = next.source;
      next.message += ": " + next.source;
      awaits = Awaits::Message;
      linesLeft = maxLinesToMessage;
    } else {
      next.source = line;
    }
    return std::nullopt;
  }
  if (Regex::Match reason = repr.find(line)) {
    next.type = reason[1];
    next.message = replaceAll(reason[2], "\\'", "'");
    next.function.clear();
  } else {
    next.message = line;
  }
  return finish();
}

Traceback::Step Traceback::add(StringRef line) {
  line = line.trim();
  bool inKernelError = awaits == Awaits::Caret || awaits == Awaits::Message;
  if (line.empty())
    return {.raised = awaits == Awaits::Message ? finish() : std::nullopt};
  Step step;
  bool starts = mayStart(line);
  if (inKernelError &&
      !(starts && (otherTracebackLine.matches(line) || frame.matches(line))) &&
      !line.starts_with("Set TORCHDYNAMO")) {
    step = {.isSource = !next.type.empty(),
            .raised = addToKernelError(
                line.starts_with("E ") ? line.drop_front().ltrim() : line)};
    if (!step.raised && --linesLeft == 0)
      step.raised = finish();
    return step;
  }
  if (inKernelError)
    step.raised = finish();
  Regex::Match match = starts ? exception.find(line) : Regex::Match();
  if (starts || awaits == Awaits::Source)
    linesLeft = maxLinesInFrame;
  if (match) {
    step.raised = addException(match[2], match[3]);
  } else if (Regex::Match place =
                 starts ? kernelErrorBehindBanner.find(line) : Regex::Match()) {
    // Only a caret shows that a line which names no error is one.
    beginKernelError(
        line.contains("CompilationError") ? "CompilationError" : "", place[1]);
  } else if (Regex::Match plain =
                 starts ? pytestFailure.find(line) : Regex::Match()) {
    step.raised = plain[1].empty() ? addException("Failed", plain[2])
                                   : addException("AssertionError", plain[1]);
  } else if (starts && addFrame(line)) {
    step.isSource = true;
  } else if (Regex::Match source = markedSourceLine.find(line)) {
    next.source = source[1];
    next.hasFrames = true;
    awaits = Awaits::Nothing;
    step.isSource = true;
  } else if (starts) {
    // Any frames before this line belong to a different traceback.
    next = {.link = line.contains("direct cause")      ? Raised::Link::Cause
                    : line.contains("During handling") ? Raised::Link::Handling
                                                       : next.link,
            .ignored = next.ignored || line.starts_with("Exception ignored")};
    awaits = Awaits::Nothing;
  } else if (std::exchange(awaits, Awaits::Nothing) == Awaits::Source) {
    next.source = line;
  } else if (linesLeft > 0) {
    if (--linesLeft == 0)
      next = {};
  }
  return step;
}

std::optional<Raised> Traceback::finish() {
  Raised raised = std::move(next);
  *this = {};
  return raised.type.empty() ? std::nullopt : std::optional(std::move(raised));
}

} // namespace trireduce::diagnosis
