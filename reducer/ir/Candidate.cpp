#include "reducer/ir/Candidate.h"

#include "pipeline/ir/Printer.h"

namespace trireduce {

Candidate Candidate::of(ir::Module module, Pipeline pipeline) {
  Size size = sizeOf(module, pipeline);
  std::string text = ir::print(
      module, {.locations = module.showsLocations, .aliasTypes = true});
  return {{std::move(text), std::move(pipeline)}, std::move(module), size};
}

Candidate Candidate::opaque(Reproducer reproducer) {
  Size size = sizeOf({}, reproducer.pipeline);
  return {std::move(reproducer), {}, size};
}

} // namespace trireduce
