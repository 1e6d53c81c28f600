#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_TRACEBACK_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_TRACEBACK_H

#include "oracles/diagnosis/Diagnosis.h"

namespace trireduce::diagnosis {

/// A Python exception, with any wrappers that only quote another exception
/// removed.
struct Raised {
  /// Returns text such as "ValueError: bad". If there is no message, the
  /// function and the source line take its place.
  std::string describe() const;

  std::string type, message;
  /// How this exception is chained to the previous one.
  enum class Link { None, Cause, Handling } link = Link::None;
  /// The stage of the innermost frame that identifies one.
  Stage stage = Stage::None;
  /// The function name and the source line of the innermost frame.
  std::string function, source;
  /// The `file:line` of the innermost frame outside the installed packages.
  std::string location;
  /// The outermost frame that is a test, as `file::function`.
  std::string test;
  /// For an error of the front end, the function that it quotes, if that shows,
  /// and the line within that function and its text.
  std::string kernel, kernelLine, kernelSource;
  /// Whether Triton's front end raised or wrapped the exception.
  bool inKernel = false;
  bool hasFrames = false;
  /// Whether Python reported it with "Exception ignored".
  bool ignored = false;
};

/// Parses the tracebacks in one log stream, in the formats of Python, Jupyter,
/// rich and pytest. It never relies on indentation.
class Traceback {
public:
  struct Step {
    /// Whether the line is a frame or quoted source code, and so not a message.
    bool isSource = false;
    std::optional<Raised> raised;
  };

  Step add(StringRef line);
  /// Resets the parser, and returns the exception that was still waiting for
  /// its message, if any.
  std::optional<Raised> finish();

  /// Returns true if `line` could change the state of an idle parser.
  static bool mayStart(StringRef line);
  bool isIdle() const { return linesLeft == 0; }

private:
  bool addFrame(StringRef line);
  std::optional<Raised> addException(StringRef type, StringRef message);
  void beginKernelError(StringRef type, StringRef place);
  std::optional<Raised> addToKernelError(StringRef line);

  Raised next;
  enum class Awaits {
    Nothing,
    Source,
    Caret,
    Message
  } awaits = Awaits::Nothing;
  /// The number of further lines with no sign of a traceback after which the
  /// parser gives up.
  unsigned linesLeft = 0;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_TRACEBACK_H
