#include "reducer/ir/Domain.h"

#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"

namespace trireduce {

Edits IrDomain::findEdits(const Move &move, const Candidate &from) const {
  if (!from.isEditable() && move.trait != Move::Trait::EditsOnlyPipeline)
    return {};
  return move.find(
      {from.module, from.pipeline.passes(), failure, compile, mayOmitOptions});
}

Candidate IrDomain::apply(const Candidate &from, ArrayRef<Edit> edits) const {
  Draft draft(from.module, from.pipeline.passes());
  draft.keepsRunnable = keepsRunnable;
  if (from.oddities)
    draft.mayBecomeArgument = [&](StringRef type) {
      return from.oddities->allowsArgument(type);
    };
  for (const Edit &edit : edits)
    edit(draft);
  draft.finish();
  std::erase_if(draft.passes,
                [](const Pass &pass) { return pass.name.empty(); });
  if (keepsPrerequisites && draft.compiled != Draft::Compiled::Advanced)
    draft.passes = withPrerequisites(draft.passes, from.pipeline.passes());
  Candidate edited = from.with(std::move(draft.module),
                               from.pipeline.withPasses(draft.passes));
  if (from.oddities && draft.compiled != Draft::Compiled::No) {
    // What was usual at an earlier stage may well be odd at this one.
    edited.oddities = std::make_shared<const Oddities>(
        draft.compiled == Draft::Compiled::Advanced
            ? Oddities(edited.module, draft.passes)
            : from.oddities->withThoseOf(edited.module));
  }
  return edited;
}

std::string IrDomain::whyUnfit(const Candidate &candidate) const {
  if (std::string why = veto ? veto(candidate) : ""; !why.empty())
    return why;
  std::string oddity = candidate.oddities
                           ? candidate.oddities->firstNewIn(candidate.module)
                           : "";
  return oddity.empty() ? "" : "unlike the input, it has " + oddity;
}

std::vector<Pass> withPrerequisites(ArrayRef<Pass> kept, ArrayRef<Pass> all) {
  // The passes that were kept are matched from the end, where the failing one
  // is.
  std::vector<Pass> passes;
  ArrayRef<Pass> unmatched = kept;
  for (const Pass &pass : llvm::reverse(all)) {
    if (!unmatched.empty() && unmatched.back().name == pass.name) {
      passes.push_back(unmatched.back());
      unmatched = unmatched.drop_back();
    } else if (llvm::any_of(passes, [&](const Pass &later) {
                 return ir::reliesOn(later.name, pass.name);
               })) {
      passes.push_back(pass);
    }
  }
  std::ranges::reverse(passes);
  return unmatched.empty() ? passes : kept.vec();
}

void IrDomain::normalize(Candidate &candidate) {
  ir::Module &module = candidate.module;
  if (!candidate.isEditable())
    return;
  auto read = ir::parse(ir::print(module, {.locations = module.hasLocations}));
  if (!read) {
    // The compiler has accepted this module, and it can be edited as it is.
    llvm::consumeError(read.takeError());
    return;
  }
  read->showsLocations = module.showsLocations;
  module = std::move(*read);
}

} // namespace trireduce
