/// Lowers loops, branches and calls, and the ops that call into the runtime.

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {
namespace {

std::vector<Slot> argumentsOf(Lowering &l, const Op &op, unsigned region) {
  return l.slotsOf(l.module[op.regions[region][0]].arguments);
}

/// Lowers a single-block region, and copies the values that it yields to
/// `targets`.
void lowerInto(Lowering &l, const Op &op, unsigned region,
               ArrayRef<Slot> targets) {
  if (op.regions[region].empty())
    return;
  // An arm or a body that only yields does nothing that a launch could miss.
  if (const ir::Block &block = l.module[op.regions[region][0]];
      block.first != block.last)
    l.noteReached();
  l.copyAll(targets, l.slotsOf(l.lowerBody(op.regions[region][0]).operands));
}

/// Emits a while loop that calls `triTick` on each iteration. Every `scf` loop
/// is lowered through here, so that the runtime can stop an infinite one.
void loopWhile(Lowering &l, llvm::function_ref<Val()> condition,
               llvm::function_ref<void()> body) {
  std::string head = l.newLabel(), inside = l.newLabel(), end = l.newLabel();
  l.jump(head);
  l.label(head);
  l.call("triTick", {});
  l.branch(condition(), inside, end);
  l.label(inside);
  body();
  l.jump(head);
  l.label(end);
}

void lowerFor(Lowering &l, const Op &op) {
  std::vector<Slot> operands = l.slotsOf(op.operands),
                    arguments = argumentsOf(l, op, 0);
  const Slot &counter = arguments[0];
  ArrayRef<Slot> carried = ArrayRef(arguments).drop_front();
  Val end = l.use(l.get(operands[1])), step = l.use(l.get(operands[2]));
  l.use(l.get(operands[0]));
  l.copy(counter, operands[0]);
  l.copyAll(carried, ArrayRef(operands).drop_front(3));
  loopWhile(
      l,
      [&] {
        return l.compare(op.has("unsignedCmp") ? "ult" : "slt",
                         l.get(counter).value, end);
      },
      [&] {
        // The dialect requires a positive step, and passes rely on that.
        l.trapIf(l.compare("sle", step, l.integer(0, step.type)),
                 abi::Trap::FalseAssumption);
        lowerInto(l, op, 0, carried);
        l.put(counter, {},
              {l.arith("addi", l.get(counter).value, step), l.defined()});
      });
  l.copyAll(l.slotsOf(op.results), carried);
}

void lowerWhile(Lowering &l, const Op &op) {
  std::vector<Slot> before = argumentsOf(l, op, 0),
                    after = argumentsOf(l, op, 1);
  l.copyAll(before, l.slotsOf(op.operands));
  loopWhile(
      l,
      [&] {
        std::vector<Slot> passed =
            l.slotsOf(l.lowerBody(op.regions[0][0]).operands);
        l.copyAll(after, ArrayRef(passed).drop_front());
        return l.use(l.get(passed[0]));
      },
      [&] { lowerInto(l, op, 1, before); });
  l.copyAll(l.slotsOf(op.results), after);
}

void lowerIf(Lowering &l, const Op &op) {
  std::vector<Slot> results = l.slotsOf(op.results);
  l.when(
      l.use(l.get(l[op.operands[0]])), [&] { lowerInto(l, op, 0, results); },
      [&] { lowerInto(l, op, 1, results); });
}

void branchTo(Lowering &l, ir::BlockId target, ArrayRef<ir::ValueId> passed) {
  l.copyAll(l.slotsOf(l.module[target].arguments), l.slotsOf(passed));
  l.call("triTick", {});
  l.jump(l.labels[target]);
}

void lowerConditionalBranch(Lowering &l, const Op &op) {
  std::array<std::string, 2> edges = {l.newLabel(), l.newLabel()};
  l.branch(l.use(l.get(l[op.operands[0]])), edges[0], edges[1]);
  for (int side : {0, 1}) {
    ir::Span passed = ir::segmentOf(op, side + 1);
    l.label(edges[side]);
    branchTo(l, op.successors[side],
             ArrayRef(op.operands).slice(passed.begin, passed.size));
  }
}

void lowerCall(Lowering &l, const Op &op) {
  ir::OpId callee = ir::Symbols(l.module).namedBy(op).at(0);
  std::string name = l.require(callee);
  if (!l.module.entryOf(callee))
    return;
  l.copyAll(argumentsOf(l, l.module[callee], 0), l.slotsOf(op.operands));
  l.call(name, Val{"%frame", "!llvm.ptr"});
  l.copyAll(l.slotsOf(op.results), l.results[callee]);
}

void lowerReturn(Lowering &l, const Op &op) {
  l.copyAll(l.results[l.module[op.parent].parent], l.slotsOf(op.operands));
  l.line("func.return");
}

void lowerCheck(Lowering &l, const Op &op, abi::Trap trap) {
  const Slot &condition = l[op.operands[0]];
  l.setSiteText(op.has("msg") ? op.get("msg") : op.get("message"));
  l.loop(condition.type.count(), [&](const Val &index) {
    l.trapIf(l.compare("eq", l.isOn(&condition, index), l.integer(0, "i1")),
             trap);
  });
}

void lowerPrint(Lowering &l, const Op &op) {
  l.setSiteText(op.get("prefix"));
  std::vector<int64_t> isSigned = ir::numbersOf(op.get("isSigned"));
  // The format code is a float type's index in `floatFormats`, or the negated
  // width of an integer type.
  if (op.operands.empty())
    l.call("triPrint",
           {l.site(), l.integer(-1), l.integer(0), l.integer(0), l.null()});
  for (auto [number, slot] : llvm::enumerate(l.slotsOf(op.operands))) {
    const FloatFormat *format = floatFormat(slot.type.element);
    int64_t code = format ? format - floatFormats.data()
                          : -static_cast<int64_t>(bitsOf(slot.type.element));
    abi::Radix radix = op.get("hex") == "true" ? abi::Radix::Hexadecimal
                       : number >= isSigned.size() || isSigned[number]
                           ? abi::Radix::Signed
                           : abi::Radix::Unsigned;
    l.loop(slot.type.count(), [&](const Val &index) {
      l.call("triPrint",
             {l.site(), slot.type.shape.empty() ? l.integer(-1) : index,
              l.integer(code), l.integer(static_cast<int64_t>(radix)),
              l.cell(slot, index)});
    });
  }
}

void lowerGridQuery(Lowering &l, const Op &op) {
  StringRef function =
      op.name() == "tt.get_program_id" ? "triProgramId" : "triPrograms";
  l.put(
      l[op.results[0]], {},
      {l.call(function, l.integer(numberOf(op, "axis")), "i32"), l.defined()});
}

} // namespace

void addControl(Table &table) {
  table["scf.for"] = lowerFor;
  table["scf.while"] = lowerWhile;
  table["scf.if"] = lowerIf;
  table["cf.br"] = [](Lowering &l, const Op &op) {
    branchTo(l, op.successors[0], op.operands);
  };
  table["cf.cond_br"] = lowerConditionalBranch;
  table["tt.call"] = lowerCall;
  table["tt.return"] = lowerReturn;
  table["tt.assert"] = table["cf.assert"] = [](Lowering &l, const Op &op) {
    lowerCheck(l, op, abi::Trap::Assertion);
  };
  table["llvm.intr.assume"] = [](Lowering &l, const Op &op) {
    lowerCheck(l, op, abi::Trap::FalseAssumption);
  };
  table["tt.print"] = lowerPrint;
  table["tt.get_program_id"] = table["tt.get_num_programs"] = lowerGridQuery;
  // A program instance is a single thread here, and every copy completes
  // immediately, so these synchronization ops are no-ops.
  for (StringRef name : {"gpu.barrier",
                         "ttg.barrier",
                         "ttg.local_barrier",
                         "ttg.local_dealloc",
                         "ttg.async_commit_group",
                         "ttg.async_wait",
                         "ttng.fence_async_shared",
                         "ttng.init_barrier",
                         "ttng.inval_barrier",
                         "ttng.barrier_expect",
                         "ttng.wait_barrier",
                         "ttng.arrive_barrier",
                         "ttng.async_tma_store_wait",
                         "ttng.tc_gen5_commit",
                         "ttng.tensormap_fenceproxy_acquire",
                         "tt.experimental_tensormap_fenceproxy_acquire",
                         "tt.grid_dependency_launch_dependents",
                         "tt.grid_dependency_wait",
                         "amdg.async_wait",
                         "amdg.cond_barrier",
                         "amdg.instruction_sched_hint",
                         "amdg.memory_counter_wait",
                         "rocdl.barrier",
                         "rocdl.iglp.opt",
                         "rocdl.s.barrier",
                         "rocdl.s.setprio",
                         "rocdl.s.waitcnt",
                         "rocdl.sched.barrier",
                         "rocdl.sched.group.barrier"})
    table[name] = [](Lowering & /*l*/, const Op & /*op*/) {};
  // Passes use these ids to decide which warps wait at a barrier. No computed
  // value may depend on them, so they are poison.
  table["rocdl.workitem.id.x"] =
      table["ttg.warp_id"] = [](Lowering &l, const Op &op) {
        l.fill(l[op.results[0]], Taint::Poison);
      };
}

} // namespace trireduce::compiler
