/// Lowers accesses to global memory through pointers and through AMD's buffer
/// ops.

#include "oracles/devices/cpu/compiler/Access.h"

namespace trireduce::compiler {
namespace {

void access(Lowering &l, StringRef function, const Lane &lane, const Slot &slot,
            const Val &position) {
  l.call(function,
         {l.site(), l.use(lane.address), l.integer(bytesOf(slot.type.element)),
          l.cell(slot, position)});
}

Lanes throughPointers(Lowering &l, const Slot &pointers, const Slot *mask) {
  return [&l, &pointers, mask](ArrayRef<Val> /*point*/, const Val &position) {
    return Lane{l.isOn(mask, position), l.get(pointers, position)};
  };
}

/// Returns the index of a buffer op's base operand, which the offsets follow.
/// Triton releases differ in whether the data operands come before or after
/// these two.
size_t baseOperandIndex(Lowering &l, const Op &op) {
  return llvm::find_if(op.operands,
                       [&](ir::ValueId value) {
                         return l.module.typeOf(value).str().starts_with(
                             "!tt.ptr");
                       }) -
         op.operands.begin();
}

const Slot &dataOf(Lowering &l, const Op &op, size_t index) {
  return l[op.operands[index < baseOperandIndex(l, op) ? index : index + 2]];
}

/// Returns the lanes of a buffer op. The hardware treats the offset as an
/// unsigned number of bytes, and skips any lane that is 2 GB or more past the
/// base.
Lanes throughBuffer(Lowering &l, const Op &op, const Slot *mask) {
  const Slot &base = l[op.operands[baseOperandIndex(l, op)]],
             &offsets = l[op.operands[baseOperandIndex(l, op) + 1]];
  return [&l, &base, &offsets, mask](ArrayRef<Val> /*point*/,
                                     const Val &position) {
    Element offset = l.get(offsets, position);
    offset.value =
        l.arith("muli", offset.value,
                l.integer(bytesOf(base.type.pointee), offset.value.type));
    Val inRange =
        l.compare("sge", offset.value, l.integer(0, offset.value.type));
    return Lane{l.arith("andi", l.isOn(mask, position), inRange),
                offsetBy(l, l.get(base), offset, "i8")};
  };
}

void lowerAddPointer(Lowering &l, const Op &op) {
  l.map(op, [&](ArrayRef<Element> x, StringRef /*type*/) {
    return offsetBy(l, x[0], x[1], l[op.results[0]].type.pointee);
  });
}

void lowerLoad(Lowering &l, const Op &op) {
  const Slot &pointers = l[op.operands[0]];
  if (pointers.type.kind == Type::Kind::Block)
    return loadBlock(l, op);
  loadLanes(l, l[op.results[0]], throughPointers(l, pointers, l.segment(op, 1)),
            l.segment(op, 2));
}

void lowerStore(Lowering &l, const Op &op) {
  const Slot &pointers = l[op.operands[0]];
  if (pointers.type.kind == Type::Kind::Block)
    return storeBlock(l, op);
  storeLanes(l, l[op.operands[1]],
             throughPointers(l, pointers, l.optional(op, 2)));
}

void lowerAtomicRmw(Lowering &l, const Op &op, const Slot &value,
                    const Lanes &lanes) {
  constexpr std::array<StringRef, 10> integers = {
      "andi",  "ori",   "xori",  "addi",  "addf",
      "maxsi", "minsi", "maxui", "minui", ""};
  auto kind = static_cast<size_t>(numberOf(op, "atomic_rmw_op") - 1);
  StringRef combine = kind < integers.size() ? integers[kind] : "?";
  if (floatFormat(value.type.element))
    combine = combine == "maxsi"       ? "maxnumf"
              : combine == "minsi"     ? "minnumf"
              : combine.ends_with("i") ? "?"
                                       : combine;
  else if (combine == "addf")
    combine = "?";
  if (combine == "?")
    return l.refuse("this kind of " + op.name());
  updateLanes(l, &l[op.results[0]], value, lanes, combine);
}

void beginStore(Lowering &l, bool atomic) {
  l.call("triBeginStore", l.integer(atomic ? 1 : 0));
}

/// Emits an atomic compare-and-swap. The comparison is bitwise, even for
/// floats.
void compareAndSwap(Lowering &l, const Op &op, const Slot &expected,
                    const Slot &value, const Lanes &lanes) {
  const Slot &result = l[op.results[0]];
  std::string bits = "i" + std::to_string(bitsOf(result.type.element));
  beginStore(l, /*atomic=*/true);
  l.fill(result, Taint::MaskedLane);
  l.nest(result.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Lane lane = lanes(point, position);
    l.when(lane.isOn, [&] {
      access(l, "triLoad", lane, result, position);
      Val same = l.compare("eq", l.read(l.cell(result, position), bits).value,
                           l.use(l.read(l.cell(expected, position), bits)));
      l.when(same, [&] { access(l, "triStore", lane, value, position); });
    });
  });
}

void loadToShared(Lowering &l, const Slot &target, const Lanes &lanes,
                  const Slot *other) {
  Slot loaded = l.allocate(target.type.withElement(target.type.element));
  loadLanes(l, loaded, lanes, other);
  l.copy(l.viewOf(target), l.viewOf(loaded), loaded.type.shape);
}

} // namespace

