/// Decodes control flow.

#include "oracles/devices/simt/worker/DecodeKernel.h"

#include "oracles/devices/simt/emulator/Allocation.h"
#include "oracles/devices/simt/emulator/Integers.h"
#include "oracles/devices/simt/worker/Decoder.h"
#include "oracles/devices/simt/worker/ReadModule.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using llvm::BasicBlock;
using llvm::dyn_cast;

namespace trireduce::simt {
namespace {

void inlineCalls(llvm::Function &kernel) {
  // A chain of calls with no recursion has each function at most once.
  for (size_t depth = 0;; ++depth) {
    SmallVector<llvm::CallInst *> calls;
    for (llvm::Instruction &instruction : llvm::instructions(kernel))
      if (auto *call = dyn_cast<llvm::CallInst>(&instruction);
          call && call->getCalledFunction() &&
          !call->getCalledFunction()->isDeclaration())
        calls.push_back(call);
    if (calls.empty())
      return;
    for (llvm::CallInst *call : calls) {
      std::string name = call->getCalledFunction()->getName().str();
      llvm::InlineFunctionInfo info;
      if (depth > kernel.getParent()->size() ||
          !llvm::InlineFunction(*call, info, /*MergeAttributes=*/false,
                                /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false)
               .isSuccess())
        refuse("the recursive function " + name);
    }
  }
}

class KernelDecoder {
public:
  KernelDecoder(llvm::Function &kernel, const Vendor &vendor, Emitter &emitter)
      : kernel(kernel), emitter(emitter),
        decoder(emitter, vendor, kernel.getDataLayout()),
        loops(llvm::DominatorTree(kernel)) {
    llvm::append_range(
        order, llvm::ReversePostOrderTraversal<llvm::Function *>(&kernel));
  }

  void run() {
    ArrayRef<uint64_t> given = emitter.request.arguments;
    for (auto [index, parameter] : llvm::enumerate(kernel.args())) {
      ArrayRef<ScalarType> types = decoder.typesOf(parameter.getType());
      if (types.size() != 1)
        refuse("a parameter that is no scalar");
      decoder.define(
          &parameter,
          emitter.constant(types[0], index < given.size() ? given[index] : 0));
    }
    for (BasicBlock *block : order) {
      labels[block] = emitter.createLabel();
      for (llvm::PHINode &phi : block->phis())
        decoder.define(
            &phi,
            llvm::map_to_vector(decoder.typesOf(phi.getType()), [&](auto type) {
              return emitter.variable(type);
            }));
    }
    decodeLoop(nullptr, order);
  }

private:
  /// Decodes the blocks of `loop`, or of the whole kernel, which are among
  /// `blocks`. Threads that go round again wait at its end for the others.
  void decodeLoop(const llvm::Loop *loop, ArrayRef<BasicBlock *> blocks) {
    if (loop)
      ends[loop->getHeader()] = emitter.createLabel();
    for (auto [index, block] : llvm::enumerate(blocks)) {
      const llvm::Loop *inner = loops.getLoopFor(block);
      if (inner == loop)
        decodeBlock(*block);
      else if (inner && inner->getParentLoop() == loop &&
               inner->getHeader() == block)
        decodeLoop(inner, blocks.drop_front(index));
    }
    if (!loop)
      return;
    emitter.place(ends[loop->getHeader()]);
    emitter.site = debugLineOf(*loop->getHeader()->getTerminator());
    emitter.jump(labels[loop->getHeader()]);
  }

  /// An edge to a loop whose decoding has begun leads round that loop again.
  Emitter::Label labelOf(const BasicBlock *target) const {
    return (ends.contains(target) ? ends : labels).at(target);
  }

  void takeEdge(const BasicBlock &source, const BasicBlock *target) {
    Regs variables, values;
    for (const llvm::PHINode &phi : target->phis()) {
      llvm::append_range(variables, decoder[&phi]);
      llvm::append_range(values,
                         decoder[phi.getIncomingValueForBlock(&source)]);
    }
    // All phis take their values at once.
    llvm::SmallDenseSet<uint32_t> overwritten;
    for (Reg variable : variables)
      overwritten.insert(variable.id);
    for (auto [variable, value] : llvm::zip_equal(variables, values))
      if (value.id != variable.id && overwritten.contains(value.id))
        value = emitter.copy(value);
    for (auto [variable, value] : llvm::zip_equal(variables, values))
      emitter.assign(variable, value);
    emitter.jump(labelOf(target));
  }

  void decodeTerminator(const llvm::Instruction &terminator) {
    SmallVector<std::pair<Reg, const BasicBlock *>, 2> cases;
    const BasicBlock *otherwise = nullptr;
    if (const auto *choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
      for (const auto &one : choice->cases())
        cases.emplace_back(compareIntegers(emitter, Equal, false,
                                           decoder[choice->getCondition()][0],
                                           decoder[one.getCaseValue()][0]),
                           one.getCaseSuccessor());
      otherwise = choice->getDefaultDest();
    } else if (const auto *branch = dyn_cast<llvm::BranchInst>(&terminator)) {
      if (branch->isConditional())
        cases.emplace_back(decoder[branch->getCondition()][0],
                           branch->getSuccessor(0));
      otherwise = branch->getSuccessor(cases.size());
    } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
      emitter.act({}, {}, [](Issue &issue) {
        issue.fault("unreachable code", issue.active.first(), "");
      });
    } else if (!llvm::isa<llvm::ReturnInst>(terminator)) {
      refuse(Twine("the instruction ") + terminator.getOpcodeName());
    }
    if (!otherwise)
      return emitter.exit();
    // An edge that sets phis, or that leads back, gets a basic block of its
    // own.
    SmallVector<std::pair<Emitter::Label, const BasicBlock *>, 2> edges;
    for (auto [condition, target] : cases)
      emitter.branchIf(
          condition,
          target->phis().empty() && !decoded.contains(target)
              ? labelOf(target)
              : edges.emplace_back(emitter.createLabel(), target).first);
    takeEdge(*terminator.getParent(), otherwise);
    for (auto [label, target] : edges) {
      emitter.place(label);
      takeEdge(*terminator.getParent(), target);
    }
  }

  void decodeBlock(const BasicBlock &block) {
    emitter.place(labels[&block]);
    decoded.insert(&block);
    for (const llvm::Instruction &instruction : block)
      if (instruction.isTerminator())
        decodeTerminator(instruction);
      else if (!llvm::isa<llvm::PHINode>(instruction))
        decoder.decode(instruction);
  }

  llvm::Function &kernel;
  Emitter &emitter;
  Decoder decoder;
  llvm::LoopInfo loops;
  std::vector<BasicBlock *> order;
  /// The start of each block, and for the header of a loop, the end of that.
  llvm::DenseMap<const BasicBlock *, Emitter::Label> labels, ends;
  llvm::DenseSet<const BasicBlock *> decoded;
};

} // namespace

Code decodeKernel(llvm::Module &module, const Vendor &vendor,
                  Emitter &emitter) {
  llvm::Function *kernel = module.getFunction(emitter.request.kernel);
  if (!kernel || kernel->isDeclaration())
    refuse("a module that lacks its kernel " + emitter.request.kernel);
  inlineCalls(*kernel);
  KernelDecoder(*kernel, vendor, emitter).run();
  Code code = emitter.finish();
  allocateRegisters(code);
  return code;
}

} // namespace trireduce::simt
