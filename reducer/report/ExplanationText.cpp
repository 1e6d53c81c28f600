#include "reducer/report/ExplanationText.h"

#include "reducer/report/Quote.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Status = ReleaseRow::Status;
using Lines = std::vector<std::string>;

Lines describeWorkarounds(ArrayRef<Workaround> workarounds) {
  Lines lines;
  for (auto [index, one] : llvm::enumerate(workarounds))
    lines.insert(lines.end(),
                 {std::to_string(index + 1) + ". " + one.text,
                  "   cost: " + one.cost, "   tried: " + one.verified});
  return lines;
}

std::string describeStatus(const ReleaseRow &row) {
  switch (row.status) {
  case Status::Fails:
    return "fails";
  case Status::Passes:
    return row.reason.empty() ? "passes" : "passes, but " + row.reason;
  case Status::Different:
    return (row.rejects() ? "rejects the kernel, so it still does not work: "
                          : "fails in another way: ") +
           printable(row.failure.headline(), 200);
  case Status::CannotRun:
    break;
  }
  return "cannot run: " + printable(replaceAll(row.reason, "\n", " "), 500);
}

Lines describeReleases(const ReleaseTable &table, StringRef given) {
  Lines lines;
  for (const ReleaseRow &row : table.rows)
    lines.push_back((row.version.empty() ? row.python : row.version) + " " +
                    describeStatus(row) +
                    (row.given.empty() || row.given == given
                         ? ""
                         : " (given " + row.given + ")"));
  if (table.rows.size() < 2)
    return lines;
  lines.push_back("Of these, " +
                  (table.introducedIn.empty()
                       ? "no older release passes"
                       : "it came in " + table.introducedIn) +
                  ", and " +
                  (table.fixedIn.empty() ? "no newer one fixes it"
                                         : "it is fixed in " + table.fixedIn) +
                  ".");
  if (!given.empty())
    lines.push_back("They were given " + given.str() + ".");
  return lines;
}

Lines describeSuspects(ArrayRef<Suspect> suspects) {
  Lines lines;
  for (auto [index, one] : llvm::enumerate(suspects))
    lines.insert(lines.end(), {std::to_string(index + 1) + ". " + one.file +
                                   ":" + std::to_string(one.line) + " in " +
                                   printable(one.function, 160),
                               "   " + one.why});
  return lines;
}

/// Returns the label and the lines of each part, with its gaps.
std::vector<std::pair<StringRef, Lines>>
partsOf(const Explanation &explanation) {
  const std::vector<ReleaseRow> &rows = explanation.releases.rows;
  auto own =
      std::ranges::find(rows, explanation.compiler.path, &ReleaseRow::python);
  Lines rewrite;
  if (const std::optional<Rewrite> &found = explanation.rewrite)
    rewrite = {
        printable(found->patternName(), 300) + " on " +
        (found->op.empty() ? "an op that is too broken to print" : found->op) +
        ": " + found->why};
  std::vector<std::pair<StringRef, Lines>> parts = {
      {workaroundsPart, describeWorkarounds(explanation.workarounds)},
      {releasesPart, describeReleases(explanation.releases,
                                      own == rows.end() ? "" : own->given)},
      {rewritePart, rewrite},
      {suspectsPart, describeSuspects(explanation.suspects)}};
  for (auto &[part, lines] : parts)
    for (const std::string &reason : explanation.gapsIn(part))
      lines.push_back((lines.empty() ? "none: " : "") + printable(reason, 600));
  return parts;
}

/// Returns the lines of a shortest diff, each after ' ', '-' or '+'. Values are
/// numbered anew in each print, so their names do not count.
Lines diff(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  static const Regex value = R"(%[\w$.-]+)";
  auto keysOf = [](ArrayRef<StringRef> lines) {
    return llvm::to_vector(llvm::map_range(
        lines, [](StringRef line) { return value.replace(line, "%"); }));
  };
  auto old = keysOf(before), now = keysOf(after);
  std::vector common(old.size() + 1, std::vector<uint16_t>(now.size() + 1));
  for (size_t i = old.size(); i-- > 0;)
    for (size_t j = now.size(); j-- > 0;)
      common[i][j] = old[i] == now[j]
                         ? common[i + 1][j + 1] + 1
                         : std::max(common[i + 1][j], common[i][j + 1]);
  Lines lines;
  for (size_t i = 0, j = 0; i < old.size() || j < now.size();) {
    bool hasBoth = i < old.size() && j < now.size();
    if (hasBoth && old[i] == now[j] && before[i] == after[j]) {
      lines.push_back(" " + before[i++].str());
      ++j;
    } else if (hasBoth && old[i] == now[j]) {
      lines.insert(lines.end(),
                   {"-" + before[i++].str(), "+" + after[j++].str()});
    } else if (i < old.size() &&
               (!hasBoth || common[i + 1][j] >= common[i][j + 1])) {
      lines.push_back("-" + before[i++].str());
    } else {
      lines.push_back("+" + after[j++].str());
    }
  }
  return lines;
}

} // namespace

std::vector<Row> describe(const Explanation &explanation) {
  std::vector<Row> rows;
  for (const auto &[part, lines] : partsOf(explanation))
    for (auto [index, line] : llvm::enumerate(lines))
      rows.push_back({index == 0 ? part.str() : "", line});
  return rows;
}

std::vector<std::string> describeEffect(const Rewrite &rewrite) {
  constexpr size_t mostCompared = 2000, mostShown = 30, context = 3;
  std::vector<StringRef> before = linesOf(StringRef(rewrite.before).rtrim()),
                         after =
                             rewrite.after.empty()
                                 ? before
                                 : linesOf(StringRef(rewrite.after).rtrim());
  Lines all = diff(ArrayRef(before).take_front(mostCompared),
                   ArrayRef(after).take_front(mostCompared));
  auto first = llvm::find_if(all, [&](StringRef line) {
    return rewrite.after.empty() ? line.contains(rewrite.op) : line[0] != ' ';
  });
  size_t start = all.size() <= mostShown || first == all.end()
                     ? 0
                     : std::max<size_t>(first - all.begin(), context) - context;
  Lines shown;
  if (start > 0)
    shown.push_back(" // " + countOf(start, "line") + " before this");
  for (const std::string &line :
       ArrayRef(all).drop_front(start).take_front(mostShown))
    shown.push_back(printable(line, 240));
  if (all.size() > start + mostShown)
    shown.push_back(" // " + countOf(all.size() - start - mostShown, "line") +
                    " after this");
  return shown;
}

std::string explanationAsMarkdown(const Explanation &explanation) {
  std::string text =
      "\n## Explanation\n\n" +
      quoteBlock(StringRef(formatTable(describe(explanation))).rtrim());
  if (const std::optional<Rewrite> &rewrite = explanation.rewrite;
      rewrite && !rewrite->before.empty())
    text += std::string("\n<details><summary>The IR ") +
            (rewrite->after.empty() ? "just before" : "just before and after") +
            " that rewrite</summary>\n\n" +
            quoteBlock(llvm::join(describeEffect(*rewrite), "\n"), "diff") +
            "\n</details>\n";
  return text;
}

std::string titleOf(const Explanation &explanation) {
  return quoteTitle(explanation.kernelBug.empty()
                        ? explanation.failure.headline()
                        : explanation.kernelBug);
}

} // namespace trireduce
