/// The move on a kernel's launch. Dropping one of its tags is another move's.

#include "pipeline/Syntax.h"
#include "pipeline/ir/Structure.h"
#include "reducer/ir/LaunchTags.h"
#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {

Edits shrinkLaunch(const MoveInput &input) {
  const Module &module = input.module;
  OpId kernel = ir::kernelOf(module);
  Edits edits;
  if (!kernel || !tags::areIn(module))
    return edits;
  StringRef grid = module[module.root].get(tags::grid);
  for (auto [axis, extent] : llvm::enumerate(numbersOf(grid)))
    for (int64_t smaller : {int64_t{1}, (extent + 1) / 2}) {
      std::vector<int64_t> extents = numbersOf(grid);
      extents[axis] = smaller;
      edits.alone.emplace_back(
          [text = withNumbers(grid, extents)](Draft &draft) {
            draft.module[draft.module.root].set(tags::grid, text);
          });
    }

  std::vector<std::string> entries =
      syntax::elementsOf(module[kernel].get("arg_attrs"));
  std::string start = tags::value.str() + " = ";
  for (auto [index, entry] : llvm::enumerate(entries))
    if (std::optional<int64_t> number =
            leadingNumber(StringRef(entry).split(start).second))
      for (int64_t smaller : {int64_t{0}, int64_t{1}, *number / 2}) {
        std::vector<std::string> changed = entries;
        changed[index] = replaceAll(entry, start + std::to_string(*number),
                                    start + std::to_string(smaller));
        edits.alone.emplace_back(
            [kernel, text = syntax::withElements("[]", changed)](Draft &draft) {
              draft.module[kernel].set("arg_attrs", text);
            });
      }
  return edits;
}

} // namespace trireduce::moves
