#include "reducer/report/ScriptReport.h"

#include "pipeline/Release.h"
#include "reducer/report/Anonymize.h"
#include "reducer/report/Quote.h"
#include "support/Escape.h"
#include "support/Markdown.h"
#include "support/Version.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// GitHub takes 65,536 characters.
constexpr size_t maxReportBytes = 64000, maxScriptBytes = 40000;

std::string command(const Kernel &kernel, StringRef python, StringRef path) {
  std::vector<std::string> words;
  words.reserve(kernel.paths.size());
  for (const auto &[name, value] : kernel.paths)
    words.push_back((name + Twine("=") + value).str());
  if (!words.empty())
    words.insert(words.begin(), "env");
  words.insert(words.end(), {python.str(),
                             (path.starts_with("-") ? "./" : "") + path.str()});
  return shellJoin(words);
}

} // namespace

std::string environmentSection(const Compiler::Info &compiler, StringRef target,
                               StringRef torchVersion, StringRef deed) {
  return environmentHeading.str() +
         "\n- Triton: " + quoteSpan(releaseOf(compiler)) +
         "\n- GPU: " + quoteSpan(target) + "\n" +
         (torchVersion.empty()
              ? ""
              : "- PyTorch: " + quoteSpan(torchVersion) + "\n") +
         "- " + deed.str() + " by: tri-reduce " + version + "\n";
}

std::vector<Row> ScriptResult::describePath() const {
  std::vector<Row> rows;
  for (auto [index, call] : llvm::enumerate(llvm::reverse(calls)))
    rows.push_back({index == 0 ? "at" : "called from", call.str()});
  if (!value.empty())
    rows.push_back({"value", value});
  for (auto [index, step] : llvm::enumerate(history))
    rows.push_back({index == 0 ? "because" : "", step.str()});
  return rows;
}

std::string ScriptResult::commandFor(StringRef path) const {
  return command(reduction.result, compiler.path, path);
}

std::string ScriptResult::markdown(StringRef ofIr,
                                   StringRef explanation) const {
  std::string text =
      quoteTitle(failure.headline()) + "### Describe the bug\n\n";
  Kernel portable = reduction.result.withoutSearchPath();
  std::string script = escapeLines(anonymized(portable.script));
  text += "This script fails to compile. It needs no GPU.\n\n";
  text += script.size() + explanation.size() <= maxScriptBytes
              ? markdown::fenced(script, "python")
              : "It is too large to show here, so attach it as `repro.py`.\n";
  if (!portable.paths.empty())
    text += "\nIt was run with these paths:\n\n" +
            quoteBlock(command(portable, "python", "repro.py"), "sh");

  // The result's own message may name other shapes than the original's.
  Failure shown = failure;
  if (reduction.confirmedFailure)
    shown.message = reduction.confirmedFailure.message;
  std::vector<std::string> lines = shown.details();
  lines.insert(lines.begin(), shown.headline());
  text += "\n" + quoteBlock(llvm::join(lines, "\n"));

  if (reduction.tokensAfter < reduction.tokensBefore)
    text += "\nIt was reduced from " +
            countOf(reduction.tokensBefore, "token") + " to " +
            std::to_string(reduction.tokensAfter) + ".\n";
  if (!config.empty())
    text += "\nThe config that failed:\n\n" + quoteBlock(config);
  if (!calls.empty())
    text += "\nIn the original kernel:\n\n" +
            quoteBlock(StringRef(formatTable(describePath())).rtrim());
  if (!reduction.notes.empty())
    text += "\nNotes:\n\n" + quoteBlock(llvm::join(reduction.notes, "\n"));

  text += explanation;
  text += environmentSection(compiler, target, torchVersion, "Reduced");
  if (ofIr.empty())
    return text;
  // Its title would repeat this report's.
  std::string folded =
      "\n<details><summary>The same failure as IR</summary>\n" +
      ofIr.split('\n').second.str() + "\n</details>\n";
  return text + (text.size() + folded.size() <= maxReportBytes
                     ? folded
                     : "\nThe same failure as IR is too large to show here, so "
                       "attach it.\n");
}

} // namespace trireduce
