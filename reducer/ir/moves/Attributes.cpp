/// Moves on attributes, locations and resources.

#include "pipeline/Syntax.h"
#include "reducer/ir/moves/Moves.h"

namespace trireduce::moves {
namespace {

/// Removes one attribute from entry `index` of `arg_attrs` or `res_attrs`.
void eraseFromEntry(Op &op, StringRef list, size_t index,
                    const std::string &attribute) {
  std::vector<std::string> entries = syntax::elementsOf(op.get(list));
  std::vector<std::string> kept = syntax::elementsOf(entries[index]);
  std::erase(kept, attribute);
  entries[index] = syntax::withElements("{}", kept);
  if (llvm::all_of(entries, [](StringRef entry) { return entry == "{}"; }))
    op.remove(list);
  else
    op.set(list, syntax::withElements("[]", entries));
}

Edits listAttributes(const Module &module, bool properties) {
  Edits edits;
  for (OpId op : module.walk())
    for (const Attribute &attribute : module[op].attributes) {
      StringRef name = attribute.name.str();
      if (attribute.isProperty == properties && !isStructuralAttribute(name) &&
          (name != "sym_name" || module[op].name() == "builtin.module"))
        edits.batched.emplace_back([op, name = attribute.name](Draft &draft) {
          draft.module[op].remove(name.str());
        });
    }
  return edits;
}

Edit setAttribute(OpId op, const Text &name, const Text &value) {
  return [=](Draft &draft) { draft.module[op].set(name.str(), value); };
}

/// Returns true for a string attribute that describes the user's program, such
/// as a message, rather than the op.
bool isFreeText(const Attribute &attribute) {
  StringRef name = attribute.name.str(), value = attribute.value.str();
  return value.size() > 2 && value.starts_with("\"") && value.ends_with("\"") &&
         !name.starts_with("sym_") && name != "ttg.target";
}

} // namespace

Edits dropAttributes(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits = listAttributes(module, /*properties=*/false);
  for (OpId op : module.walk())
    for (StringRef list : {"arg_attrs", "res_attrs"})
      for (auto [index, entry] :
           llvm::enumerate(syntax::elementsOf(module[op].get(list))))
        for (const std::string &attribute : syntax::elementsOf(entry))
          edits.batched.emplace_back(
              [op, list, index, attribute](Draft &draft) {
                eraseFromEntry(draft.module[op], list, index, attribute);
              });
  return edits;
}

Edits dropProperties(const MoveInput &input) {
  return listAttributes(input.module, /*properties=*/true);
}

Edits dropLocations(const MoveInput &input) {
  Edits edits;
  if (input.module.showsLocations)
    edits.alone.emplace_back(
        [](Draft &draft) { draft.module.showsLocations = false; });
  return edits;
}

Edits dropResources(const MoveInput &input) {
  Edits edits;
  for (size_t index = input.module.resources.size(); index-- > 0;)
    edits.batched.emplace_back([index](Draft &draft) {
      std::vector<Resource> &resources = draft.module.resources;
      resources.erase(resources.begin() + static_cast<ptrdiff_t>(index));
    });
  return edits;
}

Edits simplifyConstants(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : module.walk())
    for (const Attribute &attribute : module[op].attributes) {
      StringRef name = attribute.name.str(), value = attribute.value.str();
      if (isFreeText(attribute))
        edits.batched.push_back(setAttribute(op, attribute.name, "\"\""));
      if (name != "value" && name != "initial_value")
        continue;
      StringRef type =
          value == "true"
              ? "i1"
              : value.substr(syntax::findOutside(value, ":")).ltrim(": ");
      std::optional<std::string> zero = constantOf(type),
                                 one = constantOf(type, /*one=*/true);
      if (zero && one && value != *zero) {
        edits.batched.push_back(setAttribute(op, attribute.name, *zero));
        edits.alone.push_back(setAttribute(op, attribute.name, *one));
      }
    }
  return edits;
}

} // namespace trireduce::moves
