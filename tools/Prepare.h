/// From a reproducer to its first replay on a compiler.

#ifndef TRI_REDUCE_TOOLS_PREPARE_H
#define TRI_REDUCE_TOOLS_PREPARE_H

#include "oracles/failure/Replay.h"
#include "pipeline/Resolve.h"
#include "tools/Compilers.h"
#include "tools/Load.h"

namespace trireduce {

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
  const ExtractedReproducer *found = nullptr;
  Reproducer reproducer;
  ResolvedPipeline resolved;
};

/// `found` with `--pipeline` in place of its own. Where passes are still
/// lacking, it gets the stages of `compiler`, which is only asked for then.
Expected<Reproducer>
withPipeline(const Options &options, const ExtractedReproducer &found,
             llvm::function_ref<Expected<Compiler &>()> compiler);

/// The limits of the first replay, of which nothing is known yet.
Limits firstLimits(const Options &options);

/// The first replay. IR or a pipeline that the compiler refuses is an error.
Expected<Replay> replayInput(const Options &options, Compiler &compiler,
                             const Reproducer &input);

/// What the first replay, or under a run-time oracle the first run, ends in.
Expected<Failure> firstFailure(const Options &options,
                               const Prepared &prepared);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_PREPARE_H
