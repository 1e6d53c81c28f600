/// The edits of `Editor` that shorten an op's lists by many entries at once, in
/// time linear in those lists.

#include "pipeline/Syntax.h"
#include "pipeline/ir/Editor.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::ir {
namespace {

using Indices = std::set<size_t>;

/// Erases the entries at `indices`, which are counted from `begin`.
void eraseAt(auto &list, const Indices &indices, size_t begin = 0) {
  size_t kept = 0;
  for (size_t at = 0; at < list.size(); ++at)
    if (at < begin || !indices.contains(at - begin)) {
      if (kept != at)
        list[kept] = std::move(list[at]);
      ++kept;
    }
  list.erase(list.begin() + static_cast<ptrdiff_t>(kept), list.end());
}

void shrinkSegment(Op &op, int segment, size_t count) {
  std::vector<int64_t> sizes = numbersOf(op.get(segmentSizes));
  if (segment < 0 || segment >= std::ssize(sizes))
    return;
  sizes[segment] -= static_cast<int64_t>(count);
  op.set(segmentSizes, withNumbers(op.get(segmentSizes), sizes));
}

/// Erases from the `count` values of an attribute such as `dense<[1, 2]> :
/// vector<2xi32>`. MLIR prints equal ones as one, and a long list as a string
/// of hexadecimal digits.
void eraseCaseValues(Op &op, size_t count, const Indices &indices) {
  auto [literal, typeText] = op.get("case_values").rsplit(" : ");
  literal = literal.drop_front(StringRef("dense<").size()).drop_back();
  TypeParts type(typeText);
  if (indices.size() == count || type.extents.size() != 1)
    return op.remove("case_values");
  bool isHex = literal.consume_front("\"0x");
  std::vector<std::string> values =
      literal.starts_with("[") ? syntax::elementsOf(literal)
                               : std::vector(count, isHex ? "" : literal.str());
  for (size_t i = 0, width = literal.size() / count; isHex && i < count; ++i)
    values[i] = literal.substr(i * width, width);
  eraseAt(values, indices);
  type.extents[0] = std::ssize(values);
  std::string kept = isHex ? "\"0x" + llvm::join(values, "") + "\""
                           : syntax::withElements("[]", values);
  op.set("case_values", "dense<" + kept + "> : " + type.str());
}

} // namespace

void eraseEntries(Op &op, StringRef attribute, const Indices &indices) {
  std::vector<std::string> entries = syntax::elementsOf(op.get(attribute));
  eraseAt(entries, indices);
  if (llvm::all_of(entries, [](StringRef entry) { return entry == "{}"; }))
    op.remove(attribute);
  else
    op.set(attribute, syntax::withElements(op.get(attribute), entries));
}

void Editor::eraseInputs(OpId function, const Indices &indices) {
  for (OpId call : symbols().callsOf(module, function)) {
    Op &op = module[call];
    eraseAt(op.operands, indices, callArguments(op).begin);
    shrinkSegment(op, infoOf(op).callArguments.value_or(0), indices.size());
    eraseEntries(op, "arg_attrs", indices);
  }
  if (BlockId entry = module.entryOf(function)) {
    for (size_t index : indices)
      module[module[entry].arguments[index]].block = {};
    eraseAt(module[entry].arguments, indices);
  }
  Signature signature = signatureOf(module[function]);
  eraseAt(signature.inputs, indices);
  setSignature(function, signature);
  eraseEntries(module[function], "arg_attrs", indices);
}

void Editor::eraseFunctionResults(OpId function, const Indices &indices) {
  for (OpId returnOp : returnsOf(module, function))
    eraseAt(module[returnOp].operands, indices);
  for (OpId call : symbols().callsOf(module, function)) {
    for (size_t index : indices)
      if (index < module[call].results.size())
        module[module[call].results[index]].op = {};
    eraseAt(module[call].results, indices);
    eraseEntries(module[call], "res_attrs", indices);
  }
  Signature signature = signatureOf(module[function]);
  eraseAt(signature.results, indices);
  setSignature(function, signature);
  eraseEntries(module[function], "res_attrs", indices);
}

/// The default comes first, among the regions as among the successors.
void Editor::eraseCases(OpId switchOp, const Indices &indices) {
  Op &op = module[switchOp];
  // It may lie in a case of another switch.
  if (op.erased)
    return;
  auto eraseNumbers = [&](StringRef attribute, size_t begin) {
    std::vector<int64_t> numbers = numbersOf(op.get(attribute));
    eraseAt(numbers, indices, begin);
    if (op.has(attribute))
      op.set(attribute, withNumbers(op.get(attribute), numbers));
  };
  if (op.successors.empty()) {
    for (size_t index : indices)
      clearRegion(switchOp, index + 1);
    eraseAt(op.regions, indices, 1);
    for (auto [index, region] : llvm::enumerate(op.regions))
      for (BlockId block : region)
        module[block].region = index;
    return eraseNumbers("cases", 0);
  }
  constexpr int caseSegment = 2;
  Indices operands;
  size_t next = segmentOf(op, caseSegment).begin;
  for (auto [index, size] :
       llvm::enumerate(numbersOf(op.get("case_operand_segments"))))
    for (int64_t i = 0; i < size; ++i, ++next)
      if (indices.contains(index))
        operands.insert(next);
  eraseAt(op.operands, operands);
  shrinkSegment(op, caseSegment, operands.size());
  eraseNumbers("case_operand_segments", 0);
  eraseNumbers("branch_weights", 1);
  eraseCaseValues(op, countCases(op), indices);
  eraseAt(op.successors, indices, 1);
  noteRerouted(op.parent);
}

} // namespace trireduce::ir
