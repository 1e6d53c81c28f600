/// Lowers accesses to global memory through pointers and through AMD's buffer
/// ops.

#include "oracles/devices/cpu/compiler/Access.h"

#include "llvm/ADT/StringSwitch.h"

namespace trireduce::compiler {
namespace {

using abi::AccessKind;

/// The lanes of a tensor of pointers, which the runtime can read in place.
struct PointerLanes {
  Lane operator()(ArrayRef<Val> /*point*/, const Val &position) const {
    return {l.isOn(mask, position), l.get(pointers, position)};
  }

  Lowering &l;
  const Slot &pointers;
  const Slot *mask;
};

Lanes throughPointers(Lowering &l, const Slot &pointers, const Slot *mask) {
  return PointerLanes{l, pointers, mask};
}

/// The tensors of an access. Those that it lacks are null.
struct Tensors {
  const Slot *operand = nullptr, *expected = nullptr, *result = nullptr;
};

/// Returns pointers as they are kept in memory, where they have no tags.
Slot withoutTags(Lowering &l, const Slot &pointers) {
  Slot addresses = l.allocate(pointers.type);
  l.loop(pointers.type.count(), [&](const Val &index) {
    Element pointer = l.get(pointers, index);
    l.put(addresses, index,
          {l.call("triAddressOf", pointer.value, "i64"), pointer.shadow});
  });
  return addresses;
}

void emitAccess(Lowering &l, TileAccess access, const Lanes &lanes,
                Tensors tensors) {
  const Type &type = (tensors.result ? tensors.result : tensors.operand)->type;
  Slot pointers, mask, operand;
  bool hasMask = true;
  if (const auto *direct = lanes.target<PointerLanes>()) {
    pointers = direct->pointers;
    hasMask = direct->mask != nullptr;
    mask = hasMask ? *direct->mask : Slot();
  } else {
    pointers = l.allocate(type.withElement("i64"));
    mask = l.allocate(type.withElement("i1"));
    l.nest(type.shape, [&](ArrayRef<Val> point, const Val &position) {
      Lane lane = lanes(point, position);
      l.put(pointers, position, lane.address);
      l.put(mask, position, {lane.isOn, l.defined()});
    });
  }
  if (tensors.operand && type.element == "ptr")
    tensors.operand = &(operand = withoutTags(l, *tensors.operand));
  access.type = type.element;
  access.lanes = type.count();
  access.isMaskScalar = mask.type.cells() == 1;
  access.isOperandScalar =
      tensors.operand && tensors.operand->type.cells() == 1;
  auto cells = [&](const Slot *slot) {
    return slot ? l.cell(*slot) : l.null();
  };
  l.call("triAccess", {l.addAccess(std::move(access)), l.cell(pointers),
                       cells(hasMask ? &mask : nullptr), cells(tensors.operand),
                       cells(tensors.expected), cells(tensors.result)});
}

/// Describes the atomic `op`, whose ordering is its `sem`.
TileAccess atomicAccess(Lowering &l, const Op &op, AccessKind kind) {
  enum Semantic { Relaxed = 1, Acquire, Release, AcquireRelease };
  // An atomic whose scope is its own block orders nothing between instances.
  constexpr int64_t blockScope = 2;
  int64_t semantic = numberOf(op, "scope") == blockScope
                         ? int64_t{Relaxed}
                         : numberOf(op, "sem", Relaxed);
  return {.kind = kind,
          .acquires = semantic == Acquire || semantic == AcquireRelease,
          .releases = semantic == Release || semantic == AcquireRelease,
          .isResultUsed =
              !op.results.empty() && l.module.isUsed(op.results[0])};
}

/// Returns the update that the arith op `combine` makes.
AccessKind updateBy(StringRef combine) {
  return llvm::StringSwitch<AccessKind>(combine)
      .StartsWith("add", AccessKind::Add)
      .Case("andi", AccessKind::And)
      .Case("ori", AccessKind::Or)
      .Case("xori", AccessKind::Xor)
      .Case("maxui", AccessKind::UnsignedMax)
      .Case("minui", AccessKind::UnsignedMin)
      .StartsWith("max", AccessKind::Max)
      .StartsWith("min", AccessKind::Min)
      .Case("", AccessKind::Exchange);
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

void lowerLoad(Lowering &l, const Op &op) {
  const Slot &pointers = l[op.operands[0]];
  if (pointers.type.kind == Type::Kind::Block)
    return loadBlock(l, op);
  // Kernels spin on a volatile load as they would on an acquiring one.
  emitAccess(l,
             op.get("isVolatile") == "true"
                 ? TileAccess{.kind = AccessKind::AtomicLoad,
                              .acquires = true,
                              .isResultUsed = true}
                 : TileAccess(),
             throughPointers(l, pointers, l.segment(op, 1)),
             {.operand = l.segment(op, 2), .result = &l[op.results[0]]});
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
  emitAccess(l, atomicAccess(l, op, updateBy(combine)), lanes,
             {.operand = &value, .result = &l[op.results[0]]});
}

/// Emits an atomic compare-and-swap. The comparison is bitwise, even for
/// floats.
void compareAndSwap(Lowering &l, const Op &op, const Slot &expected,
                    const Slot &value, const Lanes &lanes) {
  emitAccess(l, atomicAccess(l, op, AccessKind::CompareAndSwap), lanes,
             {&value, &expected, &l[op.results[0]]});
}

/// Lowers `tt.atomic_poll`, which loads until each lane has the expected value.
/// One with a time limit gives up after the others have had some turns.
void lowerPoll(Lowering &l, const Op &op) {
  constexpr int64_t maxPolls = 256;
  const Slot &expected = l[op.operands[1]], &seen = l[op.results[0]];
  Slot loaded = l.allocate(expected.type), pending = l.allocate(seen.type),
       polls = l.allocate({}), waiting = l.allocate({});
  TileAccess access = atomicAccess(l, op, AccessKind::AtomicLoad);
  access.isResultUsed = true;
  auto count = [&](const Slot &counter, const Val &more) {
    l.store(l.cell(counter),
            l.arith("addi", l.load(l.cell(counter), "i64"), more));
  };
  l.fill(polls, Taint::None);
  l.loop(seen.type.count(), [&](const Val &index) {
    l.put(pending, index, {l.integer(1, "i1"), l.defined()});
  });
  std::string head = l.newLabel(), end = l.newLabel();
  l.jump(head);
  l.label(head);
  l.call("triTick", {});
  emitAccess(l, access, throughPointers(l, l[op.operands[0]], &pending),
             {.operand = &expected, .result = &loaded});
  l.fill(waiting, Taint::None);
  l.loop(seen.type.count(), [&](const Val &index) {
    Val wanted = l.use(l.get(expected, index)),
        got = l.get(loaded, index).value,
        differs = l.compare("ne", got, wanted);
    l.put(seen, index, {l.compare("eq", got, wanted), l.defined()});
    l.put(pending, index, {differs, l.defined()});
    count(waiting, l.resize(differs, "i64", /*isSigned=*/false));
  });
  count(polls, l.integer(op.operands.size() > 2));
  l.branch(l.arith("andi", l.compare("ne", l.get(waiting).value, l.integer(0)),
                   l.compare("slt", l.get(polls).value, l.integer(maxPolls))),
           head, end);
  l.label(end);
}

void loadToShared(Lowering &l, const Slot &target, const Lanes &lanes,
                  const Slot *other) {
  Slot loaded = l.allocate(target.type.withElement(target.type.element));
  loadLanes(l, loaded, lanes, other);
  l.copy(l.viewOf(target), l.viewOf(loaded), loaded.type.shape);
}

} // namespace

void loadLanes(Lowering &l, const Slot &result, const Lanes &lanes,
               const Slot *other) {
  emitAccess(l, {}, lanes, {.operand = other, .result = &result});
}

void storeLanes(Lowering &l, const Slot &value, const Lanes &lanes) {
  emitAccess(l, {AccessKind::Store}, lanes, {&value});
}

void updateLanes(Lowering &l, const Slot *result, const Slot &value,
                 const Lanes &lanes, StringRef combine) {
  Slot old = result ? *result : l.allocate(value.type);
  emitAccess(l, {updateBy(combine)}, lanes,
             {.operand = &value, .result = &old});
}

void addMemory(Table &table) {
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
  table["tt.atomic_load"] = [](Lowering &l, const Op &op) {
    emitAccess(l, atomicAccess(l, op, AccessKind::AtomicLoad),
               throughPointers(l, l[op.operands[0]], l.optional(op, 1)),
               {.result = &l[op.results[0]]});
  };
  table["tt.atomic_store"] = [](Lowering &l, const Op &op) {
    const Slot &value = l[op.operands[1]], old = l.allocate(value.type);
    emitAccess(l, atomicAccess(l, op, AccessKind::Exchange),
               throughPointers(l, l[op.operands[0]], l.optional(op, 2)),
               {.operand = &value, .result = &old});
  };
  table["tt.atomic_poll"] = lowerPoll;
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
