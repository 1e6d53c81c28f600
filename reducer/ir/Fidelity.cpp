#include "reducer/ir/Fidelity.h"

#include "reducer/ir/Guards.h"
#include "reducer/ir/Spelling.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {

Error Fidelity::anchor(const TestCase &testCase) {
  if (trials.stopped())
    return Error::success();
  trials.forget(/*interesting=*/false);
  auto note = oracle.anchor(testCase);
  if (note && !note->empty() && !llvm::is_contained(remarks, *note))
    remarks.push_back(*note);
  return unlessInterrupted(note.takeError());
}

Error Fidelity::keepSpelling(Translator &translator) {
  auto spelling = Spelling::learn(baseline.testCase.reproducer.ir, translator);
  if (!spelling || spelling->skipped().empty())
    return spelling.takeError();
  remarks.push_back(compiler.info().name +
                    " skips these parameters of the input's layouts: " +
                    llvm::join(spelling->skipped(), ", ") +
                    ". The result keeps them");
  translator.setSpelling(
      std::bind_front(&Spelling::restore, std::move(*spelling)));
  return Error::success();
}

Error Fidelity::holdToOwnStages(const TestCase &best, const Limits &limits) {
  if (!isCodegenStage(baseline.failure.pass) || trials.stopped())
    return Error::success();
  GuardedOracle::Guard guard =
      underOwnStagesToo(baseline.failure, compiler, limits);
  auto whyNot = guard(best, limits.cancelled);
  if (!whyNot || limits.isCancelled())
    return unlessInterrupted(whyNot.takeError());
  isHeldToOwnStages = whyNot->empty();
  trials.forget(/*interesting=*/true);
  if (isHeldToOwnStages)
    oracle.guardAll(std::move(guard));
  else
    remarks.push_back("the IR needs its own pipeline to fail: " + *whyNot);
  return Error::success();
}

} // namespace trireduce
