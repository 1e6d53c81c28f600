#ifndef TRI_REDUCE_REDUCER_IR_ODDITIES_H
#define TRI_REDUCE_REDUCER_IR_ODDITIES_H

#include "pipeline/Pipeline.h"
#include "pipeline/ir/Module.h"

#include "llvm/ADT/StringSet.h"

namespace trireduce {

/// What is unusual or delicate about a module of Triton's, each as a phrase
/// such as "a tensor of rank 0".
///
/// Triton's verifiers accept much that no front end writes and no pass expects.
/// A candidate that gains such a trait may fail in the same words for a reason
/// of its own, and so outlive the fix. Where only some types are legal, each
/// type that is used counts as a trait, so those types stay as they are.
class Oddities {
public:
  /// `passes` are those that the module will go through.
  Oddities(const ir::Module &module, ArrayRef<Pass> passes);

  /// Returns an oddity of `module` that these lack, or else "".
  std::string firstNewIn(const ir::Module &module) const;

  /// Returns whether a function can gain an argument of `type`.
  bool allowsArgument(StringRef type) const;

  /// Returns these, and those of a module that the compiler itself has made.
  Oddities withThoseOf(const ir::Module &module) const;

private:
  void add(const ir::Module &module);

  bool tensorArgumentsAreOdd;
  llvm::StringSet<> known;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_ODDITIES_H
