/// Lets the ops that may leave their elements in any order take another one in
/// a varied run.

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {
namespace {

void reverseIfVaried(Lowering &l, ir::ValueId value) {
  // A varied run reverses a reduction anyway.
  if (llvm::all_of(l.module.users(value), [&](ir::OpId user) {
        return l.module[user].name() == "tt.reduce";
      }))
    return;
  l.noteReordering();
  Slot ordered = l[value], result = l.allocate(ordered.type);
  Val isVaried =
          l.compare("ne", l.call("triIsVaried", {}, "i64"), l.integer(0)),
      last = l.integer(result.type.count() - 1);
  l.loop(result.type.count(), [&](const Val &index) {
    Val from = l.select(isVaried, l.arith("subi", last, index), index);
    l.copyCell(l.cell(result, index), l.cell(ordered, from));
  });
  l.alias(value, result);
}

} // namespace

void addReordering(Table &table) {
  for (StringRef name : {"tt.reshape", "tt.cat"})
    table[name] = [inOrder = table.at(name)](Lowering &l, const Op &op) {
      inOrder(l, op);
      if (op.name() == "tt.cat" || op.has("allow_reorder"))
        reverseIfVaried(l, op.results[0]);
    };
}

} // namespace trireduce::compiler
