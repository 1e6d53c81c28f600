#include "corpus/fuzz/Mutator.h"

#include "pipeline/ir/Printer.h"
#include "reducer/ir/Translator.h"
#include "support/Files.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

struct Named {
  const char *name;
  Mutation *mutation;
  /// Text that only the mutant has, if there is any that it must have.
  const char *mark = "";
};

class Mutations : public testing::TestWithParam<Named> {};

ir::Module kernel(StringRef name) {
  std::string text =
      must(readFile(sourcePath("corpus/kernels/" + name + "/kernel.ttir")));
  return must(
      Translator(compilerFor(text), {}, [] { return Limits(); }).read(text));
}

TEST_P(Mutations, OftenGiveNewIrThatTritonVerifies) {
  const ir::Module seed = kernel("matmul"), donor = kernel("attention");
  std::string before = ir::print(seed);
  std::vector<ir::OpId> ops = seed.walk();
  std::erase_if(ops, [&](ir::OpId op) {
    return ir::isIsolated(seed[op]) || ir::isTerminator(seed, op);
  });
  Random random(1);
  size_t changed = 0, valid = 0, marked = 0;
  for (ir::OpId op : ops) {
    Draft draft(seed, {});
    draft.keepsRunnable = true;
    Mutator mutator{draft, draft.module, random, op, donor};
    GetParam().mutation(mutator);
    draft.finish();
    std::string after = ir::print(draft.module);
    if (after == before)
      continue;
    ++changed;
    if (must(compilerFor(after).run({.input = {after}}, {})).passed()) {
      ++valid;
      StringRef mark = GetParam().mark;
      marked += mark.empty() ||
                StringRef(after).count(mark) > StringRef(before).count(mark);
    }
  }
  EXPECT_GT(marked, 0U);
  EXPECT_GE(3 * valid, changed);
}

INSTANTIATE_TEST_SUITE_P(
    , Mutations,
    testing::Values(Named{"rewireOperand", rewireOperand},
                    Named{"selectOperand", selectOperand, "arith.select"},
                    Named{"reshapeOperand", reshapeOperand, "tt.reshape"},
                    Named{"spliceFromDonor", spliceFromDonor, "tt.reduce"},
                    Named{"wrapInLoop", wrapInLoop, "scf.for"},
                    Named{"wrapInWhile", wrapInWhile, "scf.while"},
                    Named{"wrapInBranch", wrapInBranch, "scf.if"},
                    Named{"splitBlock", splitBlock, "cf.cond_br"},
                    Named{"changeElementType", changeElementType, "f64"},
                    Named{"changeDimension", changeDimension},
                    Named{"changeAttribute", changeAttribute},
                    Named{"changeHints", changeHints, "tt.pointer_range"},
                    Named{"changeOp", changeOp}, Named{"applyMove", applyMove}),
    [](const auto &test) { return test.param.name; });

} // namespace
} // namespace trireduce
