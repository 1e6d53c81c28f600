/// Lowers `ttg.warp_specialize`, whose partitions run as tasks that take turns,
/// and the mbarriers by which they wait for each other.

#include "oracles/devices/cpu/compiler/Regions.h"

namespace trireduce::compiler {
namespace {

bool hasOp(const Lowering &l, ir::OpId top, StringRef name) {
  return llvm::any_of(l.module.walk(top),
                      [&](ir::OpId op) { return l.module[op].name() == name; });
}

/// Lowers a partition to a function, and returns the function's address.
Val lowerPartition(Lowering &l, const ir::Region &region,
                   ArrayRef<Slot> captures) {
  for (auto [argument, capture] :
       llvm::zip(l.module[region[0]].arguments, captures))
    l.alias(argument, capture);
  std::string name = "@partition" + std::to_string(region[0].index);
  std::string outer =
      std::exchange(l.code, "llvm.func " + name + "(%frame: !llvm.ptr) {\n");
  lowerRegion(l, region, {});
  l.declare(std::exchange(l.code, outer) + "llvm.return\n}");
  return l.op("llvm.mlir.addressof", {}, "!llvm.ptr", "global_name = " + name);
}

void lowerWarpSpecialize(Lowering &l, const Op &op) {
  if (numberOf(l.module[l.module.root], "ttg.num-ctas", 1) > 1)
    return l.refuse("the op " + op.name() + " with more than one CTA");
  ir::OpId holderId = l.module[op.regions[1][0]].first;
  const Op &holder = l.module[holderId];
  // The captures moved to the inner op in 3.7.
  std::vector<Slot> captures =
      l.slotsOf(op.operands.empty() ? holder.operands : op.operands);
  std::vector<Val> functions;
  functions.reserve(holder.regions.size());
  for (const ir::Region &region : holder.regions)
    functions.push_back(lowerPartition(l, region, captures));

  // Two tasks can be inside one function at once, and then each needs its own
  // cells for it. Shared memory is reached by address, so it stays shared.
  bool needsFrames = hasOp(l, holderId, "tt.call");
  int64_t frameCells = l.allocate({}).first;
  for (const Val &function : functions) {
    Slot frame = needsFrames ? l.allocate({.shape = {frameCells}}) : Slot();
    for (const Slot &capture : captures)
      l.copy({frame.first + capture.first, capture.type}, capture);
    l.call("triFork", {function, l.cell(frame)});
  }
  lowerRegion(l, op.regions[0], l.slotsOf(op.results));
  l.call("triJoin", {});
}

/// An mbarrier. As on a GPU, its state is packed into its 64 bits.
class Barrier {
public:
  Barrier(Lowering &l, ir::ValueId view) : l(l), cell(l.viewOf(l[view]).base) {}

  void initialize(int64_t count) {
    l.write(
        cell, "i64",
        {l.integer(count << countShift | count << pendingShift), l.defined()});
  }

  /// Takes `arrivals` from those that are pending, and adds `bytes` to those
  /// that are awaited. Once both are zero, the next phase begins.
  void update(int64_t arrivals, int64_t bytes) {
    Val state = l.arith(
        "addi", load(),
        l.integer(bytes * (1LL << bytesShift) - (arrivals << pendingShift)));
    Val count = l.arith("andi", state, l.integer((1 << pendingShift) - 2));
    Val next =
        l.arith("ori", l.arith("xori", state, l.integer(1)),
                l.arith("shli", count, l.integer(pendingShift - countShift)));
    Val isDone = l.compare("ult", state, l.integer(1 << pendingShift));
    l.store(cell, l.select(isDone, next, state));
    l.call("triWake", {});
  }

  /// Lets other tasks run until the phase of this parity is over.
  void wait(const Val &parity) {
    std::string head = l.newLabel(), blocked = l.newLabel(), end = l.newLabel();
    l.jump(head);
    l.label(head);
    l.branch(l.compare("eq", l.resize(load(), "i1"), l.resize(parity, "i1")),
             blocked, end);
    l.label(blocked);
    l.call("triWait", {});
    l.jump(head);
    l.label(end);
  }

private:
  /// Bit 0 is the parity of the phase. Then come the arrivals that each phase
  /// needs, those that this one still needs, and the bytes that it awaits.
  static constexpr int countShift = 1, pendingShift = 21, bytesShift = 41;

