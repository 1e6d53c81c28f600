#ifndef TRI_REDUCE_REDUCER_IR_CONFIRMATION_H
#define TRI_REDUCE_REDUCER_IR_CONFIRMATION_H

#include "oracles/Oracle.h"
#include "reducer/ir/Translator.h"

namespace trireduce {

/// Has the oracle judge test cases exactly as they would be written, and keeps
/// the last one that it confirmed.
class Confirmation {
public:
  enum class Answer {
    Confirmed,
    /// It does not show the failure in a new process.
    NotReproduced,
    /// The compiler cannot print it in custom form and read that back.
    NotInCustomForm,
  };

  struct Settings {
    /// Whether text is written as it is held. Bytecode never is.
    bool keepsText = false;
    /// Returns whether the search has been told to stop.
    std::function<bool()> wasStopped;
    /// Returns whether the time for winding up after that is over. A test case
    /// then counts as confirmed without a verdict.
    std::function<bool()> isOverdue;
  };

  Confirmation(Oracle &oracle, Translator &translator, Settings settings)
      : oracle(oracle), translator(translator), settings(std::move(settings)) {}

  Expected<Answer> confirm(const TestCase &testCase);

  /// Returns the index of the latest of `steps` that is confirmed, or else 0.
  /// The last one has been refused already.
  Expected<size_t> findLastConfirmed(ArrayRef<TestCase> steps);

  /// If not even `input` survives custom form, turns to writing test cases as
  /// they are held. Returns whether it did so now.
  Expected<bool> fallBackToGenericForm(const TestCase &input);

  const TestCase &result() const { return confirmed; }
  /// The verdict is not interesting if there was no time for one.
  const Verdict &verdict() const { return lastVerdict; }

private:
  /// Returns nothing if the compiler cannot print `ir`, or with `readsBack`
  /// cannot read what it printed.
  Expected<std::optional<std::string>> inCustomForm(StringRef ir,
                                                    bool readsBack);

  Oracle &oracle;
  Translator &translator;
  const Settings settings;
  bool emitsGenericForm = false;
  TestCase confirmed;
  Verdict lastVerdict;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_CONFIRMATION_H
