#ifndef TRI_REDUCE_REDUCER_EXPLAIN_EXPLANATION_H
#define TRI_REDUCE_REDUCER_EXPLAIN_EXPLANATION_H

#include "oracles/failure/Failure.h"
#include "pipeline/Compiler.h"

namespace trireduce {

/// What one release does with the kernel.
struct ReleaseRow {
  enum class Status { Fails, Different, Passes, CannotRun };

  /// Returns whether it turns the kernel down with an orderly error. That
  /// mends a crash, but does not make the kernel work.
  bool rejects() const {
    return status == Status::Different &&
           (failure.kind == Failure::Kind::FrontendException ||
            failure.kind == Failure::Kind::PassFailure);
  }

  /// The version is empty if its Triton does not start.
  std::string version, python;
  Status status = Status::CannotRun;
  Failure failure;
  /// These phrases say what it was given, and why it cannot run or what went
  /// unchecked.
  std::string given, reason;
};

struct ReleaseTable {
  /// They are sorted by version.
  std::vector<ReleaseRow> rows;
  /// Each is empty unless a row before or after the failing ones passes.
  std::string introducedIn, fixedIn;
};

/// One attempt of a rewrite pattern on an op.
struct Rewrite {
  /// Returns the pattern's name without its anonymous namespace.
  std::string patternName() const;

  /// It is MLIR's debug name, which some patterns lack.
  std::string pattern;
  /// The op's name is empty if the op is too broken to be printed.
  std::string pass, op;
  /// A phrase that says why this one is named.
  std::string why;
  /// The IR around it. There is none after a rewrite that never ends.
  std::string before, after;
};

/// A place in the compiler's source that may hold the bug.
struct Suspect {
  void mapJson(auto &map) {
    map.required("file", file);
    map.required("line", line);
    map.required("function", function);
    map.required("why", why);
  }

  std::string file;
  uint64_t line = 0;
  std::string function, why;
};

/// A change under which the whole kernel was seen to compile.
struct Workaround {
  /// What to change, what that is likely to cost, and what was verified.
  std::string text, cost, verified;
  bool hasCheckedResults = false;
  /// The text of a Python module that makes the change, if one can.
  std::string module;
};

/// A part of an explanation that could not be given, or not in full.
struct Gap {
  void mapJson(auto &map) {
    map.required("part", part);
    map.required("reason", reason);
  }

  std::string part, reason;
};

struct Explanation {
  /// Returns the reasons of the gaps in `part`.
  std::vector<std::string> gapsIn(StringRef part) const;

  Failure failure;
  /// In place of a failure, this may describe a bug of the kernel's own.
  std::string kernelBug;
  std::string kernelName;
  Compiler::Info compiler;

  /// The cheapest come first.
  std::vector<Workaround> workarounds;
  ReleaseTable releases;
  std::optional<Rewrite> rewrite;
  /// The likeliest come first.
  std::vector<Suspect> suspects;
  std::vector<Gap> gaps;
};

/// These name the parts, as the keys of `--json` do.
constexpr StringRef workaroundsPart = "workarounds", releasesPart = "releases",
                    rewritePart = "rewrite", suspectsPart = "suspects";

/// Returns a word such as "cannot-run".
StringRef nameOf(ReleaseRow::Status status);

/// Returns the `Rejection` by which a part says why it cannot be done.
Error cannotExplain(const Twine &reason);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_EXPLANATION_H
