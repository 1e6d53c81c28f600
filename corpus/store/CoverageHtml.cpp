/// The section of the HTML page on coverage.

#include "corpus/store/Pages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

using llvm::formatv;

constexpr size_t daysShown = 30;

/// An earlier build may have had more lines than this one.
double shareOf(uint64_t reached, const CoverageRow &row) {
  return std::min(1.0,
                  static_cast<double>(reached) /
                      static_cast<double>(std::max<uint64_t>(row.lines, 1)));
}

/// Draws the share of lines reached on each of the last days with a run.
std::string trend(const CoverageRow &row) {
  constexpr size_t step = 4, height = 24, margin = 2;
  std::string points, marks;
  size_t x = daysShown * step + margin;
  for (const auto &[day, reached] : llvm::reverse(row.days)) {
    if (x < step + margin)
      break;
    x -= step;
    double y = margin + (height - 2 * margin) * (1 - shareOf(reached, row));
    points += formatv("{0},{1:F1} ", x, y);
    marks += formatv(
        R"(<circle cx="{0}" cy="{1:F1}" r="2"><title>{2}: {3}</title></circle>)",
        x, y, escaped(day), reached);
  }
  return formatv(
      R"(<svg width="{0}" height="{1}" role="img" aria-label="Lines reached by day"><line x2="{0}" y1="{1}" y2="{1}"/><polyline points="{2}"/>{3}</svg>)",
      daysShown * step + margin, height, points, marks);
}

std::string changeOf(const CoverageRow &row) {
  if (row.days.size() < 2)
    return "";
  auto last = row.days.rbegin();
  auto change = static_cast<int64_t>(last->second - std::next(last)->second);
  return (change > 0 ? "+" : "") + std::to_string(change);
}

std::string filesOf(const CoverageRow &row) {
  constexpr size_t mostUnfolded = 2;
  std::vector<StringRef> names;
  names.reserve(row.files.size());
  for (StringRef file : row.files)
    names.push_back(llvm::sys::path::filename(file));
  std::string list = escaped(llvm::join(names, ", "));
  return names.size() <= mostUnfolded
             ? list
             : "<details><summary>" + countOf(names.size(), "file") +
                   "</summary>" + list + "</details>";
}

std::string table(StringRef id, StringRef heading, ArrayRef<CoverageRow> rows) {
  std::string text = formatv(
      R"(<div class="wide"><table id="{0}"><tr><th>{1}<th class="number">Reached<th class="number">Lines<th class="number">Share<th>Trend<th class="number">Change<th>Files</tr>)",
      id, heading);
  for (const CoverageRow &row : rows)
    text += formatv(
        "\n"
        R"(<tr><td class="id">{0}<td class="number">{1}<td class="number">{2}<td class="number">{3:P0}<td>{4}<td class="number">{5}<td class="where">{6}</tr>)",
        escaped(row.name), row.reached, row.lines, shareOf(row.reached, row),
        trend(row), changeOf(row), filesOf(row));
  return rows.empty() ? "" : text + "</table></div>\n";
}

} // namespace

std::string asHtml(const CoverageReport &coverage) {
  const CoverageRow &total = coverage.total;
  std::string text = formatv(
      "<h2>Coverage</h2>\n<p id=\"coverage\">On {0}, {1} reach {2} of {3} "
      "lines ({4:P0}). {5}</p>\n<p>A trend has a point for each of the last "
      "{6} days with a run, and the change is that of the last one.</p>\n",
      escaped(coverage.compiler), countOf(coverage.inputs, "kept input"),
      total.reached, total.lines, shareOf(total.reached, total), trend(total),
      daysShown);
  return text + table("passes", "Pass", coverage.passes) +
         table("shared", "Code that passes share", coverage.shared) +
         table("unreached", "Never reached", coverage.unreached);
}

} // namespace trireduce
