#include "reducer/ir/SideFailures.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace trireduce {

std::string SideFailure::name() const {
  return llvm::formatv("{0}-{1}-{2:x-4}", nameOf(failure.kind),
                       failure.pass.empty() ? "pipeline" : failure.pass,
                       llvm::xxh3_64bits(failure.signature()) & 0xFFFF);
}

void SideFailures::note(const Reproducer &candidate, const Failure &failure,
                        size_t passesOfBest) {
  SideFailure met{failure, candidate,
                  candidate.pipeline.passes().size() < passesOfBest};
  auto rank = [](const SideFailure &one) {
    return std::pair(one.lacksPasses, one.reproducer.ir.size());
  };
  auto [entry, isNew] =
      bySignature.try_emplace(failure.pass + "|" + failure.signature(), met);
  if (!isNew && rank(met) < rank(entry->second))
    entry->second = std::move(met);
}

std::vector<SideFailure> SideFailures::verified(Compiler &compiler,
                                                CompileStage stopAfter,
                                                Translator &translator,
                                                const Limits &limits,
                                                Observer &observer) const {
  auto verify = [&](SideFailure &met) -> Error {
    if (Error error =
            translator.write(met.reproducer.ir).moveInto(met.reproducer.ir))
      return error;
    // Running into a limit again would take too long.
    if (met.failure.hitsLimit())
      return Error::success();
    auto again = compiler.run({.input = met.reproducer,
                               .stopAfter = stopAfter,
                               .isolation = Isolation::Forked},
                              limits);
    if (!again)
      return again.takeError();
    return classify(*again).isSameAs(met.failure)
               ? Error::success()
               : asRejection(badInput("it does not come again"));
  };
  std::vector<SideFailure> list;
  for (auto [signature, met] : bySignature) {
    Error error = verify(met);
    if (!error) {
      list.push_back(std::move(met));
      continue;
    }
    ErrorReport why = takeReport(std::move(error));
    std::string line = met.name() + " is not kept: " + why.message;
    if (why.isRejection)
      observer.onDetail(line);
    else
      observer.onWarning(line);
  }
  return list;
}

} // namespace trireduce
