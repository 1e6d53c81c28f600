#include "oracles/devices/Combiners.h"

#include "pipeline/ir/Structure.h"

#include "llvm/ADT/Hashing.h"

#include <map>

namespace trireduce {
namespace {

using Hashes = llvm::SmallVector<llvm::hash_code>;

constexpr std::array<StringRef, 15> plainOps = {
    "arith.addi",    "arith.addf",     "arith.muli",    "arith.mulf",
    "arith.andi",    "arith.ori",      "arith.xori",    "arith.minsi",
    "arith.maxsi",   "arith.minui",    "arith.maxui",   "arith.minnumf",
    "arith.maxnumf", "arith.minimumf", "arith.maximumf"};

llvm::hash_code hashOf(StringRef name, Hashes operands,
                       StringRef predicate = "") {
  if (llvm::is_contained(plainOps, name))
    llvm::sort(operands, std::less<size_t>());
  return llvm::hash_combine(name, predicate, ArrayRef(operands));
}

/// Hashes each value by the ops that compute it.
class Hasher {
public:
  explicit Hasher(const ir::Module &module) : module(module), symbols(module) {}

  /// Returns the hashes of what the entry block of `owner` yields.
  Hashes evaluate(ir::OpId owner, const Hashes &arguments, unsigned depth = 0) {
    ir::BlockId entry = module.entryOf(owner);
    if (!entry)
      return {};
    for (auto [argument, hash] : llvm::zip(module[entry].arguments, arguments))
      hashes[argument] = hash;
    Hashes operands;
    for (ir::OpId id : module.opsIn(entry)) {
      const ir::Op &op = module[id];
      operands.clear();
      for (ir::ValueId operand : op.operands)
        operands.push_back(hashes[operand]);
      constexpr unsigned maxDepth = 8;
      Hashes results;
      if (std::vector<ir::OpId> callees = symbols.namedBy(op);
          op.name() == "tt.call" && !callees.empty() && depth < maxDepth)
        results = evaluate(callees[0], operands, depth + 1);
      llvm::hash_code own =
          hashOf(op.name(), operands,
                 op.get(ir::isConstant(op) ? "value" : "predicate"));
      std::vector<ir::OpId> within = module.walk(id);
      for (ir::OpId nested : llvm::drop_begin(within))
        own = llvm::hash_combine(own, module[nested].name());
      for (auto [index, result] : llvm::enumerate(op.results))
        hashes[result] = index < results.size() ? results[index]
                         : index == 0 ? own
                                      : llvm::hash_combine(own, index);
    }
    return operands;
  }

private:
  const ir::Module &module;
  const ir::Symbols symbols;
  std::map<ir::ValueId, llvm::hash_code> hashes;
};

} // namespace

std::set<size_t> findIntricateCombiners(const ir::Module &module,
                                        StringRef opName) {
  std::set<size_t> found;
  Hasher hasher(module);
  for (ir::OpId op : module.walk()) {
    if (module[op].name() != opName)
      continue;
    size_t count = module[op].operands.size();
    Hashes arguments;
    for (size_t index = 0; index < 2 * count; ++index)
      arguments.push_back(llvm::hash_value(index));
    Hashes results = hasher.evaluate(op, arguments);
    bool isPlain = results.size() == count;
    for (size_t index = 0; isPlain && index < count; ++index)
      isPlain = llvm::any_of(plainOps, [&](StringRef name) {
        return results[index] ==
               hashOf(name, {arguments[index], arguments[count + index]});
      });
    if (!isPlain)
      found.insert(llvm::hash_value(ArrayRef(results)));
  }
  return found;
}

} // namespace trireduce