Element offsetBy(Lowering &l, const Element &base, const Element &offset,
                 StringRef type) {
  Val bytes =
      l.arith("muli", l.resize(offset.value, "i64"), l.integer(bytesOf(type)));
  return {l.arith("addi", base.value, bytes), l.worst({base, offset})};
}

void loadLanes(Lowering &l, const Slot &result, const Lanes &lanes,
               const Slot *other) {
  l.nest(result.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Lane lane = lanes(point, position);
    l.when(
        lane.isOn, [&] { access(l, "triLoad", lane, result, position); },
        [&] {
          if (other)
            l.copyCell(l.cell(result, position), l.cell(*other, position));
          else
            l.write(l.cell(result, position), "i64",
                    {l.integer(0), l.shadow(Taint::MaskedLane)});
        });
  });
}

void storeLanes(Lowering &l, const Slot &value, const Lanes &lanes) {
  beginStore(l, /*atomic=*/false);
  l.nest(value.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Lane lane = lanes(point, position);
    l.when(lane.isOn, [&] { access(l, "triStore", lane, value, position); });
  });
}

void updateLanes(Lowering &l, const Slot *result, const Slot &value,
                 const Lanes &lanes, StringRef combine) {
  Slot old = result ? *result : l.allocate(value.type),
       updated = l.allocate({.element = value.type.element});
  beginStore(l, /*atomic=*/true);
  l.fill(old, Taint::MaskedLane);
  l.nest(value.type.shape, [&](ArrayRef<Val> point, const Val &position) {
    Lane lane = lanes(point, position);
    l.when(lane.isOn, [&] {
      access(l, "triLoad", lane, old, position);
      Element operand = l.get(value, position);
      if (!combine.empty())
        l.put(updated, position,
              {l.arith(combine, l.get(old, position).value, operand.value),
               operand.shadow});
      access(l, "triStore", lane, combine.empty() ? value : updated, position);
    });
  });
}

void addMemory(Table &table) {
  table["tt.addptr"] = lowerAddPointer;
  table["tt.load"] = lowerLoad;
  table["tt.store"] = lowerStore;
  table["tt.atomic_rmw"] = [](Lowering &l, const Op &op) {
    lowerAtomicRmw(l, op, l[op.operands[1]],
                   throughPointers(l, l[op.operands[0]], l.optional(op, 2)));
  };
  table["tt.atomic_cas"] = [](Lowering &l, const Op &op) {
    compareAndSwap(l, op, l[op.operands[1]], l[op.operands[2]],
                   throughPointers(l, l[op.operands[0]], nullptr));
  };
  table["ttg.async_copy_global_to_local"] = [](Lowering &l, const Op &op) {
    loadToShared(l, l[op.operands[1]],
                 throughPointers(l, l[op.operands[0]], l.segment(op, 2)),
                 l.segment(op, 3));
  };

  table["amdg.buffer_load"] = [](Lowering &l, const Op &op) {
    loadLanes(l, l[op.results[0]], throughBuffer(l, op, l.segment(op, -2)),
              l.segment(op, -1));
  };
  table["amdg.buffer_store"] = [](Lowering &l, const Op &op) {
    storeLanes(l, dataOf(l, op, 0), throughBuffer(l, op, l.segment(op, -1)));
  };
  table["amdg.buffer_atomic_rmw"] = [](Lowering &l, const Op &op) {
    lowerAtomicRmw(l, op, dataOf(l, op, 0),
                   throughBuffer(l, op, l.segment(op, -1)));
  };
  table["amdg.buffer_atomic_cas"] = [](Lowering &l, const Op &op) {
    compareAndSwap(l, op, dataOf(l, op, 0), dataOf(l, op, 1),
                   throughBuffer(l, op, nullptr));
  };
  table["amdg.buffer_load_to_local"] = [](Lowering &l, const Op &op) {
    loadToShared(l, dataOf(l, op, 0), throughBuffer(l, op, l.segment(op, 3)),
                 l.segment(op, 4));
  };
}

} // namespace trireduce::compiler
