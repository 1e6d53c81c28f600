#include "reducer/ir/Confirmation.h"

namespace trireduce {

Expected<std::optional<std::string>>
Confirmation::inCustomForm(StringRef ir, bool readsBack) {
  auto text = translator.write(ir);
  Error error = !text       ? text.takeError()
                : readsBack ? translator.write(*text).takeError()
                            : Error::success();
  if (!error)
    return std::move(*text);
  if (Error other = unlessInterrupted(unlessRejected(std::move(error))))
    return other;
  return std::nullopt;
}

Expected<Confirmation::Answer> Confirmation::confirm(const TestCase &testCase) {
  TestCase written = testCase;
  std::string &ir = written.reproducer.ir;
  if ((!settings.keepsText && !emitsGenericForm) || isBytecode(ir)) {
    // After a stop, there may be no time for the oracle to read it.
    auto custom = inCustomForm(ir, /*readsBack=*/settings.wasStopped());
    if (!custom)
      return custom.takeError();
    if (*custom)
      ir = std::move(**custom);
    else if (!settings.isOverdue())
      return Answer::NotInCustomForm;
  }
  auto read = Reproducer::parse(written.reproducer.str());
  if (!read)
    return read.takeError();
  read->settings = written.reproducer.settings;
  auto verdict =
      oracle.confirm({std::move(*read), written.launch}, settings.isOverdue);
  bool holds = verdict && verdict->interesting;
  if (!holds && settings.isOverdue()) {
    if (Error error = unlessInterrupted(verdict.takeError()))
      return error;
    confirmed = std::move(written);
    lastVerdict = {};
    return Answer::Confirmed;
  }
  if (!verdict)
    return verdict.takeError();
  if (!holds)
    return verdict->isInvalid() ? Answer::NotInCustomForm
                                : Answer::NotReproduced;
  confirmed = std::move(written);
  lastVerdict = std::move(*verdict);
  if (lastVerdict.launch)
    confirmed.launch = lastVerdict.launch;
  return Answer::Confirmed;
}

Expected<size_t> Confirmation::findLastConfirmed(ArrayRef<TestCase> steps) {
  assertInvariant(!steps.empty(), "the steps start with the input");
  size_t good = 0, bad = steps.size() - 1;
  // The steps that went wrong are most often the last few.
  for (size_t stride = 1; bad - good > 1; stride *= 2) {
    size_t probe = std::max((good + bad) / 2, bad - std::min(stride, bad));
    auto answer = confirm(steps[probe]);
    if (!answer)
      return answer.takeError();
    (*answer == Answer::Confirmed ? good : bad) = probe;
  }
  return good;
}

Expected<bool> Confirmation::fallBackToGenericForm(const TestCase &input) {
  if (emitsGenericForm)
    return false;
  auto custom = inCustomForm(input.reproducer.ir, /*readsBack=*/true);
  if (!custom)
    return custom.takeError();
  return emitsGenericForm = !*custom && !settings.isOverdue();
}

} // namespace trireduce
