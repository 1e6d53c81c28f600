/// The releases of Triton, and how to tell which one wrote a reproducer.

#ifndef TRI_REDUCE_PIPELINE_RELEASE_H
#define TRI_REDUCE_PIPELINE_RELEASE_H

#include "pipeline/Compiler.h"

#include "llvm/Support/VersionTuple.h"

namespace trireduce {

/// Returns the numbers that a version such as "3.6.0+git12ab" starts with.
llvm::VersionTuple parseRelease(StringRef version);

/// Returns the version of an interpreter's Triton, or "" for another compiler.
std::string releaseOf(const Compiler::Info &compiler);

/// Returns a note that says which releases write IR and passes like those of
/// `input`. There is none if nothing in them rules out the release of
/// `compiler`.
std::optional<std::string> hintAtRelease(const Reproducer &input,
                                         const Compiler::Info &compiler);

/// Returns `error`, with that note before its others.
Error withReleaseHint(Error error, const Reproducer &input,
                      const Compiler::Info &compiler);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_RELEASE_H
