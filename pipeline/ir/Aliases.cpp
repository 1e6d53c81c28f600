#include "pipeline/ir/Aliases.h"

#include "pipeline/Syntax.h"

namespace trireduce::ir {
namespace {

constexpr size_t maxExpandedBytes = 4096;

/// Strips `loc(...)` from `body`. A location alias is defined as `loc(X)`, but
/// stands for just X when it is used inside another `loc(...)`.
StringRef withoutLoc(StringRef body) {
  return body.starts_with("loc(") ? body.drop_front(4).drop_back() : body;
}

} // namespace

Aliases::Aliases(StringRef text) {
  for (StringRef line : linesOf(text)) {
    if (!line.starts_with("#") && !line.starts_with("!"))
      continue;
    auto [name, body] = line.split(" = ");
    if (!body.empty())
      definitions.insert({name, {body.trim()}});
  }
}

const Text &Aliases::bodyOf(Definition &definition) {
  if (!definition.expanded) {
    // Setting a provisional value stops the recursion if an alias refers to
    // itself.
    definition.expanded = Text(definition.body);
    definition.expanded = expand(definition.body);
  }
  return *definition.expanded;
}

Text Aliases::expand(StringRef text) {
  if (auto found = seen.find(text); found != seen.end())
    return found->second;
  bool inLocation = text.starts_with("loc(");
  Text expanded = syntax::rewriteNames(
      text, "#!", [&](StringRef name) -> std::optional<std::string> {
        auto *found = definitions.find(name);
        if (found == definitions.end())
          return std::nullopt;
        StringRef body = bodyOf(found->second).str();
        if (body.size() > maxExpandedBytes)
          return std::nullopt;
        return (inLocation ? withoutLoc(body) : body).str();
      });
  return seen[text] = expanded;
}

std::vector<Attribute> Aliases::unexpanded() {
  std::vector<Attribute> list;
  for (auto &[name, definition] : definitions)
    if (const Text &body = bodyOf(definition);
        body.str().size() > maxExpandedBytes)
      list.push_back({name, body});
  return list;
}

} // namespace trireduce::ir
