/// The choice that a `Preparer` makes among several reproducers of one input.

#include "reducer/driver/Prepare.h"

namespace trireduce {

Expected<PreparedCase> Preparer::prepareFailing() {
  std::vector<const ExtractedReproducer *> choices = loaded.choices();
  assertInvariant(!choices.empty(), "an input that is prepared has a choice");
  bool isWhole = loaded.pick > 0 || setup.pipeline ||
                 (loaded.input.omitted == 0 && loaded.input.unread.empty());
  if (choices.size() == 1 && isWhole)
    return announced(prepare(*choices[0]));
  // An input passes only if all of its reproducers do. So if none fails, the
  // answer is that of the first which was not replayed whole.
  const ExtractedReproducer *doubtful = nullptr;
  std::vector<ErrorReport> errors;
  std::optional<PreparedCase> expectedToFail;
  auto take = [&](PreparedCase failing) {
    if (!errors.empty())
      observer.onWarning(
          countOf(errors.size(), "reproducer") +
          " could not be replayed; -v says why for each. The first is " +
          errors[0].message);
    observer.onProgress("Taking the first that fails: " +
                        failing.source->origin);
    return announced(std::move(failing));
  };
  for (const ExtractedReproducer *extracted : choices) {
    auto prepared = prepare(*extracted);
    auto failure = prepared ? detect(*prepared) : prepared.takeError();
    if (failure.errorIsA<Interruption>())
      return failure.takeError();
    if (!failure) {
      errors.push_back(
          takeReport(withContext(extracted->origin, failure.takeError())));
      observer.onDetail("Passing over " + errors.back().message);
      continue;
    }
    if (failure->isInPipeline()) {
      if (!extracted->expectsError || !failure->isDiagnostic())
        return take(std::move(*prepared));
      observer.onDetail("Putting off " + extracted->origin +
                        ", which expects an error: " + failure->headline());
      if (!expectedToFail)
        expectedToFail = std::move(*prepared);
      continue;
    }
    observer.onDetail("Passing over " + extracted->origin + ": " +
                      (*failure ? failure->headline() : "it passes"));
    if (!doubtful && (*failure || !prepared->resolved.unknownPasses.empty()))
      doubtful = extracted;
  }
  if (expectedToFail) {
    observer.onWarning("each part that fails has an expected-error, so its "
                       "failure may be what the test intends");
    return take(std::move(*expectedToFail));
  }
  if (errors.empty() && !isWhole && !loaded.input.unread.empty())
    return badInput(loaded.name + ": nothing that was replayed fails, but " +
                    loaded.input.unread[0] +
                    ". Choose what to replay with --pick or --pipeline.");
  if (errors.empty() && loaded.input.omitted > 0)
    return badInput(loaded.name + ": none of its first " +
                    countOf(loaded.input.reproducers.size(), "reproducer") +
                    " fails, but " + Twine(loaded.input.omitted) +
                    " more were left out, and not tried. Split it up.");
  if (errors.empty())
    return announced(prepare(doubtful ? *doubtful : *choices[0]));
  errors[0].notes.push_back(
      "Of " + countOf(choices.size(), "reproducer") + ", " +
      std::to_string(errors.size()) +
      " could not be replayed, and no other fails. Choose one with --pick.");
  return errors[0].toError();
}

} // namespace trireduce
