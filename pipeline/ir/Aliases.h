#ifndef TRI_REDUCE_PIPELINE_IR_ALIASES_H
#define TRI_REDUCE_PIPELINE_IR_ALIASES_H

#include "pipeline/ir/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

#include <optional>

namespace trireduce::ir {

/// The alias definitions (`#name = ...` and `!name = ...`) in a text. The text
/// must outlive this object.
class Aliases {
public:
  explicit Aliases(StringRef text);

  /// Returns `text` with its aliases expanded. Equal inputs share the storage
  /// of their result.
  Text expand(StringRef text);

  /// Returns the aliases that are too long for `expand` to inline, in source
  /// order. Debug info attributes share their parts, and would grow
  /// exponentially if they were expanded.
  std::vector<Attribute> unexpanded();

private:
  struct Definition {
    StringRef body;
    std::optional<Text> expanded;
  };

  const Text &bodyOf(Definition &definition);

  llvm::MapVector<StringRef, Definition> definitions;
  llvm::DenseMap<StringRef, Text> seen;
};

} // namespace trireduce::ir

#endif // TRI_REDUCE_PIPELINE_IR_ALIASES_H
