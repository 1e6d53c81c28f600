#ifndef TRI_REDUCE_PIPELINE_INPUT_COMPILATION_H
#define TRI_REDUCE_PIPELINE_INPUT_COMPILATION_H

#include "pipeline/Input.h"
#include "pipeline/Kernel.h"

namespace trireduce {

/// A line of a program's own source.
struct ProgramLine {
  void mapJson(auto &map) {
    map.required("file", file);
    map.required("line", line);
    map.required("function", function);
    map.required("text", text);
  }
  /// Returns a text such as "attention.py:20 in forward: x = None".
  std::string str() const;

  std::string file;
  uint64_t line = 0;
  /// The text is the statement there, or something that is said of it.
  std::string function, text;
};

/// Names and values, each of the latter as a Python expression.
using Config = std::map<std::string, std::string>;

/// How a kernel is tuned.
struct Tuning {
  void mapJson(auto &map) {
    map.required("constexprs", constexprs);
    map.required("options", options);
    map.required("configs", configs);
    map.required("caller", caller);
  }

  /// The options are those that are numbers or flags, defaults included.
  Config constexprs, options;
  /// All that its autotuner tries, if it has one.
  std::vector<Config> configs;
  /// "FILE:LINE" of the launch that had it compiled, if that is known.
  std::string caller;
};

/// A compilation in a program that was captured, and how it went wrong.
struct Compilation {
  /// What came of it. A later one says more of why the program failed.
  enum class Fate {
    /// It raised an exception, and the program went on.
    Caught,
    /// Its exception ended a thread other than the main one.
    EndedThread,
    /// Its exception made a test fail.
    FailedTest,
    /// Its process ended during it: it aborted, or was killed.
    Unfinished,
    /// Its exception ended a process.
    EndedProcess,
    /// It outlasted the limit, so the program was stopped.
    Hung,
  };

  /// The name of the jit function, and its constexprs and options.
  std::string kernelName, config;
  Tuning tuning;
  /// The tests in which it was met.
  std::vector<std::string> tests;
  Fate fate = Fate::Caught;
  /// When its exception was first raised, and when it last ended a process.
  /// Each is in nanoseconds since 1970, or 0.
  int64_t raisedAt = 0, endedAt = 0;
  size_t copies = 1;
  /// The stage that it had reached, and the innermost exception, if any.
  std::string stage, cause;
  /// The lines that the front end's exceptions name, the outermost first.
  std::vector<ProgramLine> calls;

  /// The interpreter, and the versions in it. That of torch may be empty.
  std::string python, tritonVersion, torchVersion;
  std::string target;

  /// The input of the pipeline that failed. The front end has none.
  std::optional<ExtractedReproducer> ir;
  /// The front end's IR. It is kept only if there is no whole script, and the
  /// first pipeline succeeded.
  std::string earliestIr;
  /// It has no IR because this release cannot print its pipelines.
  bool isTooOldForIr = false;

  std::optional<Kernel> kernel;
  /// For each line of the script that was copied, where the program has it.
  std::map<unsigned, ProgramLine> origins;
  /// Why there is no script, or what it has to leave undefined.
  std::vector<std::string> losses;
};

/// Returns a word such as "caught".
StringRef nameOf(Compilation::Fate fate);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_COMPILATION_H
