#ifndef TRI_REDUCE_REDUCER_DRIVER_LOAD_H
#define TRI_REDUCE_REDUCER_DRIVER_LOAD_H

#include "oracles/diagnosis/Diagnosis.h"
#include "pipeline/Input.h"
#include "pipeline/input/Documents.h"
#include "reducer/driver/Setup.h"

namespace trireduce {

/// An input that has been read, and diagnosed if it is a log.
struct LoadedInput {
  /// Returns the whole reproducers that may be used, in order.
  std::vector<const ExtractedReproducer *> choices() const;
  /// Returns the `pick` that takes `extracted`, which is one of its own.
  size_t numberOf(const ExtractedReproducer &extracted) const {
    return &extracted - input.reproducers.data() + 1;
  }
  /// Sets `pick`. Fails unless the reproducer that is picked, or else the
  /// first, is whole.
  Error choose(size_t number, Observer &observer);
  /// Returns the command that would run the Python that it holds, or else "".
  std::string commandToCapture() const;
  /// Fails if one of `outputs` is a file that a reproducer was read from.
  Error checkNotOverwritten(ArrayRef<std::string> outputs) const;

  /// What messages call it. For a file, that is its path.
  std::string name;
  Input input;
  Diagnosis diagnosis;
  /// As in `InputSource`.
  size_t pick = 0;
};

/// Reads a file or a folder, whatever it holds. Which IR of a log is taken
/// depends on how far `compiler` and the oracle of `setup` can go.
Expected<LoadedInput> loadFile(StringRef path, const CompilerChoice &compiler,
                               const Setup &setup);

/// Does the same for one document of a file.
Expected<LoadedInput> loadDocument(const Document &document,
                                   const CompilerChoice &compiler,
                                   const Setup &setup);

/// Reads an input that is no program. The result has at least one choice;
/// `ifNone` is the exit code if there is no reproducer at all.
Expected<LoadedInput> load(const InputSource &source,
                           const CompilerChoice &compiler, const Setup &setup,
                           Observer &observer,
                           ExitCode ifNone = ExitCode::BadInput);

/// Fails if `--pick` is more than `count`. The message starts with `lead`, such
/// as "the program had", and then counts the `noun`.
Error checkPickAmong(size_t pick, StringRef lead, size_t count, StringRef noun);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_LOAD_H
