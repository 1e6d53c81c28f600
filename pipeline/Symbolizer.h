#ifndef TRI_REDUCE_PIPELINE_SYMBOLIZER_H
#define TRI_REDUCE_PIPELINE_SYMBOLIZER_H

#include "pipeline/Outcome.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace trireduce {

/// Returns the qualified name of each frame's function, without its parameters.
/// A function that its library does not name is `library+0xADDRESS`.
///
/// It reads symbol tables but no debug information, and remembers its answers,
/// so it is cheap enough for every trial.
std::vector<std::string> symbolize(llvm::ArrayRef<Frame> frames);

/// Returns the same name for a function's symbol.
std::string functionName(llvm::StringRef symbol);

std::string withoutAnonymousNamespaces(llvm::StringRef name);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_SYMBOLIZER_H
