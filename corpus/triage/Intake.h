#ifndef TRI_REDUCE_CORPUS_TRIAGE_INTAKE_H
#define TRI_REDUCE_CORPUS_TRIAGE_INTAKE_H

#include "corpus/store/Publish.h"
#include "corpus/triage/InputFailures.h"
#include "corpus/triage/Ledger.h"
#include "reducer/driver/ReduceLoaded.h"
#include "reducer/report/ScriptReport.h"

namespace trireduce {

/// Puts failures into a store, and reduces those that it has to.
class Intake {
public:
  /// `settings`, `compilers` and `observer` have to outlive it. `visit` is
  /// called with each bucket that the store has, whose aliases include its id.
  static Expected<Intake>
  open(const StoreRequest &request, const BatchSettings &settings,
       CompilerCache &compilers, Observer &observer,
       llvm::function_ref<void(const Bucket &)> visit = {});

  /// What has become of one input.
  struct Result {
    /// Returns the bucket of its first failure, or `noBucket`.
    std::string bucket() const {
      return buckets.empty() ? noBucket.str() : buckets[0];
    }

    /// Each of its failures that is in the store has one of each.
    std::vector<std::string> buckets, sightingKeys;
    /// It is false if a later run can do more.
    bool isDone = true;
    /// Whether one with more time for a reduction can.
    bool wasCutShort = false;
  };

  /// Records each failure of `input` that is not counted yet. `secondsLeft` is
  /// the time until the whole run ends. Fails only if the store cannot be
  /// written, or on an interrupt.
  Expected<Result> add(const TriagedInput &input, const InputKey &key,
                       std::optional<double> secondsLeft = {});

  bool hasScript(const std::string &bucket) const {
    return scripted.contains(bucket);
  }
  /// The folder of `added` is chosen here.
  Error addScript(const std::string &bucket, Scripted added, StringRef text,
                  StringRef report);

  /// Counts a failure whose bucket is known without a replay.
  Error count(const std::string &bucket, const Failure &failure,
              const Compiler::Info &compiler, Whereabouts where,
              const InputKey &key);

  const Store store;
  const BatchSettings &settings;
  CompilerCache &compilers;
  Observer &observer;
  /// What the machine lacked for an input that was therefore not recorded.
  std::optional<ErrorReport> shortage;

private:
  Intake(Store store, const BatchSettings &settings, CompilerCache &compilers,
         Observer &observer)
      : store(std::move(store)), settings(settings), compilers(compilers),
        observer(observer) {}

  /// One failure on its way into the store.
  struct Arrival {
    const TriagedInput &input;
    const InputFailure &failure;
    std::optional<double> secondsLeft;
    /// It is empty if the failure has to wait for a later run.
    std::string bucket;
    /// Whether it has a sighting already, which fixes its bucket.
    bool isCounted = false;
    bool isDone = true, wasCutShort = false;
  };

  Error addFailure(Arrival arrival, InputKey &key, Result &result);
  Error findEarlier(Arrival &arrival, InputKey &key, std::string &sightingKey);
  Error inherit(const std::string &bucket, const std::string &shared);
  Error reduce(Arrival &arrival);
  Error noteForm(const std::string &bucket, const Reduction &reduction);
  Error save(const std::string &bucket, const ReduceResult &result,
             StringRef inputName);

  /// The smallest reduction of each bucket.
  std::map<std::string, Reduced> smallest;
  /// How many more of each bucket's inputs may be reduced, where that is not
  /// the full number.
  std::map<std::string, int> triesLeft;
  /// The buckets that are no news, each with the URL of its issue or "".
  std::map<std::string, std::string> urlsOfTold;
  /// The buckets that have a script.
  std::set<std::string> scripted;
  /// The buckets and forms that this run has noted.
  std::set<std::string> forms;
  /// The buckets of the reproducers that this run has reduced, by their hash.
  std::map<std::string, std::string> reducedBefore;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_INTAKE_H
