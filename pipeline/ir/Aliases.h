#ifndef TRI_REDUCE_PIPELINE_IR_ALIASES_H
#define TRI_REDUCE_PIPELINE_IR_ALIASES_H

#include "pipeline/ir/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

#include <optional>

namespace trireduce::ir {

/// The `#name = ...` and `!name = ...` lines of a text, which must outlive it.
class Aliases {
public:
  explicit Aliases(StringRef text);

  /// `text` with its aliases expanded. Equal texts share their storage.
  Text expand(StringRef text);

  /// The aliases that `expand` left in place, in the order of the text. Debug
  /// information shares its parts, and would grow exponentially.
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
