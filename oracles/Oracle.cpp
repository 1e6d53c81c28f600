#include "oracles/Oracle.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {

std::string Verdict::whyTurnedDown() const {
  if (!reason.empty())
    return reason;
  if (!failure)
    return "it passes";
  return (isInvalid() ? "it is invalid: " : "it fails in another way: ") +
         failure.headline();
}

std::string FailureRate::describe() const {
  return "fails in " + std::to_string(failures) + " of " +
         countOf(runs, "run") + ", with " + countOf(symptoms.size(), "symptom");
}

void FailureRate::add(const Verdict &verdict) {
  ++runs;
  if (!verdict.interesting)
    return;
  ++failures;
  if (llvm::none_of(symptoms, [&](const Failure &seen) {
        return seen.isSameAs(verdict.failure);
      }))
    symptoms.push_back(verdict.failure);
}

} // namespace trireduce
