#ifndef TRI_REDUCE_PIPELINE_INPUT_INPUT_H
#define TRI_REDUCE_PIPELINE_INPUT_INPUT_H

#include "pipeline/Reproducer.h"
#include "pipeline/input/logs/Line.h"
#include "pipeline/input/logs/Lines.h"

namespace trireduce {

/// IR that was found in an input. Its pipeline is empty if it came with none.
struct ExtractedReproducer {
  bool isWhole() const { return losses.empty(); }

  Reproducer reproducer;
  /// "line 12", or a file's path.
  std::string origin;
  /// What is missing from it. Nothing is ever made up for that.
  std::vector<std::string> losses;
  /// What was done to get it, that its user should know.
  std::vector<std::string> notes;
  size_t copies = 1;
  bool allowsUnregistered = false;
};

/// What a file or a folder holds.
struct Input {
  /// The distinct ones, whole before damaged, and then the likeliest to fail.
  std::vector<ExtractedReproducer> found;
  /// How many more there were than are kept.
  size_t omitted = 0;
  /// Of a log of dumps: the last that a failure after the passes can start
  /// from.
  std::optional<ExtractedReproducer> beforeLowering;
};

using LineObserver = std::function<void(const logs::Line &)>;

/// Reads a reproducer as text or bytecode, plain IR, a lit test, a log in any
/// wrapping, or a folder that a compiler wrote. `-` is stdin. If it is a log,
/// `observer` sees each line.
Expected<Input> readInput(StringRef path, const LineObserver &observer = {});

/// The same for bytes. `folder` is where they came from.
Expected<Input> readInput(ByteSource bytes, StringRef folder,
                          const LineObserver &observer = {});

/// The error for IR that is nested too deeply at this line.
Error tooDeep(size_t line);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_INPUT_H
