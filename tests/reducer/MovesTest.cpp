/// Each move has a file in moves/: a reproducer, then what each edit makes of
/// it, as the real compiler prints that. Edits that yield nothing smaller, or
/// nothing new, are left out. With TRI_REDUCE_UPDATE set, the test writes the
/// results instead of comparing them.

#include "reducer/driver/SearchSettings.h"
#include "reducer/ir/Domain.h"
#include "reducer/ir/Translator.h"
#include "reducer/ir/moves/MoveTable.h"
#include "support/Files.h"
#include "tests/Testing.h"

#include <set>

namespace trireduce {
namespace {

constexpr StringRef separator = "// ----- ";

std::string resultsOf(const Move &move, const Reproducer &input) {
  Translator translator(compilerFor(input.ir), {}, [] { return Limits(); });
  Candidate start =
      Candidate::editable(must(translator.read(input.ir)), {input});
  IrDomain domain{
      .failure = {.kind = Failure::Kind::WrongResult,
                  .pass = "sccp",
                  .outerPass = "sccp"},
      .compile = [&](const ir::Module &module, ArrayRef<Pass> passes) {
        return llvm::expectedToOptional(translator.compile(module, passes));
      }};
  Edits edits = domain.findEdits(move, start);

  std::string results;
  std::set<std::string> seen;
  auto show = [&](const std::string &title, ArrayRef<Edit> chosen) {
    Candidate candidate = domain.apply(start, chosen);
    Reproducer edited = candidate.render().reproducer;
    if (candidate.size >= start.size || !seen.insert(edited.str()).second)
      return;
    auto text = llvm::expectedToOptional(translator.write(edited.ir));
    results +=
        separator.str() + title + (text ? "\n" : ": the compiler refuses it\n");
    if (!input.pipeline.empty())
      results += "// " + edited.pipeline.str() + "\n";
    if (text && move.trait != Move::Trait::EditsOnlyPipeline)
      results += StringRef(*text).trim().str() + "\n";
  };
  for (size_t i = 0; i < edits.batched.size(); ++i)
    show("batched " + std::to_string(i), edits.batched[i]);
  show("all batched", edits.batched);
  for (size_t i = 0; i < edits.alone.size(); ++i)
    show("alone " + std::to_string(i), edits.alone[i]);
  return results;
}

class Moves : public testing::TestWithParam<Move> {};

TEST_P(Moves, YieldsExactly) {
  std::string path =
      sourcePath("tests/reducer/moves/" + GetParam().name + ".mlir");
  std::string file = must(readFile(path));
  std::string input = file.substr(0, file.find(separator));
  std::string results = resultsOf(GetParam(), must(Reproducer::parse(input)));
  ASSERT_THAT(results, Not(IsEmpty()));
  if (std::getenv("TRI_REDUCE_UPDATE"))
    ASSERT_FALSE(writeFile(path, input + results));
  else
    EXPECT_EQ(results, file.substr(input.size()));
}

INSTANTIATE_TEST_SUITE_P(All, Moves, testing::ValuesIn(allMoves().vec()),
                         [](const testing::TestParamInfo<Move> &move) {
                           return replaceAll(move.param.name, "-", "_");
                         });

TEST(SelectMoves, IncludesExcludesAndRefusesUnknownNames) {
  std::vector<Move> moves =
      selectMoves(allMoves(), {"erase-ops", "drop-passes"}, {"drop-passes"});
  ASSERT_EQ(moves.size(), 1U);
  EXPECT_EQ(moves[0].name, "erase-ops");
  EXPECT_THAT(
      toString(SearchSettings{.skippedMoves = {"nonsense"}}.checkMoves()),
      HasSubstr("--list-moves"));
}

} // namespace
} // namespace trireduce
