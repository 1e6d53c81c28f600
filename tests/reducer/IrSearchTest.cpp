/// Properties of the moves and the search, on generated modules.

#include "reducer/ir/Domain.h"
#include "reducer/ir/Translator.h"
#include "reducer/ir/moves/MoveTable.h"
#include "reducer/search/Search.h"
#include "tests/Testing.h"
#include "tests/reducer/Generator.h"

#include "llvm/Support/xxhash.h"

#include <set>

namespace trireduce {
namespace {

Candidate generate(unsigned seed) {
  Translator translator(compilerFor(""), {}, [] { return Limits(); });
  return Candidate::editable(must(translator.read(Generator(seed).module())),
                             {});
}

std::optional<ir::Module> neverCompiles(const ir::Module & /*module*/,
                                        ArrayRef<Pass> /*passes*/) {
  return std::nullopt;
}

/// Judges by the text alone, after a delay that shuffles the workers.
class TextOracle : public Oracle {
public:
  explicit TextOracle(std::function<bool(StringRef)> holds)
      : holds(std::move(holds)) {}

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled & /*cancelled*/) override {
    std::this_thread::sleep_for(std::chrono::microseconds(
        llvm::xxh3_64bits(candidate.reproducer.ir) % 300));
    std::scoped_lock lock(mutex);
    repeats += seen.insert(candidate.reproducer.ir).second ? 0 : 1;
    return Verdict{holds(candidate.reproducer.ir)};
  }
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled & /*cancelled*/) override {
    return Verdict{holds(result.reproducer.ir)};
  }
  double timeLimit() const override { return 1; }

  unsigned repeats = 0;

private:
  std::function<bool(StringRef)> holds;
  std::mutex mutex;
  std::set<std::string> seen;
};

IrDomain everyMove() { return {allMoves(), {}, neverCompiles}; }

std::string textOf(const Candidate &candidate) {
  return candidate.render().reproducer.ir;
}

Candidate search(Oracle &oracle, Candidate start, unsigned jobs) {
  Trials trials(oracle, jobs);
  Observer silent;
  return Search(everyMove(), trials, silent).run(std::move(start));
}

class Seeded : public testing::TestWithParam<unsigned> {};

/// MLIR's own parser and verifier are the judges. They may object to types.
TEST_P(Seeded, MovesKeepUsesDefinedAndDominated) {
  Candidate start = generate(GetParam());
  std::mt19937 random(GetParam());
  MoveInput::Compile compile = neverCompiles;
  unsigned tried = 0, valid = 0;
  for (const Move &move : allMoves()) {
    Edits edits = move.find({start.module, {}, {}, compile});
    std::vector<std::vector<Edit>> batches = {edits.batched};
    for (unsigned i = 0; i < 8; ++i) {
      if (!edits.alone.empty())
        batches.push_back({edits.alone[random() % edits.alone.size()]});
      batches.emplace_back();
      for (const Edit &edit : edits.batched)
        if (random() % (i + 2) == 0)
          batches.back().push_back(edit);
    }
    for (const std::vector<Edit> &batch : batches) {
      Candidate candidate = everyMove().apply(start, batch);
      if (candidate.size >= start.size)
        continue;
      std::string ir = textOf(candidate);
      Outcome outcome = must(compilerFor("").run({.input = {ir}}, {}));
      ++tried;
      valid += outcome.passed() ? 1 : 0;
      ASSERT_THAT(
          outcome.messages,
          Not(testing::ContainsRegex(
              "dominate|undeclared|undefined|defined outside|redefinition")))
          << move.name.str() << "\n"
          << ir;
    }
  }
  EXPECT_GT(tried, 50U);
  EXPECT_GT(valid, tried * 3 / 4);
}

TEST_P(Seeded, SearchEndsAtOneFixedPointForEveryNumberOfJobs) {
  Candidate start = generate(GetParam());
  size_t wanted =
      std::min<size_t>(2, StringRef(textOf(start)).count("arith.muli"));
  // Erratic, as a real bug is: a third of the candidates lose it for no reason.
  auto holds = [&](StringRef ir) {
    return ir.count("arith.muli") >= wanted && llvm::xxh3_64bits(ir) % 3 != 0;
  };
  TextOracle alone(holds), crowded(holds), again(holds);
  Candidate result = search(alone, start, 1);
  EXPECT_LT(result.size.ops, start.size.ops / 2);
  EXPECT_TRUE(holds(textOf(result)));
  EXPECT_EQ(textOf(search(crowded, start, 5)), textOf(result));
  EXPECT_EQ(textOf(search(again, result, 2)), textOf(result));
  EXPECT_EQ(alone.repeats + crowded.repeats, 0U);
}

INSTANTIATE_TEST_SUITE_P(All, Seeded, testing::Range(0U, 25U));

} // namespace
} // namespace trireduce