  Val load() { return l.use(l.read(cell, "i64")); }

  Lowering &l;
  const Val cell;
};

/// Updates a barrier if `predicate` is null or true.
void updateIf(Lowering &l, const Slot *predicate, ir::ValueId barrier,
              int64_t arrivals, int64_t bytes) {
  l.when(l.isOn(predicate, {}),
         [&] { Barrier(l, barrier).update(arrivals, bytes); });
}

/// Returns the operand at `position` if it is a predicate, and otherwise null.
const Slot *predicateAt(Lowering &l, const Op &op, size_t position) {
  const Slot *operand = l.optional(op, position);
  return operand && operand->type.kind == Type::Kind::Tensor ? operand
                                                             : nullptr;
}

void lowerWait(Lowering &l, const Op &op) {
  l.when(l.isOn(predicateAt(l, op, 2), {}), [&] {
    Barrier(l, op.operands[0]).wait(l.use(l.get(l[op.operands[1]])));
  });
}

/// A TMA copy ends with a barrier, the target and a predicate.
void signalCopy(Lowering &l, const Op &op) {
  ArrayRef<ir::ValueId> x = ArrayRef(op.operands).take_back(3);
  const Type &target = l[x[1]].type;
  updateIf(l, &l[x[2]], x[0], 0, -target.count() * bytesOf(target.element));
}

/// A product ends with its predicate, its barriers, and a predicate for each.
void signalProduct(Lowering &l, const Op &op) {
  auto segments =
      static_cast<int>(ir::numbersOf(op.get(ir::segmentSizes)).size());
  if (segments < 8)
    return l.refuse("this form of " + op.name() + " among partitions");
  ir::Span barriers = ir::segmentOf(op, segments - 2);
  l.when(l.isOn(l.segment(op, -3), {}), [&] {
    for (size_t at = barriers.begin; at < barriers.end(); ++at)
      updateIf(l, l.optional(op, at + barriers.size), op.operands[at], 1, 0);
  });
}

} // namespace

void addWarpSpecialization(Table &table) {
  table["ttg.warp_specialize"] = lowerWarpSpecialize;
  // With one task, every copy and product is complete before any wait for it,
  // so only a module with partitions needs what this adds to an op's lowering.
  auto extend = [&](StringRef name, void (*more)(Lowering &, const Op &)) {
    table[name] = [more, plain = table.lookup(name)](Lowering &l,
                                                     const Op &op) {
      if (plain)
        plain(l, op);
      if (hasOp(l, {}, "ttg.warp_specialize"))
        more(l, op);
    };
  };
  extend("ttng.init_barrier", [](Lowering &l, const Op &op) {
    Barrier(l, op.operands[0]).initialize(numberOf(op, "count"));
  });
  extend("ttng.barrier_expect", [](Lowering &l, const Op &op) {
    updateIf(l, l.optional(op, 1), op.operands[0], 1, numberOf(op, "size"));
  });
  extend("ttng.arrive_barrier", [](Lowering &l, const Op &op) {
    updateIf(l, l.optional(op, 1), op.operands[0], numberOf(op, "count"), 0);
  });
  extend("ttng.tc_gen5_commit", [](Lowering &l, const Op &op) {
    updateIf(l, predicateAt(l, op, 1), op.operands[0], 1, 0);
  });
  extend("ttng.wait_barrier", lowerWait);
  extend("ttng.async_tma_copy_global_to_local", signalCopy);
  extend("ttng.async_tma_gather", signalCopy);
  extend("ttng.tc_gen5_mma", signalProduct);
  extend("ttng.tc_gen5_mma_scaled", signalProduct);
  extend("ttng.tmem_copy", [](Lowering &l, const Op &op) {
    if (op.operands.size() > 2)
      updateIf(l, nullptr, op.operands[2], 1, 0);
  });
  // Unless it has `noIncrement`, this op adds the arrivals that it makes.
  extend("ttng.async_copy_mbarrier_arrive", [](Lowering &l, const Op &op) {
    if (op.has("noIncrement"))
      l.refuse("the op " + op.name() + " with one arrival for each thread");
  });
}

} // namespace trireduce::compiler
