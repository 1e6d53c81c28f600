/// From a reproducer to its first replay on a compiler.

#ifndef TRI_REDUCE_TOOLS_PREPARE_H
#define TRI_REDUCE_TOOLS_PREPARE_H

#include "oracles/Replay.h"
#include "pipeline/Resolve.h"
#include "pipeline/backends/Backends.h"
#include "tools/Load.h"

#include <memory>
#include <mutex>

namespace trireduce {

/// The compilers that inputs have needed. Each is started once. Any thread may
/// ask.
class Compilers {
public:
  /// With `willConfirm`, a second copy of each loads beside the first.
  explicit Compilers(bool willConfirm = false) : willConfirm(willConfirm) {}

  /// The one that the options name, or else the one that `found` needs.
  /// `python` is one of `options.pythons`, or empty.
  Expected<Compiler &> get(const Options &options, StringRef python,
                           const Found &found);
  /// The one that `get` gave last, or null.
  const Compiler *latest() const { return last; }

private:
  struct Entry {
    std::unique_ptr<Compiler> compiler;
    ErrorReport failure;
  };

  std::mutex mutex;
  bool willConfirm;
  Compiler *last = nullptr;
  std::map<std::string, Entry> entries;
};

/// The worker and the plugins that the options name.
BuiltinSettings builtinSettings(const Options &options);

/// Fails if `input` may act outside the IR, and the user has not allowed that.
Error checkConsent(const Options &options, const Reproducer &input);

/// A reproducer, fitted to the compiler that will run it.
struct Prepared {
  /// Of several, the first that fails.
  static Expected<Prepared> choose(const Loaded &loaded, Compilers &compilers,
                                   StringRef python);

  /// Says how it differs from what was given.
  void printWarnings() const;
  /// "Triton 3.6.0 lacks 1 pass of the pipeline: x".
  std::string lacking() const;

  Compiler *compiler = nullptr;
  const Found *found = nullptr;
  Reproducer reproducer;
  Resolved resolved;
};

/// `found` with `--pipeline` in place of its own. Where passes are still
/// lacking, it gets the stages of `compiler`, which is only asked for then.
Expected<Reproducer>
withPipeline(const Options &options, const Found &found,
             llvm::function_ref<Expected<Compiler &>()> compiler);

/// The limits of the first replay, of which nothing is known yet.
Limits firstLimits(const Options &options);

/// The first replay. IR or a pipeline that the compiler refuses is an error.
Expected<Replay> replayInput(const Options &options, Compiler &compiler,
                             const Reproducer &input);

/// What the first replay, or under a run-time oracle the first run, ends in.
Expected<Failure> firstFailure(const Options &options,
                               const Prepared &prepared);

/// Says that the input passes, and what might still make it fail.
std::string explainPassing(const Options &options, const Prepared &prepared);

/// A sentence on how a replay differs from its log. Empty if it does not.
std::string explainDifference(const Problem &logged, const Failure &replayed);

/// The failure's description, with the limit that it ran into, if any.
std::string describeWithLimit(const Failure &failure, const Limits &limits);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_PREPARE_H
