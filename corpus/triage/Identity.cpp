#include "corpus/triage/Identity.h"

#include "pipeline/ir/Structure.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// Other ops differ between reductions of one bug: any user keeps a value
/// alive.
std::string controlFlowOf(const Reduction &reduction) {
  std::set<StringRef> names;
  for (ir::OpId id : reduction.module.walk())
    if (const ir::Op &op = reduction.module[id]; !op.successors.empty())
      names.insert("branch");
    else if (!op.regions.empty() && !ir::isIsolated(op))
      names.insert(op.name());
  return llvm::join(names, ",");
}

} // namespace

bool isGeneric(const Failure &failure) {
  static const Regex library =
      R"(include/(?:llvm|mlir|c\+\+)/|llvm-project/|^$)";
  switch (failure.kind) {
  case Kind::Assertion:
    return library.matches(failure.file);
  case Kind::PassFailure:
  case Kind::Verifier:
    return failure.message.empty() ||
           StringRef(failure.message).contains("does not dominate");
  case Kind::Unreachable:
  case Kind::FatalError:
  case Kind::Codegen:
  // What these reduce to depends on the limit, and so cannot name a bucket.
  case Kind::Hang:
  case Kind::OutOfMemory:
    return false;
  default:
    return true;
  }
}

std::string bucketOf(const Problem &logged) {
  std::string distinction = logged.distinction();
  return logged.bucket() +
         (distinction.empty() ? "" : "-" + shortHash(distinction, 8));
}

std::string bucketOf(const Failure &failure, const Reduction &reduction) {
  Failure told = failure;
  // A crash in the verifier names the op that was hurt, not the one at fault.
  if (llvm::any_of(told.frames, [](StringRef frame) {
        return frame.contains("verifyInvariants");
      }))
    told.frames.clear();
  std::string frame = distinguishingFrame(told);
  return Problem::of(told).bucket() + "-" +
         shortHash(
             llvm::join(reduction.result.reproducer.pipeline.passNames(), ",") +
                 "|" + (frame.empty() ? controlFlowOf(reduction) : frame),
             4);
}

std::string reducedFormHash(const Reduction &reduction) {
  std::string text =
      llvm::join(reduction.result.reproducer.pipeline.passNames(), ",");
  for (ir::OpId op : reduction.module.walk())
    text += "|" + reduction.module[op].name().str();
  return reduction.module.root ? shortHash(text, 16) : "";
}

} // namespace trireduce
