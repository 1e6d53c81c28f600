#include "pipeline/input/logs/Damage.h"

#include "pipeline/Syntax.h"
#include "pipeline/input/logs/Bounds.h"
#include "support/Regex.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce::logs {
namespace {

/// Returns the names that `ir` uses and never defines. Custom syntax can define
/// a value anywhere, so only the names that printers give to results are
/// followed.
std::vector<StringRef> undefinedIn(StringRef ir) {
  static const Regex defines =
      R"(^(?:(?::\d+)?(?:, *%[\w.$-]+(?::\d+)?)* *=|: ))";
  static const Regex isFollowed =
      R"(^(?:%(?:\d+|cst(?:_\d+)?|c-?\d+(?:_i\d+)?(?:_\d+)?)|#[a-zA-Z_]\w*|\^bb\d+)$)";
  llvm::SetVector<StringRef> used;
  llvm::DenseSet<StringRef> defined;
  for (StringRef line : linesOf(ir.split("{-#").first))
    for (size_t at = 0;
         at < line.size() && !line.substr(at).starts_with("//");) {
      if (line[at] == '"') {
        at = syntax::skipGroup(line, at);
      } else if (StringRef("%#^").contains(line[at])) {
        StringRef name =
            line.substr(at, 1 + line.substr(at + 1)
                                    .take_while([](char c) {
                                      return syntax::isNameChar(c) || c == '-';
                                    })
                                    .size());
        bool isLabel = name[0] == '^' && line.take_front(at).ltrim().empty();
        at += name.size();
        if (isLabel ||
            (name[0] != '^' && defines.matches(line.substr(at, 400))) ||
            (name[0] == '%' && line.take_front(100).contains(".func ") &&
             line.substr(at).starts_with(" : ")))
          defined.insert(name);
        else if (!line.substr(at).starts_with("<"))
          used.insert(name);
      } else {
        ++at;
      }
    }
  used.remove_if([&](StringRef name) {
    return defined.contains(name) || !isFollowed.matches(name);
  });
  return {used.begin(), used.end()};
}

bool isLocation(StringRef name) { return name.starts_with("#loc"); }

} // namespace

Error tooDeep(size_t line) {
  return badInput("the IR at line " + Twine(line) + " is nested more than " +
                  Twine(maxNesting) +
                  " deep, which is the limit. Check that it was copied whole.");
}

Error fileTooLarge() {
  return badInput("it is larger than " + Twine(maxFileBytes >> 20) +
                  " MB, which is the limit for a file of IR. Elide its large "
                  "constants first, as with `mlir-opt "
                  "--mlir-elide-elementsattrs-if-larger=64`.");
}

std::vector<std::string> findDamage(StringRef ir) {
  static const Regex eatenTypes =
      R"((?m)(?:: tensor|!tt\.ptr|: memref)(?:[ ,)]|$))";
  std::vector<std::string> losses;
  std::vector<StringRef> names = undefinedIn(ir);
  std::erase_if(names, isLocation);
  constexpr size_t shown = 5;
  if (!names.empty())
    losses.push_back(
        "nothing defines " +
        printable(llvm::join(ArrayRef(names).take_front(shown), ", "), 200) +
        (names.size() > shown
             ? " and " + std::to_string(names.size() - shown) + " more"
             : ""));
  if (eatenTypes.matches(ir))
    losses.emplace_back("types have lost their <...>, as Markdown does to text "
                        "outside a code fence");
  return losses;
}

void dropLostLocations(ExtractedReproducer &found) {
  StringRef ir = found.reproducer.ir;
  if (!ir.contains("#loc") || llvm::none_of(undefinedIn(ir), isLocation))
    return;
  std::vector<uint32_t> kept;
  for (auto [line, number] : llvm::zip(linesOf(ir), found.logLines))
    if (!withoutLocations(line.str() + "\n").empty())
      kept.push_back(number);
  found.logLines = std::move(kept);
  found.reproducer.ir = withoutLocations(ir);
  found.notes.emplace_back(
      "the #loc lines after the module are missing, so locations were dropped");
}

} // namespace trireduce::logs
