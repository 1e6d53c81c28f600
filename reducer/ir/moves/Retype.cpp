#include "reducer/ir/moves/Retype.h"

#include "pipeline/Syntax.h"

#include "llvm/ADT/STLExtras.h"

#include <unordered_map>

namespace trireduce::moves {
namespace {

using namespace ir;
using OldTypes = std::map<ValueId, Text>;

void eraseNoOpCasts(Draft &draft) {
  Module &module = draft.module;
  for (OpId op : module.walk()) {
    const Op &data = module[op];
    if (infoOf(data).isCast && data.operands.size() == 1 &&
        data.results.size() == 1 &&
        module.typeOf(data.operands[0]) == module.typeOf(data.results[0]))
      draft.replaceOp(op, data.operands[0]);
  }
}

/// Returns the constant `value` converted to `type`. A scalar or splat keeps
/// its number if that literal suits the new element type. Anything else becomes
/// zero.
std::optional<std::string> convertConstant(StringRef value, StringRef oldType,
                                           StringRef type) {
  std::optional<std::string> zero = constantOf(type);
  StringRef literal = value.substr(0, syntax::findOutside(value, ":")).trim();
  if (literal.consume_front("dense<"))
    literal = literal.drop_back();
  TypeParts from(oldType), to(type);
  bool fits = from.element == to.element ||
              (!literal.starts_with("0x") && from.element != "i1" &&
               to.element != "i1" &&
               isFloatType(from.element) == isFloatType(to.element));
  if (!zero || !fits || literal.find_first_of("[\"<") != StringRef::npos)
    return zero;
  if (to.isShaped())
    return ("dense<" + literal + "> : " + type).str();
  return type == "i1" ? literal.str() : (literal + " : " + type).str();
}

void repairGlobal(Op &global, StringRef oldType, StringRef type) {
  if (global.get("type") != oldType)
    return;
  global.set("type", type);
  TypeParts contents(type);
  contents.head = "tensor<";
  contents.layout.clear();
  contents.tail = ">";
  std::optional<std::string> zero = constantOf(contents.str());
  if (zero && !global.get("initial_value").empty())
    global.set("initial_value", *zero);
}

void repairResult(Draft &draft, OpId id, StringRef oldType) {
  Op &op = draft.module[id];
  StringRef type = draft.module.typeOf(op.results[0]).str();
  TypeParts parts(type);
  if (isConstant(op)) {
    if (auto value = convertConstant(op.get("value"), oldType, type))
      op.set("value", *value);
  } else if (op.name() == "tt.make_range" && parts.extents.size() == 1) {
    int64_t start = leadingNumber(op.get("start")).value_or(0);
    op.set("end", std::to_string(start + parts.extents[0]) + " : i32");
  } else if (op.name() == "tt.make_range") {
    draft.module.erase(id);
  } else if (op.operands.empty()) {
    for (OpId global : draft.symbols().namedBy(op))
      repairGlobal(draft.module[global], oldType, type);
  }
}

void repairShapeAttribute(const Module &module, Op &op) {
  const OpInfo &info = infoOf(op);
  if (!op.has(info.shapeAttribute))
    return;
  ValueId value = info.shapeAttributeOf < 0
                      ? op.results[0]
                      : op.operands[info.shapeAttributeOf];
  TypeParts parts(module.typeOf(value).str());
  std::vector<int64_t> sizes = numbersOf(op.get(info.shapeAttribute));
  if (sizes.size() != parts.extents.size())
    return;
  for (auto [size, extent] : llvm::zip(sizes, parts.extents))
    size = extent == dynamicExtent ? size : extent;
  op.set(info.shapeAttribute, withNumbers(op.get(info.shapeAttribute), sizes));
}

void repairSignature(Draft &draft, OpId function) {
  Module &module = draft.module;
  std::optional<Signature> signature =
      Signature::parse(module[function].get("function_type"));
  if (!signature)
    return;
  auto copyTypes = [&](std::vector<std::string> &types,
                       ArrayRef<ValueId> values) {
    for (auto [type, value] : llvm::zip(types, values))
      type = module.typeOf(value).str();
  };
  // A declaration has no body, so its types can only come from its calls.
  for (OpId call : draft.symbols().callsOf(module, function)) {
    copyTypes(signature->inputs,
              ArrayRef(module[call].operands)
                  .drop_front(callArguments(module[call]).begin));
    copyTypes(signature->results, module[call].results);
  }
  copyTypes(signature->inputs, inputsOf(module, function));
  for (OpId exit : returnsOf(module, function))
    copyTypes(signature->results, module[exit].operands);
  module[function].set("function_type", signature->str());
}

} // namespace

TypeParts &Retyping::operator[](ValueId value) {
  return types.try_emplace(value, draft.module.typeOf(value).str())
      .first->second;
}

void Retyping::apply() {
  Module &module = draft.module;
  OldTypes old;
  for (const auto &[value, parts] : types)
    old[value] = std::exchange(module[value].type, parts.str());
  for (OpId op : module.walk()) {
    if (isFunction(module[op]))
      repairSignature(draft, op);
    repairShapeAttribute(module, module[op]);
    if (module[op].results.size() == 1 && old.contains(module[op].results[0]))
      repairResult(draft, op, old[module[op].results[0]].str());
  }
  eraseNoOpCasts(draft);
}

void rewriteTexts(Draft &draft,
                  llvm::function_ref<std::string(StringRef)> rewrite) {
  std::unordered_map<Text, Text, Text::Hash> rewritten;
  auto update = [&](Text &text) {
    auto [entry, isNew] = rewritten.try_emplace(text);
    if (isNew)
      entry->second = rewrite(text.str());
    text = entry->second;
  };
  for (OpId op : draft.module.walk()) {
    for (ValueId value : draft.module.valuesOf(op))
      update(draft.module[value].type);
    for (Attribute &attribute : draft.module[op].attributes)
      update(attribute.value);
  }
  eraseNoOpCasts(draft);
}

void scalarize(TypeParts &parts) {
  parts = TypeParts(std::string(parts.element));
}

} // namespace trireduce::moves
