#ifndef TRI_REDUCE_REDUCER_REPORT_REPLAYCOMMAND_H
#define TRI_REDUCE_REDUCER_REPORT_REPLAYCOMMAND_H

#include "oracles/Detector.h"

namespace trireduce {

/// All that it takes to replay a result, besides its files. Every command that
/// is shown for doing so is built from this.
struct ReplayCommand {
  /// Returns the command of tri-reduce for the file at `path`, on this machine.
  std::string forFile(StringRef path, StringRef subcommand = "replay") const;
  /// Returns that command for `reduced.mlir`, without what only this machine
  /// has.
  std::string forReport() const;
  /// Returns shell commands for `reduced.mlir`, whose IR is `ir`, that need
  /// only the compiler. They run its passes, or else Triton's own stages.
  std::string withCompilerAlone(StringRef ir, bool usesOwnStages) const;
  /// These return the command that tries a fixed compiler on the original: the
  /// user's program, or the input at `path` as `flags` chose it.
  std::string forRetestingProgram() const;
  std::string forRetestingFile(StringRef path,
                               ArrayRef<std::string> flags) const;

  /// Returns the command that explains that input, on the same compiler.
  std::string forExplainingFile(StringRef path,
                                ArrayRef<std::string> flags) const;
  /// Returns "NAME=VALUE" for each variable that another machine needs too.
  std::vector<std::string> portableEnvironment() const;

  Compiler::Info compiler;
  const OracleKind *oracle = nullptr;
  DeviceKind device = DeviceKind::Cpu;
  CompileSettings settings;
  bool needsConsent = false;
  /// It is set for a hang, which has to outlast it.
  std::optional<double> timeout;
  size_t megabytes = Limits().megabytes;
};

/// Returns the command that explains the failure of `program`. `target` and
/// `pick` are as the user gave them, if at all.
std::string explainCommandFor(ArrayRef<std::string> program,
                              const std::string &target, size_t pick);

/// Returns compile options as the dictionary that `triton.compile` takes.
std::string pythonOptions(ArrayRef<std::string> options);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_REPORT_REPLAYCOMMAND_H
