#include "reducer/ir/SideFailures.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace trireduce {

std::string SideFailure::name() const {
  return llvm::formatv("{0}-{1}-{2:x-4}", nameOf(failure.kind),
                       failure.pass.empty() ? "pipeline" : failure.pass,
                       llvm::xxh3_64bits(failure.signature()) & 0xFFFF);
}

void SideFailures::note(const Candidate &candidate, const Failure &failure,
                        const Size &best) {
  SideFailure find{failure, candidate.reproducer,
                   candidate.size.passes < best.passes};
  auto rank = [](const SideFailure &one) {
    return std::pair(one.lacksPasses, one.reproducer.ir.size());
  };
  auto [entry, isNew] =
      finds.try_emplace(failure.pass + "|" + failure.signature(), find);
  if (!isNew && rank(find) < rank(entry->second))
    entry->second = std::move(find);
}

std::vector<SideFailure> SideFailures::verified(Compiler &compiler,
                                                Translator &translator,
                                                const Limits &limits) const {
  std::vector<SideFailure> list;
  for (auto [signature, find] : finds) {
    auto text = llvm::expectedToOptional(translator.write(find.reproducer.ir));
    if (!text)
      continue;
    find.reproducer.ir = std::move(*text);
    if (find.failure.kind == Failure::Kind::Signal) {
      auto again = llvm::expectedToOptional(
          compiler.run({.ir = find.reproducer.ir,
                        .pipeline = find.reproducer.pipeline,
                        .isolation = Isolation::Forked},
                       limits));
      if (!again || !classify(*again).isSameAs(find.failure))
        continue;
    }
    list.push_back(std::move(find));
  }
  return list;
}

} // namespace trireduce
