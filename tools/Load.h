/// From the command line to the reproducers of its input.

#ifndef TRI_REDUCE_TOOLS_LOAD_H
#define TRI_REDUCE_TOOLS_LOAD_H

#include "oracles/diagnosis/Diagnosis.h"
#include "pipeline/input/Input.h"
#include "tools/Options.h"

namespace trireduce {

struct Loaded {
  /// Reads a file or a folder, and diagnoses it if it is a log.
  static Expected<Loaded> read(const Options &options, StringRef path);
  /// The input of a command, or what its program compiles. That must hold a
  /// whole reproducer; `ifNone` is the exit code if it holds none at all.
  static Expected<Loaded> from(const Options &options,
                               ExitCode ifNone = ExitCode::BadInput);

  /// The reproducers to try, in order. Never empty after `from`.
  std::vector<const ExtractedReproducer *> choices() const;
  /// Lists them on stderr, if there is more than one.
  void listAll() const;

  /// The command line, with what the input implies: an oracle, a compiler.
  Options options;
  Input input;
  Diagnosis diagnosis;
};

/// "line 12: 3 passes, 2 times".
std::string describe(const ExtractedReproducer &found);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_LOAD_H
