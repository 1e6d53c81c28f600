#include "reducer/ir/Domain.h"

#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"

namespace trireduce {

Edits IrDomain::findEdits(const Move &move, const Candidate &from) const {
  if (!from.isEditable() && move.trait != Move::Trait::EditsOnlyPipeline)
    return {};
  return move.find({from.module, from.pipeline.passes(), failure, compile,
                    knowsOptionDefaults});
}

Candidate IrDomain::apply(const Candidate &from, ArrayRef<Edit> edits) const {
  Draft draft(from.module, from.pipeline.passes());
  draft.keepsRunnable = keepsRunnable;
  for (const Edit &edit : edits)
    edit(draft);
  draft.finish();
  std::erase_if(draft.passes,
                [](const Pass &pass) { return pass.name.empty(); });
  return from.with(std::move(draft.module),
                   from.pipeline.withPasses(draft.passes));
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
