#include "reducer/explain/Rewrites.h"

#include "pipeline/worker/Protocol.h"
#include "reducer/explain/WatchedCompiler.h"
#include "support/Bisect.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// Returns whether the failure shows only after the harm has been done.
bool showsLate(const Failure &failure) {
  return failure.kind == Kind::Verifier || failure.kind == Kind::WrongResult ||
         llvm::any_of(failure.frames, [](StringRef frame) {
           return frame.contains("verifyInvariants");
         });
}

class RewriteFinder {
public:
  RewriteFinder(TestCase testCase, const Failure &failure,
                const OracleKind &oracle, const DetectorContext &original)
      : testCase(std::move(testCase)), failure(failure), oracle(oracle),
        compiler(original.compiler, {.pass = failure.outerPass}),
        context(original.on(compiler, silent)) {}

  Expected<Rewrite> find() {
    auto whole = run({.tracesOrigins = failure.isDiagnostic()});
    if (!whole)
      return whole.takeError();
    // A crash may end in another way from run to run, as with a huge
    // allocation.
    if (Failure watched = classify(*whole);
        !runsProgram(oracle.stage) &&
        (!watched || watched.isDiagnostic() != failure.isDiagnostic()))
      return cannotExplain(
          "the failure does not show while rewrites are watched");
    if (whole->rewrites == 0)
      return cannotExplain(
          failure.outerPass +
          " had applied no pattern, so its own code is at fault");
    if (whole->runningRewrite > 0)
      return show(whole->runningRewrite, /*ends=*/failure.isDiagnostic(),
                  failure.hitsLimit() ? "it was running at the limit"
                                      : "it was running at the failure");
    auto firstBad =
        showsLate(failure)
            ? findFirstBad(whole->rewrites)
            : cannotExplain("no pattern was running at the failure");
    if (firstBad)
      return show(*firstBad, /*ends=*/true,
                  "the result is good before it, and bad after it");
    if (whole->originRewrite == 0 || !firstBad.errorIsA<Rejection>())
      return firstBad.takeError();
    // The origin is the answer that the bisection could not give.
    llvm::consumeError(firstBad.takeError());
    return show(whole->originRewrite, /*ends=*/true,
                "it made the op that the error is about");
  }

private:
  Expected<Outcome> run(RewriteWatch watch) {
    watch.pass = failure.outerPass;
    compiler.watch = std::move(watch);
    return compiler.run({.input = testCase.reproducer},
                        context.limits.forFirstRun());
  }

  Expected<size_t> findFirstBad(size_t count) {
    auto detector = oracle.createDetector(context);
    if (!detector)
      return detector.takeError();
    auto isBad = [&](size_t limit) -> Expected<bool> {
      compiler.watch = {.pass = failure.outerPass, .limit = limit};
      auto found = (*detector)->detect(testCase, context.limits.forFirstRun());
      if (!found && !found.errorIsA<Rejection>())
        return found.takeError();
      if (found && (!*found || found->kind == failure.kind))
        return static_cast<bool>(*found);
      // A dialect conversion leaves illegal ops where a rewrite is skipped.
      return cannotExplain(
          "the rewrites of " + failure.outerPass +
          " cannot be bisected. Without some of them it ends in another way: " +
          (found ? found->headline() : takeReport(found.takeError()).message));
    };
    Expected<bool> needsNone = isBad(0);
    if (!needsNone)
      return needsNone.takeError();
    if (*needsNone)
      return cannotExplain("it fails without any of the patterns of " +
                           failure.outerPass +
                           ", so a fold or the pass's own code is at fault");
    return bisect(0, count, isBad);
  }

  /// A rewrite that `ends` is applied, so that its effect can be shown.
  Expected<Rewrite> show(size_t number, bool ends, StringRef why) {
    auto outcome =
        run({.limit = ends ? std::nullopt : std::optional(number - 1),
             .shown = number});
    if (!outcome)
      return outcome.takeError();
    // Printing may crash on IR that is halfway through a pass, so any part can
    // be the last.
    llvm::SmallVector<StringRef> parts;
    StringRef(outcome->output).split(parts, protocol::recordMark);
    parts.pop_back();
    if (parts.empty())
      return cannotExplain("the rewrites differ from run to run");
    parts.resize(4);
    static const Regex opName = R"re("([^"]+)"\()re";
    Regex::Match op = opName.find(parts[1]);
    return Rewrite{parts[0].str(), failure.pass,   op ? op[1].str() : "",
                   why.str(),      parts[2].str(), parts[3].str()};
  }

  const TestCase testCase;
  const Failure &failure;
  const OracleKind &oracle;
  Observer silent;
  WatchedCompiler compiler;
  const DetectorContext context;
};

} // namespace

Expected<Rewrite> findRewrite(const TestCase &testCase, const Failure &failure,
                              const OracleKind &oracle,
                              const DetectorContext &context) {
  return RewriteFinder(testCase, failure, oracle, context).find();
}

} // namespace trireduce
