#include "reducer/explain/Workarounds.h"

#include "reducer/explain/ChangeTable.h"
#include "reducer/explain/FormRunner.h"
#include "reducer/explain/WorkaroundModule.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Kind = Change::Kind;

constexpr size_t mostOffered = 3, mostPairs = 40, mostConfigs = 8;

/// Returns the changes that turn the failing compilation into one with
/// `config`, or nothing if a module cannot spell one of them.
std::optional<Changes> changesTo(const Config &config, const Tuning &tuning) {
  Changes changes;
  for (const auto &[name, value] : config) {
    bool isConstexpr = tuning.constexprs.contains(name);
    const Config &now = isConstexpr ? tuning.constexprs : tuning.options;
    if (!isPlainLiteral(value))
      return std::nullopt;
    if (auto entry = now.find(name);
        entry == now.end() || entry->second != value)
      changes.push_back(
          {isConstexpr ? Kind::Constexpr : Kind::Option, name, value});
  }
  return changes;
}

/// Before Triton 3.5, passes run on a thread that cannot call into Python, so a
/// module cannot step in.
bool canSkipPatterns(const Subject &subject) {
  return subject.version().empty() ||
         parseRelease(subject.version()) >= llvm::VersionTuple(3, 5);
}

class WorkaroundSearch {
public:
  WorkaroundSearch(const Subject &subject, const WorkaroundSettings &settings,
                   CompilerCache &compilers, Observer &observer)
      : subject(subject), settings(settings), observer(observer),
        runner(subject, subject.compiler.choice, compilers) {}

  Expected<std::vector<Workaround>> run() {
    // The front end runs before any option or pass counts.
    if (subject.failure.isInFrontEnd()) {
      if (Error error = tryOtherConfigs())
        return error;
      if (offered.empty())
        return cannotExplain("the front end fails, so the kernel or its "
                             "arguments have to change. `tri-reduce -- "
                             "COMMAND` names the line and the value at fault");
      return std::move(offered);
    }
    if (Error error = trySingly(changesFor(subject)))
      return error;
    if (Error error = tryOtherConfigs())
      return error;
    if (Error error = trySingly(omissions()))
      return error;
    if (offered.empty())
      if (Error error = tryPairs())
        return error;
    if (!offered.empty())
      return std::move(offered);
    if (tried == 0 && !settings.shouldStop())
      return cannotExplain("there is no option to change, and no pass that the "
                           "kernel can do without");
    std::string reason = "nothing works, in " + countOf(tried, "trial");
    if (settings.shouldStop())
      reason += ". --max-time ended the search";
    else if (untriedPairs > 0)
      reason += ". " + countOf(untriedPairs, "pair") + " went untried";
    if (const KernelForm &form = subject.forms[0];
        form.kind != KernelForm::Kind::Source && !subject.version().empty() &&
        !isTtir(form.testCase.reproducer.ir))
      reason += ". Options change little this late in a compilation, so give "
                "the program too";
    return cannotExplain(reason);
  }

private:
  using Visit = llvm::function_ref<Error(size_t, const FormResult &)>;

  std::string describeAll(const Changes &changes) const {
    std::vector<std::string> texts;
    for (const Change &change : changes)
      texts.push_back(describe(change, subject));
    return llvm::join(texts, "; and ");
  }

  /// Runs the kernel under each of `trials` side by side, and visits the
  /// results in order, until enough workarounds are known.
  Error runEach(ArrayRef<Changes> trials, Visit visit) {
    struct Answer {
      FormResult result;
      std::optional<ErrorReport> error;
    };
    // A trial is given up once a cheaper one has settled the same thing.
    std::vector<std::atomic<bool>> isMoot(trials.size());
    size_t next = 0;
    auto isOver = [&] {
      return offered.size() >= mostOffered || settings.shouldStop();
    };
    return forEachInOrder(
        settings.jobs,
        [&](size_t index) { return index < trials.size() && !isOver(); },
        [&](size_t index) {
          Answer answer;
          Cancelled cancelled = [&] {
            return isMoot[index] || settings.shouldStop();
          };
          if (Error error =
                  cancelled()
                      ? interrupted()
                      : runner.run(subject.forms[0], trials[index], cancelled)
                            .moveInto(answer.result))
            answer.error = takeReport(std::move(error));
          return answer;
        },
        [&](const Answer &answer) -> Error {
          size_t index = next++;
          if (wasInterrupted())
            return interrupted();
          if (isMoot[index] ||
              (answer.error && answer.error->code == ExitCode::Interrupted))
            return Error::success();
          if (answer.error && !answer.error->isRejection)
            return answer.error->toError();
          ++tried;
          const Failure &failure = answer.result.failure;
          observer.onDetail(describeAll(trials[index]) + ": " +
                            (answer.error ? answer.error->message
                             : failure    ? failure.headline()
                                          : "it passes"));
          size_t before = offered.size();
          Error error =
              answer.error ? Error::success() : visit(index, answer.result);
          for (size_t later = next;
               later < trials.size() && offered.size() > before; ++later)
            if (offered.size() >= mostOffered || trials[later].size() > 1 ||
                trials[later][0].competesWith(trials[index][0]))
              isMoot[later] = true;
          return error;
        });
  }

