#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSER_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSER_H

#include "oracles/diagnosis/Facts.h"
#include "oracles/diagnosis/Problems.h"
#include "oracles/diagnosis/Traceback.h"
#include "pipeline/input/logs/Line.h"

namespace trireduce {

/// Reads a log a line at a time, in bounded memory, and says what went wrong.
class Diagnoser {
public:
  void add(const logs::Line &line);
  Diagnosis finish();

private:
  void addRaised(const diagnosis::Raised &raised, size_t line);
  void addMessage(const logs::Line &line, StringRef text);
  bool addCompilerDetail(StringRef text, size_t line);
  StringRef lineBefore(const logs::Line &line) const;

  Diagnosis result;
  diagnosis::Facts facts;
  diagnosis::Problems problems;
  /// Failures that a person mentions in prose. They are reported only if the
  /// text has no failure in pasted program output.
  diagnosis::Problems mentions;
  std::map<uint64_t, diagnosis::Traceback> tracebacks;
  /// A ring buffer of the most recent non-blank lines, each with its stream.
  std::array<std::pair<uint64_t, std::string>, 8> recent;
  size_t lines = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSER_H
