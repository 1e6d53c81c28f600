#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"
#include "reducer/report/Anonymize.h"
#include "reducer/report/Quote.h"
#include "reducer/report/Report.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "support/Markdown.h"
#include "support/Regex.h"
#include "support/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

/// GitHub takes 65,536 characters. The other parts are bounded by less than the
/// difference.
constexpr size_t maxReproducerBytes = 40000;
constexpr size_t maxSourceLines = 30, maxSourceFileBytes = 4 << 20;

/// Returns the text of a line with a colon before it, or why it cannot be read.
std::string quoteLine(const std::string &path, unsigned number) {
  uint64_t size = 0;
  if (!llvm::sys::fs::is_regular_file(path) ||
      llvm::sys::fs::file_size(path, size) || size > maxSourceFileBytes)
    return "";
  auto text = readFile(path);
  if (!text)
    return " (" + toString(text.takeError()) + ")";
  std::vector<StringRef> lines = linesOf(*text);
  return number - 1 < lines.size()
             ? ": " + printable(lines[number - 1].trim(), maxFactBytes)
             : "";
}

/// Lists the lines of the user's Python that the remaining ops came from.
std::string survivingLines(const ir::Module &module,
                           const std::set<std::string> &quotableFiles) {
  static const Regex place = R"re("([^"]+\.py)":(\d+))re",
                     library = R"([/\\]triton[/\\]language[/\\])";
  std::set<std::pair<std::string, unsigned>> places;
  for (ir::OpId op : module.root ? module.walk() : std::vector<ir::OpId>()) {
    // A call site lists the callee first.
    StringRef rest = op == module.root ? "" : module[op].location.str();
    for (Regex::Match match; (match = place.find(rest));
         rest = rest.substr(match[0].end() - rest.begin())) {
      unsigned line = 0;
      if (!library.matches(match[1]) && !match[2].getAsInteger(10, line) &&
          places.size() < maxSourceLines) {
        places.emplace(syntax::unquote("\"" + match[1].str() + "\""), line);
        break;
      }
    }
  }
  std::string text;
  for (const auto &[path, line] : places)
    text += llvm::formatv(
        "{0}:{1}{2}\n",
        escapeLine(
            llvm::sys::path::filename(path, llvm::sys::path::Style::windows)),
        line, quotableFiles.contains(path) ? quoteLine(path, line) : "");
  return text;
}

/// Returns the commands that show the failure, and what they show.
std::string describeReplay(const Report &report) {
  constexpr size_t maxBytesAfterPasses = 8000;
  const ReplayCommand &replay = report.replay;
  const Reduction &reduction = report.reduction;
  auto alone = [&](bool usesOwnStages) {
    return quoteBlock(
        replay.withCompilerAlone(reduction.result.reproducer.ir, usesOwnStages),
        "sh");
  };
  std::string withTool = quoteBlock(replay.forReport(), "sh");
  // No tool of the compiler's runs a program, or goes on from given passes.
  if (report.failure.kind == Failure::Kind::Fault)
    return "\nThis runs it, and shows the fault:\n\n" + withTool;
  if (report.failure.kind == Failure::Kind::Race)
    return "\nThis runs its lowered code with no GPU, and shows the race:\n\n" +
           withTool + "\nA GPU may give the right values all the same." +
           (StringRef(replay.settings.target).starts_with("cuda")
                ? " There, look for it with `compute-sanitizer --tool "
                  "racecheck`.\n"
                : "\n");
  if (report.failure.kind == Failure::Kind::WrongResult) {
    std::string text = "\nThis runs it both ways, and shows the first value "
                       "that differs:\n\n" +
                       withTool;
    if (reduction.result.reproducer.pipeline.empty())
      return text;
    text += "\n## IR after the passes\n\nThe compiler prints it with:\n\n" +
            alone(false);
    std::string after = escapeLines(anonymized(reduction.irAfterPasses));
    if (!after.empty() && after.size() <= maxBytesAfterPasses)
      text += "\n" + markdown::fenced(after, "mlir");
    return text;
  }
  bool isAfterPasses = isCodegenStage(report.failure.pass);
  if (isAfterPasses && !reduction.failsUnderOwnStages)
    return "\nWith tri-reduce, which goes on from these passes to a "
           "binary:\n\n" +
           withTool;
  return "\nWith the compiler alone:\n\n" + alone(isAfterPasses) +
         "\nWith tri-reduce, which needs no build of it:\n\n" + withTool;
}

} // namespace

std::string Report::markdown(StringRef explanation) const {
  std::string text =
      quoteTitle(failure ? failure.headline() : "a reduced case");
  if (failure) {
    std::vector<std::string> lines = failure.details();
    lines.insert(lines.begin(), failure.headline());
    text += "## Cause\n\n" + quoteBlock(llvm::join(lines, "\n")) + "\n";
  }

  text += llvm::formatv(
      "## Reproducer\n\nReduced from {0} and {1} to {2} and {3}. ",
      countOf(reduction.before.ops, "op"),
      countOf(reduction.before.passes, "pass"),
      countOf(reduction.after.ops, "op"),
      countOf(reduction.after.passes, "pass"));
  const TestCase &result = reduction.result;
  std::string file = escapeLines(anonymized(result.reproducer.str()));
  if (file.size() + explanation.size() <= maxReproducerBytes)
    text += "Save it as `reduced.mlir`.\n\n" + markdown::fenced(file, "mlir");
  else
    text += "It is too large to show here, so attach it as `reduced.mlir`.\n";
  text += describeReplay(*this) + explanation.str();

  if (!reduction.neededPasses.empty())
    text += "\n## Passes that the original needed\n\n" +
            quoteBlock(llvm::join(reduction.neededPasses.passNames(), "\n"));
  if (std::string lines = survivingLines(reduction.module, quotableFiles);
      !lines.empty())
    text += "\n## Python lines that remain\n\n" + quoteBlock(lines);
  std::vector<std::string> notes = reduction.notes;
  if (mayBeFixedEarlier)
    notes.emplace_back(
        "passes before the failing one may have been applied or left out, so "
        "a fix in one of those shows only on the original");
  if (result.launch)
    notes.push_back("attach its launch and arrays; reduced.launch.json is " +
                    result.launch->str("reduced"));
  if (!notes.empty())
    text += "\n## Notes\n\n" + quoteBlock(llvm::join(notes, "\n"));

  text += "\n## Versions\n\n- Replayed on: " + quoteSpan(replay.compiler.name) +
          "\n";
  for (const auto &[name, value] : facts)
    text += "- " + name + ": " + quoteSpan(value) + "\n";
  return text + "- Reduced by: tri-reduce " + version + "\n";
}

} // namespace trireduce
