#include "reducer/ir/Spelling.h"

#include "pipeline/Syntax.h"
#include "pipeline/ir/Types.h"
#include "support/Regex.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

/// Returns the parameters of `written` that `printed` lacks. A printer leaves
/// out those of the CTAs, and a few others, when they have their defaults.
std::vector<std::string> findSkipped(StringRef written, StringRef printed) {
  static const Regex parameter = R"([{,]\s*(\w+)\s*=\s*([^,}]*))";
  std::vector<std::string> names;
  for (Regex::Match match; (match = parameter.find(written));
       written = written.substr(match[0].end() - written.begin()))
    if (!printed.contains((match[1] + " = ").str()) &&
        !match[1].starts_with("CTA") && !match[1].starts_with("CGA") &&
        !match[1].starts_with("hasLeading") && match[2].trim() != "false")
      names.push_back(match[1].str());
  return names;
}

} // namespace

Expected<Spelling> Spelling::learn(StringRef input, Translator &translator) {
  Spelling spelling;
  if (isBytecode(input))
    return spelling;
  // A layout that names another is printed through aliases, and has no
  // parameters of the hardware itself.
  llvm::SetVector<StringRef> layouts;
  for (StringRef line : linesOf(input))
    for (StringRef layout : ir::layoutsIn(line.split("//").first))
      if (layout.ends_with("}>") && layout.count('#') == 1)
        layouts.insert(layout);
  if (layouts.empty())
    return spelling;
  auto module = translator.read(
      llvm::formatv("module attributes {{tri.layouts = [{0}]} {{}",
                    llvm::make_range(layouts.begin(), layouts.end()))
          .str());
  if (Error error = module.takeError()) {
    // Some text only looked like a layout, so all stay as they are printed.
    if (Error other = unlessRejected(std::move(error)))
      return other;
    return spelling;
  }
  for (auto [layout, printed] : llvm::zip(
           layouts,
           syntax::elementsOf((*module)[module->root].get("tri.layouts"))))
    for (const std::string &name : findSkipped(layout, printed)) {
      spelling.written.emplace(printed, layout);
      spelling.skippedParameters.insert(name);
    }
  return spelling;
}

std::string Spelling::restore(std::string ir) const {
  for (const auto &[printed, layout] : written)
    ir = replaceAll(ir, printed, layout);
  return ir;
}

} // namespace trireduce
