#include "corpus/store/CoverageReport.h"

#include "corpus/store/Bucket.h"
#include "support/Regex.h"

#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

/// The lines of one build that its records have reached so far.
struct Tally {
  void add(const CoverageRecord &record) {
    inputs.insert(record.kept.begin(), record.kept.end());
    files.insert(record.files.begin(), record.files.end());
    for (const ReachedLines &some : record.reached)
      for (uint64_t line : some.lines)
        if (lines[some.file].insert(line).second)
          ++linesByPass[some.file][some.pass];
  }

  /// Returns the pass that `file` counts for, or "".
  std::string passOf(const std::string &file) const {
    static const Regex isShared =
        R"(/(?:IR|Analysis|Tools|python)/|(?:^|/)include/|Utility\.\w+$|^lib/Conversion/TritonGPUToLLVM/)";
    if (isShared.matches(file))
      return "";
    const auto &counts = linesByPass.at(file);
    return std::ranges::max_element(
               counts, {}, [](const auto &entry) { return entry.second; })
        ->first;
  }

  std::set<std::string> inputs;
  std::map<std::string, uint64_t> files;
  std::map<std::string, std::set<uint64_t>> lines;
  std::map<std::string, std::map<std::string, size_t>> linesByPass;
};

using CountsByFile = std::map<std::string, uint64_t>;

/// Returns how many lines of each file had been reached at the end of each day.
std::map<std::string, CountsByFile>
countsByDay(ArrayRef<BuildCoverage> builds) {
  std::map<std::string, CountsByFile> days;
  std::map<std::string, int64_t> latest;
  for (const BuildCoverage &build : builds) {
    Tally tally;
    for (const CoverageRecord &record : build.records) {
      tally.add(record);
      std::string day = formatTime(record.time).substr(0, 10);
      if (record.time < latest[day])
        continue;
      latest[day] = record.time;
      CountsByFile &counts = days[day] = {};
      for (const auto &[file, lines] : tally.lines)
        counts[file] = lines.size();
    }
  }
  return days;
}

} // namespace

std::optional<CoverageReport>
CoverageReport::of(ArrayRef<BuildCoverage> builds) {
  if (builds.empty())
    return std::nullopt;
  Tally tally;
  for (const CoverageRecord &record : builds.back().records)
    tally.add(record);
  std::map<std::string, CountsByFile> days = countsByDay(builds);
  CoverageReport report{builds.back().records.back().compiler,
                        tally.inputs.size()};
  std::map<std::string, CoverageRow> passes, shared, unreached;
  for (const auto &[file, lines] : tally.files) {
    bool isReached = tally.lines.contains(file);
    std::string pass = isReached ? tally.passOf(file) : "",
                name = pass.empty() ? llvm::sys::path::parent_path(file).str()
                                    : pass;
    CoverageRow &own = (!isReached     ? unreached
                        : pass.empty() ? shared
                                       : passes)[name];
    own.name = name;
    own.files.push_back(file);
    for (CoverageRow *row : {&own, &report.total}) {
      row->lines += lines;
      row->reached += isReached ? tally.lines.at(file).size() : 0;
      for (auto &[day, counts] : days)
        row->days[day] += counts[file];
    }
  }
  llvm::append_range(report.passes, llvm::make_second_range(passes));
  llvm::append_range(report.shared, llvm::make_second_range(shared));
  llvm::append_range(report.unreached, llvm::make_second_range(unreached));
  return report;
}

} // namespace trireduce
