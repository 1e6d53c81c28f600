/// From the command line to a reproducer that a compiler can run.

#ifndef TRI_REDUCE_TOOLS_LOAD_H
#define TRI_REDUCE_TOOLS_LOAD_H

#include "oracles/Replay.h"
#include "pipeline/Resolve.h"
#include "tools/Options.h"

#include <memory>

namespace trireduce {

/// The input, with `--pipeline` in place of its own.
Expected<Reproducer> loadInput(const Options &options);

/// The compiler that the options name, or else the one that `ir` needs.
/// `python` is one of `options.pythons`, or empty.
Expected<std::unique_ptr<Compiler>> chooseCompiler(const Options &options,
                                                   StringRef python,
                                                   StringRef ir,
                                                   bool willConfirm);

/// Resolves the input's pipeline, and warns of each difference. A pass that the
/// compiler lacks is an error, unless the options allow it.
Expected<Resolved> fitPipeline(const Options &options, Compiler &compiler,
                               const Reproducer &input);

/// The limits of the first replay, of which nothing is known yet.
Limits firstLimits(const Options &options);

/// The first replay. IR or a pipeline that the compiler refuses is an error.
Expected<Replay> replayInput(const Options &options, Compiler &compiler,
                             const Reproducer &input, const Limits &limits);

/// Says that the input passes, and what might still make it fail.
std::string explainPassing(const Compiler::Info &compiler,
                           const Resolved &resolved);

/// The failure's description, with the limit that it ran into, if any.
std::string describeWithLimit(const Failure &failure, const Limits &limits);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_LOAD_H
