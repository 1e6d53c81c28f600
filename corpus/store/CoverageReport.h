#ifndef TRI_REDUCE_CORPUS_STORE_COVERAGEREPORT_H
#define TRI_REDUCE_CORPUS_STORE_COVERAGEREPORT_H

#include "corpus/store/Coverage.h"

namespace trireduce {

/// How many lines of some source files have been reached.
struct CoverageRow {
  void mapJson(auto &map) {
    map.required("name", name);
    map.required("reached", reached);
    map.required("lines", lines);
    map.required("files", files);
    map.required("days", days);
  }

  std::string name;
  uint64_t reached = 0, lines = 0;
  std::vector<std::string> files;
  /// What `reached` was at the end of each day on which the fuzzer ran, on the
  /// build that it ran on last that day.
  std::map<std::string, uint64_t> days;
};

/// The coverage of the build that was fuzzed last.
struct CoverageReport {
  static std::optional<CoverageReport> of(ArrayRef<BuildCoverage> builds);

  void mapJson(auto &map) {
    map.required("compiler", compiler);
    map.required("inputs", inputs);
    map.required("reached", total.reached);
    map.required("lines", total.lines);
    map.required("days", total.days);
    map.required("passes", passes);
    map.required("shared", shared);
    map.required("unreached", unreached);
  }

  std::string compiler;
  uint64_t inputs = 0;
  CoverageRow total;
  /// Each file is in one row. It counts for the pass under which most of its
  /// lines were first reached, unless it is code that passes share. Those
  /// files, and those that were never reached, have a row for each folder.
  std::vector<CoverageRow> passes, shared, unreached;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_COVERAGEREPORT_H