  Error trySingly(const Changes &changes) {
    std::vector<Changes> trials;
    for (const Change &change : changes)
      trials.push_back({change});
    return runEach(trials, [&](size_t index, const FormResult &result) {
      if (!result.failure)
        return offer(trials[index], result);
      bool movesFailure = !subject.showsAs(result.failure);
      failedAlone.push_back(
          {changes[index], movesFailure ? result.failure : Failure()});
      return Error(Error::success());
    });
  }

  /// Keeps, of the autotuner's configs, the nearest ones that work.
  Error tryOtherConfigs() {
    const Tuning &tuning = subject.tuning;
    // An autotuner passes over a config that runs out of resources by itself.
    if (subject.forms[0].kind != KernelForm::Kind::Source || subject.resource)
      return Error::success();
    std::vector<std::pair<Changes, const Config *>> others;
    for (const Config &config : tuning.configs)
      if (auto changes = changesTo(config, tuning);
          changes && !changes->empty())
        others.emplace_back(std::move(*changes), &config);
    std::ranges::stable_sort(
        others, {}, [](const auto &other) { return other.first.size(); });
    others.resize(std::min(others.size(), mostConfigs));
    Change keep{Kind::Configs};
    FormResult working;
    if (Error error =
            runEach(llvm::to_vector(llvm::make_first_range(others)),
                    [&](size_t index, const FormResult &result) {
                      if (!result.failure) {
                        keep.keptConfigs.push_back(*others[index].second);
                        working = result;
                      }
                      return Error::success();
                    }))
      return error;
    keep.cost = "the autotuner chooses among " +
                std::to_string(keep.keptConfigs.size()) + " of its " +
                countOf(tuning.configs.size(), "config") +
                ", and may miss the fastest";
    return keep.keptConfigs.empty() ? Error::success() : offer({keep}, working);
  }

  /// Returns the change that leaves `pass` out, if that is allowed and
  /// possible.
  std::optional<Change> omissionOf(const std::string &pass) const {
    const Reproducer &reproducer = subject.forms[0].testCase.reproducer;
    if (subject.compiler.hasTritonStages && !isOptionalPass(pass))
      return std::nullopt;
    Change change{
        Kind::Pass, pass, "",
        "the kernel goes without what that pass does for it, and with a "
        "pipeline that the compiler's own tests do not run"};
    if (!subject.compiler.hasTritonStages)
      return change;
    Expected<Compiler &> compiler =
        runner.open({KernelForm::Kind::AsGiven, {reproducer}});
    auto built =
        compiler ? compiler->build(pass, reproducer) : compiler.takeError();
    if (!built)
      observer.onDetail(pass +
                        " cannot be left out: " + toString(built.takeError()));
    if (!built || built->bindings.size() != 1)
      return std::nullopt;
    change.value = built->bindings[0];
    return change;
  }

  /// The pattern comes first, then the blamed pass, then those that lead to it.
  Changes omissions() const {
    Changes changes;
    if (offered.size() >= mostOffered || subject.resource)
      return changes;
    if (const std::optional<Rewrite> &rewrite = settings.rewrite;
        rewrite && !rewrite->pattern.empty() && canSkipPatterns(subject) &&
        isOptionalPass(rewrite->pass))
      changes.push_back({Kind::Pattern, rewrite->pattern, "",
                         "the kernel goes without that one rewrite"});
    std::vector<std::string> passes = settings.neededPasses;
    passes.push_back(subject.failure.outerPass);
    constexpr size_t mostPasses = 3;
    size_t count = 0;
    for (const std::string &pass : llvm::reverse(passes))
      if (count < mostPasses && !pass.empty() &&
          std::ranges::find(changes, pass, &Change::name) == changes.end())
        if (std::optional<Change> change = omissionOf(pass)) {
          changes.push_back(std::move(*change));
          ++count;
        }
    return changes;
  }

