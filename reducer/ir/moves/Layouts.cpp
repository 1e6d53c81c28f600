/// Moves on Triton's layouts, and on the number of warps and CTAs.

#include "pipeline/Syntax.h"
#include "reducer/ir/moves/Moves.h"
#include "reducer/ir/moves/Retype.h"

#include <numeric>

namespace trireduce::moves {
namespace {

constexpr StringRef warpsAttribute = "ttg.num-warps",
                    ctasAttribute = "ttg.num-ctas";

/// A layout, with the kind (`TypeParts::head`) and rank of the types that it
/// fits.
struct Layout {
  std::string text;
  std::string head;
  size_t rank;
  bool operator==(const Layout &) const = default;
};

/// Returns the distinct layouts of all values, and the parents of those
/// layouts.
std::vector<Layout> layoutsOf(const Module &module) {
  std::vector<Layout> layouts;
  for (OpId op : module.walk())
    for (ValueId value : module.valuesOf(op)) {
      TypeParts parts(module.typeOf(value).str());
      Layout layout{parts.layout, parts.head, parts.extents.size()};
      while (layout.text.starts_with("#tt") &&
             !llvm::is_contained(layouts, layout)) {
        layouts.push_back(layout);
        layout.rank += layout.text.starts_with("#ttg.slice<") ? 1 : 0;
        layout.text = layoutParameter(layout.text, "parent").str();
      }
    }
  return layouts;
}

Edit replaceLayout(const std::string &from, const std::string &to) {
  return [from, to](Draft &draft) {
    rewriteTexts(draft,
                 [&](StringRef text) { return replaceAll(text, from, to); });
  };
}

int64_t moduleCount(const Module &module, StringRef attribute) {
  return leadingNumber(module[module.root].get(attribute)).value_or(0);
}

/// Returns a blocked layout with one element per thread, and with all threads
/// and warps along the last axis.
std::string plainLayout(const Module &module, size_t rank) {
  auto lastIs = [&](int64_t count) {
    std::vector<int64_t> counts(rank, 1);
    counts.back() = count;
    return withNumbers("[]", counts);
  };
  std::vector<int64_t> order(rank);
  std::iota(order.rbegin(), order.rend(), 0);
  return "#ttg.blocked<{sizePerThread = " + lastIs(1) + ", threadsPerWarp = " +
         lastIs(moduleCount(module, "ttg.threads-per-warp")) +
         ", warpsPerCTA = " + lastIs(moduleCount(module, warpsAttribute)) +
         ", order = " + withNumbers("[]", order) + "}>";
}

/// Returns `layout` adapted to half as many warps. In a linear layout, the last
/// warp basis becomes a register basis.
std::string halveWarps(StringRef layout) {
  std::vector<int64_t> warps =
      numbersOf(layoutParameter(layout, "warpsPerCTA"));
  if (!warps.empty()) {
    int64_t &most = *llvm::max_element(warps);
    most = std::max<int64_t>(most / 2, 1);
    return withLayoutParameter(layout, "warpsPerCTA", withNumbers("[]", warps));
  }
  std::vector<std::string> bases = syntax::elementsOf(
                               layoutParameter(layout, "warp")),
                           registers = syntax::elementsOf(
                               layoutParameter(layout, "register"));
  if (bases.empty())
    return layout.str();
  if (llvm::any_of(numbersOf(bases.back()), std::identity()))
    registers.push_back(bases.back());
  bases.pop_back();
  return withLayoutParameter(
      withLayoutParameter(layout, "warp", syntax::withElements("[]", bases)),
      "register", syntax::withElements("[]", registers));
}

std::string oneCta(StringRef layout) {
  std::string text = withLayoutParameter(layout, "block", "[]");
  for (StringRef name : {"CGALayout", "CTAsPerCGA", "CTASplitNum", "CTAOrder"})
    text = withLayoutParameter(text, name, "");
  return text;
}

/// Applies `change` to each layout in the module that has no parent.
void changeLayouts(Draft &draft, std::string (*change)(StringRef)) {
  rewriteTexts(draft, [&](StringRef text) {
    std::string result;
    const char *copied = text.begin();
    for (StringRef layout : layoutsIn(text))
      if (layout.begin() >= copied &&
          layoutParameter(layout, "parent").empty()) {
        result.append(copied, layout.begin()).append(change(layout));
        copied = layout.end();
      }
    return result.append(copied, text.end());
  });
}

void setCount(Draft &draft, StringRef attribute, int64_t count) {
  Op &root = draft.module[draft.module.root];
  if (root.has(attribute))
    root.set(attribute, std::to_string(count) + " : i32");
}

} // namespace

Edits mergeLayouts(const MoveInput &input) {
  std::vector<Layout> layouts = layoutsOf(input.module);
  Edits edits;
  for (const Layout &from : llvm::reverse(layouts))
    for (const Layout &to : layouts)
      if (from.head == to.head && from.rank == to.rank &&
          !StringRef(to.text).contains(from.text))
        edits.alone.push_back(replaceLayout(from.text, to.text));
  return edits;
}

Edits simplifyLayouts(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (const Layout &layout : layoutsOf(module)) {
    if (layout.head != "tensor<" || layout.rank == 0)
      continue;
    if (moduleCount(module, ctasAttribute) == 1)
      edits.alone.push_back(
          replaceLayout(layout.text, plainLayout(module, layout.rank)));
    if (layout.text.starts_with("#ttg.blocked<"))
      edits.alone.push_back(replaceLayout(
          layout.text,
          withLayoutParameter(
              layout.text, "sizePerThread",
              withNumbers("[]", std::vector<int64_t>(layout.rank, 1)))));
  }
  return edits;
}

Edits fewerWarps(const MoveInput &input) {
  Edits edits;
  int64_t warps = moduleCount(input.module, warpsAttribute);
  for (int64_t target = 1; target < warps; target *= 2)
    edits.alone.emplace_back([warps, target](Draft &draft) {
      for (int64_t count = warps; count > target; count /= 2)
        changeLayouts(draft, halveWarps);
      setCount(draft, warpsAttribute, target);
      setCount(draft, "ttg.total-num-warps", target);
    });
  if (moduleCount(input.module, ctasAttribute) > 1)
    edits.alone.emplace_back([](Draft &draft) {
      changeLayouts(draft, oneCta);
      setCount(draft, ctasAttribute, 1);
    });
  return edits;
}

} // namespace trireduce::moves
