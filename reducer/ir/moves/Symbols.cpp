/// Moves on whole functions, globals and nested modules.

#include "pipeline/Syntax.h"
#include "reducer/ir/Size.h"
#include "reducer/ir/moves/Moves.h"

#include "llvm/ADT/StringSet.h"

namespace trireduce::moves {
namespace {

std::vector<OpId> symbolsIn(const Module &module) {
  std::vector<OpId> symbols = module.walk();
  std::erase_if(symbols, [&](OpId op) { return !module[op].has("sym_name"); });
  return symbols;
}

/// Makes each reference to `symbol` name `to` instead. If `to` is empty, that
/// level is dropped from nested references.
void redirect(Draft &draft, OpId symbol, const std::string &to) {
  std::string from = symbolOf(draft.module[symbol]);
  for (OpId user : draft.symbols().usersOf(draft.module, symbol))
    for (Attribute &attribute : draft.module[user].attributes) {
      std::string text = syntax::rewriteNames(
          attribute.value.str(), "@",
          [&](StringRef name) -> std::optional<std::string> {
            if (syntax::unquote(name.drop_front()) != from)
              return std::nullopt;
            return "@" + to;
          });
      attribute.value = replaceAll(text, "@::", "");
    }
}

} // namespace

Edits dropSymbols(const MoveInput &input) {
  Edits edits;
  for (OpId symbol : symbolsIn(input.module)) {
    if (symbol == input.module.root)
      continue;
    edits.batched.push_back(whileAlive(symbol, [symbol](Draft &draft) {
      Module &module = draft.module;
      for (OpId inner : module.walk(symbol))
        if (module[inner].has("sym_name"))
          for (OpId user : draft.symbols().usersOf(module, inner))
            if (!module[user].has("sym_name") && user != module.root &&
                !isTerminator(module, user))
              module.erase(user);
      module.erase(symbol);
    }));
  }
  return edits;
}

Edits unwrapModules(const MoveInput &input) {
  const Module &module = input.module;
  Edits edits;
  for (OpId op : module.walk())
    if (op != module.root && module.entryOf(op) && isIsolated(module[op]) &&
        !isFunction(module[op]) && module.parentOf(op) == scopeOf(module, op) &&
        !isFunction(module[module.parentOf(op)]))
      edits.alone.emplace_back([op](Draft &draft) {
        if (draft.module[op].has("sym_name"))
          redirect(draft, op, "");
        draft.inlineBlock(draft.module.entryOf(op), op);
        draft.module.erase(op);
      });
  return edits;
}

Edits renameSymbols(const MoveInput &input) {
  const Module &module = input.module;
  std::vector<OpId> symbols = symbolsIn(module);
  llvm::StringSet<> taken;
  // References are not resolved by scope, so all symbols with the same name are
  // renamed together.
  llvm::StringMap<std::vector<OpId>> sharing;
  for (OpId symbol : symbols) {
    taken.insert(symbolOf(module[symbol]));
    sharing[symbolOf(module[symbol])].push_back(symbol);
  }
  Edits edits;
  std::array<size_t, 2> next = {};
  for (OpId symbol : symbols) {
    const std::vector<OpId> &group = sharing[symbolOf(module[symbol])];
    if (symbol != group[0] || hasNeutralName(module[symbol], symbols.size()))
      continue;
    std::string name;
    do
      name = neutralName(module[symbol], next[isFunction(module[symbol])]++);
    while (taken.contains(name));
    edits.batched.emplace_back([group, name](Draft &draft) {
      redirect(draft, group[0], name);
      for (OpId op : group)
        draft.module[op].set("sym_name", syntax::quote(name));
    });
  }
  return edits;
}

} // namespace trireduce::moves
