#include "reducer/ir/Guards.h"

namespace trireduce {

GuardedOracle::Guard inCustomFormToo(Oracle &oracle, Translator &translator,
                                     size_t megabytes) {
  return [&oracle, &translator,
          megabytes](const TestCase &candidate,
                     const Cancelled &cancelled) -> Expected<std::string> {
    auto printed = translator.write(candidate.reproducer.ir,
                                    {oracle.timeLimit(), megabytes, cancelled});
    if (!printed)
      return printed.takeError();
    auto verdict =
        oracle.judge(candidate.withIr(std::move(*printed)), cancelled);
    if (!verdict)
      return verdict.takeError();
    return verdict->interesting ? ""
                                : "in custom form, " + verdict->whyTurnedDown();
  };
}

GuardedOracle::Guard underOwnStagesToo(Failure failure, Compiler &compiler,
                                       Limits limits) {
  return [failure = std::move(failure), &compiler, limits = std::move(limits)](
             const TestCase &candidate,
             const Cancelled &cancelled) -> Expected<std::string> {
    auto outcome = compiler.run({.input = candidate.reproducer,
                                 .stopAfter = CompileStage::Codegen,
                                 .usesOwnStages = true},
                                {limits.seconds, limits.megabytes, cancelled});
    if (!outcome)
      return outcome.takeError();
    Failure shown = classify(*outcome);
    if (shown.isSameAs(failure))
      return "";
    return "under triton.compile, it " +
           (shown ? "fails with " + shown.headline() : "compiles");
  };
}

} // namespace trireduce
