/// Lowers the ops that make pointers, and those that turn them into integers.

#include "oracles/devices/cpu/compiler/Access.h"

namespace trireduce::compiler {

Element offsetBy(Lowering &l, const Element &base, const Element &offset,
                 StringRef type) {
  Val bytes =
      l.arith("muli", l.resize(offset.value, "i64"), l.integer(bytesOf(type)));
  return {l.arith("addi", base.value, bytes), l.worst({base, offset})};
}

void addAddresses(Table &table) {
  table["tt.addptr"] = [](Lowering &l, const Op &op) {
    l.map(op, [&](ArrayRef<Element> x, StringRef /*type*/) {
      return offsetBy(l, x[0], x[1], l[op.results[0]].type.pointee);
    });
  };
  // An integer is the address that the program knows, without a tag.
  for (auto [name, function] : {std::pair("tt.ptr_to_int", "triAddressOf"),
                                {"tt.int_to_ptr", "triPointerTo"}})
    table[name] = [function](Lowering &l, const Op &op) {
      l.map(op, [&](ArrayRef<Element> x, StringRef type) {
        return Element{l.call(function, x[0].value, type), x[0].shadow};
      });
    };
}

} // namespace trireduce::compiler