  /// A change that moves the failure has mended something, so its pairs come
  /// first.
  Error tryPairs() {
    std::vector<Changes> promising, others;
    for (auto [index, first] : llvm::enumerate(failedAlone)) {
      for (const auto &second : ArrayRef(failedAlone).drop_front(index + 1))
        if (!first.change.competesWith(second.change))
          (first.movedTo || second.movedTo ? promising : others)
              .push_back({first.change, second.change});
      if (const std::string &pass = first.movedTo.outerPass;
          !pass.empty() && llvm::none_of(failedAlone, [&](const auto &known) {
            return known.change.name == pass;
          }))
        if (std::optional<Change> omission = omissionOf(pass))
          promising.push_back({first.change, std::move(*omission)});
    }
    llvm::append_range(promising, others);
    untriedPairs = promising.size() - std::min(promising.size(), mostPairs);
    promising.resize(promising.size() - untriedPairs);
    if (!promising.empty())
      observer.onProgress("  No single change works; trying " +
                          countOf(promising.size(), "pair") + ".");
    return runEach(promising, [&](size_t index, const FormResult &result) {
      return result.failure ? Error(Error::success())
                            : offer(promising[index], result);
    });
  }

  std::string describeReach(const FormResult &result) const {
    if (result.isUnlinked)
      return "the whole kernel compiles, but " + unlinkedPhrase.str();
    if (result.reachedBinary)
      return "the whole kernel compiles to a binary";
    return subject.compiler.hasTritonStages
               ? "its passes succeed, but it has no --target for a binary"
               : "the whole pipeline succeeds";
  }

  Error offer(const Changes &changes, const FormResult &result) {
    Workaround workaround{.text = describeAll(changes),
                          .hasCheckedResults = result.hasCheckedResults};
    for (const Change &change : changes)
      workaround.cost +=
          (workaround.cost.empty() ? "" : "; and ") + change.cost;
    // A module cannot make the grid follow a tile's size.
    if (!subject.version().empty() &&
        !llvm::is_contained(
            llvm::map_range(changes, std::mem_fn(&Change::kind)),
            Kind::Constexpr))
      if (Error error = writeWorkaroundModule(subject, changes)
                            .moveInto(workaround.module))
        return error;
    ProgramTrial trial{.whyUnchecked = result.whyUnchecked};
    // Once results are known to be right, one run shows that modules take
    // effect.
    bool isWorthRunning = programLaunches && !result.isUnlinked &&
                          (offered.empty() || !result.hasCheckedResults);
    if (settings.tryInProgram && !workaround.module.empty() && isWorthRunning) {
      if (Error error =
              settings.tryInProgram(changes, workaround.module).moveInto(trial))
        return error;
      if (!trial.objection.empty()) {
        observer.onProgress("  It is no help to " + workaround.text + ": " +
                            trial.objection);
        return Error::success();
      }
      programLaunches = trial.launches;
      workaround.hasCheckedResults |= trial.hasCheckedResults;
    }
    if (trial.whyUnchecked.empty())
      trial.whyUnchecked = result.isUnlinked ? "it cannot be launched here"
                           : settings.tryInProgram && programLaunches
                               ? "the program has to be changed first"
                               : "there is no launch";
    workaround.verified =
        describeReach(result) +
        (workaround.hasCheckedResults
             ? ", and its results are right"
             : "; its results were not checked: " + trial.whyUnchecked);
    observer.onProgress("  It works to " + workaround.text);
    offered.push_back(std::move(workaround));
    return Error::success();
  }

  struct FailedChange {
    Change change;
    /// It is empty if the failure stayed as it was.
    Failure movedTo;
  };

  const Subject &subject;
  const WorkaroundSettings &settings;
  Observer &observer;
  const FormRunner runner;
  std::vector<Workaround> offered;
  std::vector<FailedChange> failedAlone;
  size_t tried = 0, untriedPairs = 0;
  bool programLaunches = true;
};

} // namespace

Expected<std::vector<Workaround>>
findWorkarounds(const Subject &subject, const WorkaroundSettings &settings,
                CompilerCache &compilers, Observer &observer) {
  if (lacksLinker(subject.failure))
    return cannotExplain("no kernel can be linked on this machine. Point "
                         "TRITON_HIP_LLD_PATH at a recent ld.lld");
  const KernelForm &whole = subject.forms[0];
  if (whole.testCase.reproducer.needsTriton() &&
      !runsProgram(subject.oracle->stage)) {
    if (!subject.compiler.hasTritonStages)
      return cannotExplain(
          "an --opt tool cannot take the kernel to a binary. Give --python");
    if (whole.testCase.reproducer.settings.target.empty())
      return cannotExplain("the IR names no GPU, so it cannot be taken to a "
                           "binary. Give --target");
  }
  return WorkaroundSearch(subject, settings, compilers, observer).run();
}

} // namespace trireduce
