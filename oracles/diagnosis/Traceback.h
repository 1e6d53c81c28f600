#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_TRACEBACK_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_TRACEBACK_H

#include "oracles/diagnosis/Diagnosis.h"

namespace trireduce::diagnosis {

/// A Python exception, without the wrappers that name another.
struct Raised {
  /// "ValueError: bad", or for one with no message its function and source
  /// line.
  std::string describe() const;

  std::string type, message;
  /// How it follows the exception before it.
  enum class Link { None, Cause, Handling } link = Link::None;
  /// From the innermost frame that tells.
  Stage stage = Stage::None;
  /// Of the innermost frame.
  std::string function, source;
  /// The innermost frame that is not in an installed package.
  std::string location;
  /// Triton's front end raised it, or wrapped it.
  bool inKernel = false;
  bool hasFrames = false;
  /// Python itself says that it was ignored.
  bool ignored = false;
};

/// Reads the tracebacks of one writer: Python's own, Jupyter's, rich's and
/// pytest's. It never goes by indentation.
class Traceback {
public:
  struct Step {
    /// The line is a frame or quotes the source, so it is no message.
    bool isSource = false;
    std::optional<Raised> raised;
  };

  Step add(StringRef line);
  /// An exception that was still waiting for its message.
  std::optional<Raised> finish();

  /// Whether `line` could change the state of an idle reader.
  static bool mayStart(StringRef line);
  bool isIdle() const { return patience == 0; }

private:
  bool addFrame(StringRef line);
  std::optional<Raised> addException(StringRef type, StringRef message);
  std::optional<Raised> addToKernelError(StringRef line);

  Raised next;
  enum class Awaits {
    Nothing,
    Source,
    Caret,
    Message
  } awaits = Awaits::Nothing;
  /// How many more lines may pass with no sign of a traceback.
  unsigned patience = 0;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_TRACEBACK_H
