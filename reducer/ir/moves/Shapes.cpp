/// The move that shrinks dimensions.

#include "pipeline/Syntax.h"
#include "reducer/ir/moves/Moves.h"
#include "reducer/ir/moves/Retype.h"
#include "reducer/ir/moves/Ties.h"

namespace trireduce::moves {
namespace {

/// Adapts a linear layout to a smaller `extent` on `axis`. The layout's bases
/// list the offsets that registers, lanes and warps reach. An offset outside
/// the extent becomes 0, and a register basis with such an offset is dropped,
/// since it would only repeat elements.
std::string clampLinearLayout(std::string layout, unsigned axis,
                              int64_t extent) {
  for (StringRef level : {"register", "lane", "warp", "block"}) {
    std::vector<std::string> kept;
    for (const std::string &basis :
         syntax::elementsOf(layoutParameter(layout, level))) {
      std::vector<int64_t> offsets = numbersOf(basis);
      bool beyond = axis < offsets.size() && offsets[axis] >= extent;
      if (beyond)
        offsets[axis] = 0;
      if (!beyond || level != "register")
        kept.push_back(withNumbers(basis, offsets));
    }
    layout =
        withLayoutParameter(layout, level, syntax::withElements("[]", kept));
  }
  return layout;
}

/// Returns an edit that shrinks each of `dimensions` to `target`, or to half
/// its extent if `target` is 0.
Edit shrink(std::vector<Dimension> dimensions, int64_t target) {
  return [dimensions = std::move(dimensions), target](Draft &draft) {
    Retyping retyping(draft);
    for (const Dimension &dimension : dimensions) {
      int64_t extent = std::clamp(target > 0 ? target : dimension.extent / 2,
                                  dimension.floor, dimension.extent);
      for (auto [value, axis] : dimension.places) {
        TypeParts &parts = retyping[value];
        parts.extents[axis] = extent;
        if (parts.layout.starts_with("#ttg.linear<"))
          parts.layout = clampLinearLayout(parts.layout, axis, extent);
      }
    }
    retyping.apply();
  };
}

} // namespace

Edits shrinkDimensions(const MoveInput &input) {
  std::vector<Dimension> all = dimensionsOf(input.module, Ties(input.module));
  std::erase_if(all, [](const Dimension &dimension) {
    return dimension.extent <= dimension.floor;
  });
  // Some ops, such as a reshape, relate dimensions in ways that `Ties` does not
  // model. So try all dimensions together first, then all with the same extent,
  // and then each one alone.
  std::vector<std::vector<Dimension>> groups;
  std::map<int64_t, std::vector<Dimension>, std::greater<>> byExtent;
  for (const Dimension &dimension : all)
    byExtent[dimension.extent].push_back(dimension);
  if (byExtent.size() > 1)
    groups.push_back(all);
  for (const auto &[extent, group] : byExtent)
    if (group.size() > 1)
      groups.push_back(group);
  for (const Dimension &dimension : all)
    groups.push_back({dimension});

  Edits edits;
  for (const std::vector<Dimension> &group : groups)
    for (int64_t target : {1, 2, 0})
      edits.alone.push_back(shrink(group, target));
  return edits;
}

} // namespace trireduce::moves
