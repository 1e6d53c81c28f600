/// Walks a kernel, and hands each op to its lowering.

#include "oracles/devices/cpu/compiler/Compile.h"

#include "oracles/devices/cpu/compiler/Lowering.h"
#include "oracles/devices/cpu/compiler/Refusals.h"
#include "pipeline/Syntax.h"
#include "pipeline/ir/Dominance.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::compiler {
namespace {

const Table &lowerings() {
  static const Table table = [] {
    Table all;
    for (auto add :
         {addAddresses, addArithmetic, addBlockPointers, addControl, addDot,
          addMath, addMemory, addReductions, addShapes, addReordering,
          addSharedMemory, addMicroscaling, addRegions, addWarpSpecialization})
      add(all);
    return all;
  }();
  return table;
}

} // namespace

int64_t numberOf(const Op &op, StringRef attribute, int64_t otherwise) {
  return ir::leadingNumber(op.get(attribute)).value_or(otherwise);
}

void Lowering::refuse(const Twine &what) {
  if (refusal.empty())
    refusal = what.str();
}

Val Lowering::site() { return integer(currentSite); }

Val Lowering::addAccess(TileAccess access) {
  access.site = currentSite;
  access.width = bytesOf(access.type);
  if (!llvm::isPowerOf2_32(access.width))
    refuse("the type " + access.type + " in global memory");
  kernel.accesses.push_back(std::move(access));
  return integer(std::ssize(kernel.accesses) - 1);
}

void Lowering::noteReached() { call("triReach", integer(kernel.blocks++)); }

/// The front end computes a check for overflow after each integer op, and uses
/// it only when debugging. That is most of the work in its IR.
bool Lowering::isDead(const Op &op) {
  static const Regex harmless =
      R"(^arith\.(?:constant|extsi|cmpi|andi|addi|subi|muli)$|^tt\.(?:splat|broadcast)$)";
  if (auto known = deadOps.find(&op); known != deadOps.end())
    return known->second;
  // A block that nothing reaches may have an op that uses itself.
  deadOps[&op] = false;
  return deadOps[&op] =
             harmless.matches(op.name()) &&
             llvm::all_of(module.users(op.results[0]),
                          [&](ir::OpId user) { return isDead(module[user]); });
}

/// `tl.multiple_of` is about the first of each run of contiguous elements. Only
/// the very first is known to start one.
void Lowering::checkHint(const Op &op) {
  static const Regex first = R"(^dense<\[?(\d+))";
  Regex::Match hint = first.find(op.get("tt.divisibility"));
  int64_t multiple = 0;
  if (!hint || hint[1].getAsInteger(10, multiple) || multiple < 2 ||
      op.results.size() != 1)
    return;
  if (const Slot &result = (*this)[op.results[0]];
      result.type.kind == Type::Kind::Tensor &&
      !floatFormat(result.type.element))
    checkAlignment(get(result), multiple & -multiple);
}

void Lowering::setSiteText(StringRef text) {
  kernel.sites[currentSite].text = syntax::unquote(text);
}

void Lowering::lower(const Op &op) {
  // AMD's dialect was renamed in 3.6.
  std::string name = op.dialect() == "amdgpu"
                         ? "amdg." + op.name().split('.').second.str()
                         : op.name().str();
  auto lowering = lowerings().find(name);
  if (lowering == lowerings().end())
    refuse("the op " + op.name() + explainRefusal(name));
  for (ir::ValueId value :
       llvm::concat<const ir::ValueId>(op.operands, op.results))
    typeOf(module.typeOf(value).str());
  if (!refusal.empty() || isDead(op))
    return;
  uint32_t outer = std::exchange(currentSite, kernel.sites.size());
  kernel.sites.push_back({op.name().str(), ir::sourceLineOf(op)});
  lowering->second(*this, op);
  checkHint(op);
  currentSite = outer;
}

const Op &Lowering::lowerBody(ir::BlockId block) {
  for (ir::OpId op : module.opsIn(block))
    if (op != module[block].last)
      lower(module[op]);
  return module[module[block].last];
}

std::string Lowering::require(ir::OpId function) {
  std::string name = function == kernelOf(module)
                         ? "kernel"
                         : "f" + std::to_string(function.index);
  if (unfinished.contains(function) || !module.entryOf(function))
    refuse("the call of @" + ir::symbolOf(module[function]) +
           ", which is recursive or has no body");
  if (!refusal.empty() || !results.try_emplace(function).second)
    return name;
  unfinished.insert(function);
  slotsOf(module[module.entryOf(function)].arguments);
  for (const std::string &type : ir::signatureOf(module[function]).results)
    results[function].push_back(allocate(typeOf(type)));

  std::string caller =
      std::exchange(code, "func.func @" + name + "(%frame: !llvm.ptr) {\n");
  std::vector<ir::BlockId> blocks =
      ir::reachableBlocks(module, module[function].regions[0]);
  for (ir::BlockId block : blocks)
    labels[block] = newLabel();
  jump(labels[blocks[0]]);
  for (ir::BlockId block : blocks) {
    label(labels[block]);
    if (block != blocks[0])
      noteReached();
    lower(lowerBody(block));
  }
  kernel.mlir += std::exchange(code, caller) + "}\n";
  unfinished.erase(function);
  return name;
}

Expected<HostKernel> Lowering::run() {
  ir::OpId entry = kernelOf(module);
  if (!entry)
    return badInput("the IR has no kernel. Give one with a public tt.func.");
  require(entry);
  if (!refusal.empty())
    return missing("the CPU compiler does not support " +
                   printable(refusal, 200) +
                   ". Give IR from an earlier stage, or run the kernel with a "
                   "launch file and --device cuda or hip.");
  kernel.mlir += abi::declarations + llvm::join(declarations, "\n");
  return std::move(kernel);
}

std::vector<std::string> supportedOps() {
  // These are lowered as part of the op or the module that holds them.
  std::vector<std::string> names = {
      "scf.condition",    "scf.yield",
      "tt.func",          "tt.map_elementwise.return",
      "tt.reduce.return", "tt.scan.return",
      "ttg.warp_return",  "ttg.warp_specialize.partitions",
      "ttg.warp_yield"};
  for (StringRef name : lowerings().keys())
    names.push_back(name.str());
  llvm::sort(names);
  return names;
}

Expected<HostKernel> lowerToHost(const ir::Module &module) {
  return Lowering(module).run();
}

} // namespace trireduce::compiler
