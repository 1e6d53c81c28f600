#ifndef TRI_REDUCE_PIPELINE_INPUT_JOURNAL_H
#define TRI_REDUCE_PIPELINE_INPUT_JOURNAL_H

#include "pipeline/input/Compilation.h"
#include "support/Json.h"
#include "support/Observer.h"

namespace trireduce {

/// An exception that ended a process or a thread, or with `test` a test.
struct Ending {
  void mapJson(auto &map) {
    map.required("summary", summary);
    map.required("text", text);
    map.required("test", test);
    map.required("is_thread", isThread);
    map.required("time", time);
  }

  std::string summary, text, test;
  bool isThread = false;
  int64_t time = 0;
};

/// What the processes of a captured program have written to their common
/// folder. docs/protocol.md describes the files.
struct Journal {
  /// A compilation that is in `hung` has the fate that says so.
  static Expected<Journal> read(StringRef folder, StringRef hung,
                                Observer &observer);

  /// Returns the compilation that succeeded with the kernel that Triton gave
  /// this hash. It is a `Rejection` if none was recorded.
  static Expected<Compilation> readCompiled(StringRef folder, StringRef hash);

  /// Returns the record of a compilation that has been at one step for longer
  /// than `seconds`, in a process that is still alive, or else "".
  static Expected<std::string> findHung(StringRef folder, double seconds);

  /// The distinct ones: those that raised, then those that never ended. All
  /// that have IR come before the others.
  std::vector<Compilation> compilations;
  /// Whether there was any compilation, good or bad.
  bool sawCompilation = false;
  /// The last exception that ended a process, if no compilation raised it.
  std::string otherEnding;
  std::vector<Ending> endings;
  /// For each kernel, how many of its launches did not get through to us.
  std::map<std::string, size_t> lostLaunches;
  /// What the capture or the stand-in could not do.
  std::set<std::string> warnings;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_JOURNAL_H
