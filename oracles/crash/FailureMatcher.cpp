#include "oracles/crash/FailureMatcher.h"

#include "llvm/ADT/STLExtras.h"

#include <re2/re2.h>

namespace trireduce {

FailureMatcher::FailureMatcher(std::unique_ptr<RE2> pattern)
    : pattern(std::move(pattern)) {}

FailureMatcher::~FailureMatcher() = default;

Expected<std::unique_ptr<FailureMatcher>>
FailureMatcher::create(StringRef pattern) {
  if (pattern.empty())
    return std::make_unique<FailureMatcher>(nullptr);
  auto compiled = std::make_unique<RE2>("(?m)" + pattern.str(), RE2::Quiet);
  if (!compiled->ok())
    return badInput(
        "--match is not a valid regular expression: " + compiled->error() +
        ". Escape brackets that are meant literally.");
  return std::make_unique<FailureMatcher>(std::move(compiled));
}

bool FailureMatcher::matches(const Failure &failure,
                             const Outcome &outcome) const {
  if (failure.beforePasses || outcome.end == Outcome::End::Cancelled)
    return false;
  if (pattern) {
    std::string text = outcome.messages + (failure ? failure.headline() : "");
    for (const std::string &frame : failure.frames)
      text += "\n" + frame;
    return RE2::PartialMatch(text, *pattern);
  }
  std::scoped_lock lock(mutex);
  if (symptoms.empty())
    return static_cast<bool>(failure);
  // A use after free has more symptoms than any number of runs will show.
  bool mayWander = inputVaries && failure.corruptsMemory;
  return llvm::any_of(symptoms, [&](const Failure &symptom) {
    return failure.isSameAs(symptom) || (mayWander && symptom.corruptsMemory &&
                                         failure.pass == symptom.pass);
  });
}

void FailureMatcher::holdTo(std::vector<Failure> inputSymptoms) {
  std::scoped_lock lock(mutex);
  symptoms = std::move(inputSymptoms);
  inputVaries = symptoms.size() > 1;
}

void FailureMatcher::addSymptom(const Failure &symptom) {
  std::scoped_lock lock(mutex);
  symptoms.push_back(symptom);
}

bool FailureMatcher::isSignalInSamePass(const Failure &failure) const {
  std::scoped_lock lock(mutex);
  return !pattern && !symptoms.empty() &&
         symptoms[0].kind == Failure::Kind::Signal &&
         failure.kind == Failure::Kind::Signal &&
         failure.pass == symptoms[0].pass;
}

} // namespace trireduce
