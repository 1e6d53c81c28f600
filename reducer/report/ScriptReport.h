#ifndef TRI_REDUCE_REDUCER_REPORT_SCRIPTREPORT_H
#define TRI_REDUCE_REDUCER_REPORT_SCRIPTREPORT_H

#include "oracles/failure/Failure.h"
#include "pipeline/input/Compilation.h"
#include "reducer/python/Reduction.h"
#include "support/Table.h"

namespace trireduce {

constexpr StringRef environmentHeading = "\n### Environment details\n";

/// Returns the last section of Triton's bug template. `torchVersion` may be
/// empty, and `deed` says what tri-reduce did, such as "Reduced".
std::string environmentSection(const Compiler::Info &compiler, StringRef target,
                               StringRef torchVersion, StringRef deed);

/// A kernel's failure, and the script that it was reduced to.
struct ScriptResult {
  /// Returns the rows that say where in the user's program it fails, and why.
  std::vector<Row> describePath() const;
  /// Returns the command that runs the script at `path`, on this machine.
  std::string commandFor(StringRef path) const;
  /// Returns Markdown in the shape of Triton's bug template, which is bounded
  /// and anonymous as that of `Report` is. `ofIr` is the latter, if any, and
  /// `explanation` is as it is there.
  std::string markdown(StringRef ofIr = "", StringRef explanation = "") const;

  KernelReduction reduction;
  /// It is as the whole kernel shows it.
  Failure failure;
  Compiler::Info compiler;
  Limits limits;
  /// These are as in `Compilation`.
  std::string config, target, torchVersion;

  /// The calls from the kernel to the line that fails, if that is known.
  std::vector<ProgramLine> calls;
  /// For a failure of the front end, the values at fault and their history.
  std::string value;
  std::vector<ProgramLine> history;
  double seconds = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_SCRIPTREPORT_H
