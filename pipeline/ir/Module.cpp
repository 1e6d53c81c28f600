#include "pipeline/ir/Module.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce::ir {
namespace {

auto named(StringRef name) {
  return [name](const Attribute &attribute) {
    return attribute.name.str().trim('"') == name.trim('"');
  };
}

template <typename Item>
Id<Item> append(std::deque<Item> &items) {
  items.emplace_back();
  return {static_cast<uint32_t>(items.size() - 1)};
}

} // namespace

bool Op::has(StringRef attribute) const {
  return llvm::any_of(attributes, named(attribute));
}

StringRef Op::get(StringRef attribute) const {
  auto found = llvm::find_if(attributes, named(attribute));
  return found == attributes.end() ? "" : found->value.str();
}

void Op::set(StringRef attribute, Text value) {
  auto found = llvm::find_if(attributes, named(attribute));
  if (found != attributes.end()) {
    found->value = std::move(value);
    return;
  }
  auto later = llvm::find_if(attributes, [&](const Attribute &other) {
    return !other.isProperty || other.name.str() > attribute;
  });
  attributes.insert(later, {attribute, std::move(value), true});
}

void Op::remove(StringRef attribute) {
  std::erase_if(attributes, named(attribute));
}

std::vector<OpId> Module::opsIn(BlockId block) const {
  std::vector<OpId> list;
  for (OpId op = (*this)[block].first; op; op = (*this)[op].next)
    list.push_back(op);
  return list;
}

std::vector<OpId> Module::walk(OpId top) const {
  std::vector<OpId> list, stack;
  if (top || root)
    stack.push_back(top ? top : root);
  while (!stack.empty()) {
    list.push_back(stack.back());
    stack.pop_back();
    for (const Region &region : llvm::reverse((*this)[list.back()].regions))
      for (BlockId block : llvm::reverse(region))
        for (OpId op = (*this)[block].last; op; op = (*this)[op].previous)
          stack.push_back(op);
  }
  return list;
}

std::vector<ValueId> Module::valuesOf(OpId op) const {
  std::vector<ValueId> list;
  for (const Region &region : (*this)[op].regions)
    for (BlockId block : region)
      llvm::append_range(list, (*this)[block].arguments);
  llvm::append_range(list, (*this)[op].results);
  return list;
}

OpId Module::parentOf(OpId op) const {
  BlockId block = (*this)[op].parent;
  return block ? (*this)[block].parent : OpId();
}

BlockId Module::entryOf(OpId op, unsigned region) const {
  const std::vector<Region> &regions = (*this)[op].regions;
  return region < regions.size() && !regions[region].empty()
             ? regions[region][0]
             : BlockId();
}

bool Module::contains(OpId ancestor, OpId op) const {
  while (op && op != ancestor)
    op = parentOf(op);
  return static_cast<bool>(op);
}

bool Module::isErased(ValueId value) const {
  const Value &data = (*this)[value];
  return data.op ? (*this)[data.op].erased
                 : !data.block || (*this)[data.block].erased;
}

SmallVector<OpId> Module::users(ValueId value) const {
  SmallVector<OpId> list;
  for (OpId user : (*this)[value].userHistory)
    if (!(*this)[user].erased &&
        llvm::is_contained((*this)[user].operands, value))
      list.push_back(user);
  llvm::sort(list);
  list.erase(llvm::unique(list), list.end());
  return list;
}

bool Module::isUsed(ValueId value) const {
  return llvm::any_of((*this)[value].userHistory, [&](OpId user) {
    return !(*this)[user].erased &&
           llvm::is_contained((*this)[user].operands, value);
  });
}

OpId Module::createOp(Text name) {
  OpId op = append(ops);
  (*this)[op].fullName = std::move(name);
  return op;
}

BlockId Module::createBlock() { return append(blocks); }

ValueId Module::createValue(Text type) {
  ValueId value = append(values);
  (*this)[value].type = std::move(type);
  return value;
}

ValueId Module::addResult(OpId op, Text type) {
  ValueId value = createValue(std::move(type));
  (*this)[value].op = op;
  (*this)[op].results.push_back(value);
  return value;
}

ValueId Module::addArgument(BlockId block, Text type) {
  ValueId argument = createValue(std::move(type));
  (*this)[argument].block = block;
  (*this)[block].arguments.push_back(argument);
  return argument;
}

void Module::appendBlock(OpId op, unsigned region, BlockId block) {
  (*this)[op].regions[region].push_back(block);
  (*this)[block].parent = op;
  (*this)[block].region = region;
}

void Module::place(OpId op, BlockId block, OpId before) {
  unlink(op);
  Op &data = (*this)[op];
  OpId &toPrevious = before ? (*this)[before].previous : (*this)[block].last;
  data.parent = block;
  data.next = before;
  data.previous = std::exchange(toPrevious, op);
  (data.previous ? (*this)[data.previous].next : (*this)[block].first) = op;
}

void Module::unlink(OpId op) {
  const Op &data = (*this)[op];
  if (!data.parent)
    return;
  Block &block = (*this)[data.parent];
  (data.previous ? (*this)[data.previous].next : block.first) = data.next;
  (data.next ? (*this)[data.next].previous : block.last) = data.previous;
}

void Module::insertOperand(OpId op, size_t index, ValueId value) {
  auto &operands = (*this)[op].operands;
  operands.insert(operands.begin() + index, value);
  (*this)[value].userHistory.push_back(op);
}

void Module::setOperand(OpId op, size_t index, ValueId value) {
  (*this)[op].operands[index] = value;
  (*this)[value].userHistory.push_back(op);
}

void Module::replaceUses(ValueId from, ValueId to) {
  if (from == to)
    return;
  for (OpId user : std::exchange((*this)[from].userHistory, {})) {
    if ((*this)[user].erased)
      continue;
    for (auto [index, operand] : llvm::enumerate((*this)[user].operands))
      if (operand == from)
        setOperand(user, index, to);
  }
}

void Module::markErased(OpId top) {
  for (OpId op : walk(top)) {
    (*this)[op].erased = true;
    for (const Region &region : (*this)[op].regions)
      for (BlockId block : region)
        (*this)[block].erased = true;
  }
}

void Module::erase(OpId op) {
  if ((*this)[op].erased)
    return;
  unlink(op);
  markErased(op);
}

void Module::erase(BlockId block) {
  Block &data = (*this)[block];
  if (data.erased)
    return;
  llvm::erase((*this)[data.parent].regions[data.region], block);
  data.erased = true;
  for (OpId op : opsIn(block))
    markErased(op);
}

} // namespace trireduce::ir
