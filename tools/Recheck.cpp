/// `tri-reduce recheck`.

#include "support/Interrupt.h"
#include "support/Parallel.h"
#include "tools/Intake.h"
#include "tools/Output.h"
#include "tools/Publish.h"

namespace trireduce {
namespace {

/// The options under which the bucket was reduced, where none are given.
Options optionsFor(Options options, const Event &reduced) {
  if (options.megabytes == Limits().megabytes &&
      reduced.number("megabytes") > 0)
    options.megabytes = reduced.number("megabytes");
  options.oracle = reduced.text("oracle");
  options.target = {reduced.text("target").str()};
  if (const json::Array *list = reduced.fields.getArray("compile_options"))
    for (const json::Value &option : *list)
      options.target.options.push_back(option.getAsString().value_or("").str());
  options.allowUnregistered |= reduced.flag("unregistered");
  options.timeout =
      options.timeout ? options.timeout : reduced.fields.getNumber("timeout");
  return options;
}

StringRef resultOf(const Check &check, const Bucket &bucket) {
  const Event &reduced = bucket.reduced;
  StringRef kind = bucket.first.text("kind");
  if (!check.failure && !check.compiler.mayHaveAssertions &&
      (kind == "assertion" || kind == "unreachable"))
    return "cannot-replay";
  if (!check.failure)
    return check.status;
  // Messages change between releases more often than bugs do.
  bool isSame =
      Problem::of(check.failure).bucket() == reduced.text("failure") ||
      check.failure.pass == reduced.text("pass");
  return isSame ? "fails" : "different";
}

} // namespace

Expected<ExitCode> recheckCommand(const Options &options) {
  auto store = openStore(options, /*create=*/false);
  if (!store)
    return store.takeError();
  std::vector<Bucket> buckets = store->buckets([](StringRef /*path*/) {});
  std::erase_if(buckets, [&](const Bucket &bucket) {
    if (!bucket.isReduced() || options.pythons.empty())
      return !bucket.isReduced();
    // A Triton says nothing of another compiler's bugs.
    auto reproducer = llvm::expectedToOptional(
        Reproducer::parse(store->reproducerOf(bucket)));
    return reproducer && !reproducer->needsTriton();
  });
  Compilers compilers;
  auto replay = [&](size_t index) {
    const Event &reduced = buckets[index].reduced;
    return std::pair(index,
                     Triaged::read(optionsFor(options, reduced), compilers,
                                   store->pathOf(reduced.text("folder")) +
                                       "/reproducer.mlir"));
  };
  std::string lacking;
  auto record = [&](const std::pair<size_t, Triaged> &replayed) -> Error {
    const Bucket &bucket = buckets[replayed.first];
    if (!replayed.second.error.empty())
      printWarning(replayed.second.error);
    for (const Check &check : replayed.second.checks) {
      if (wasInterrupted())
        return interrupted();
      if (check.lacksCompiler) {
        lacking = check.reason;
        continue;
      }
      std::string version = versionOf(options, check.compiler);
      StringRef result = resultOf(check, bucket);
      bool isAside = &check != &replayed.second.checks.back() ||
                     (result == "passes" && bucket.reduced.flag("flaky"));
      printProgress(
          options,
          bucket.id + " on " + version + ": " + result +
              (check.reason.empty()
                   ? ""
                   : " (" +
                         printable(StringRef(check.reason).split('\n').first,
                                   240) +
                         ")"));
      if (Error error = store->addNote(
              Event::now("checked", bucket.id,
                         json::Object{{"compiler", jsonText(version)},
                                      {"result", result.str()},
                                      {"aside", isAside}})))
        return error;
    }
    return Error::success();
  };
  if (Error error = forEachInOrder(
          options.jobs, [&](size_t index) { return index < buckets.size(); },
          replay, record))
    return error;
  if (!lacking.empty())
    printWarning("some buckets were not checked: " + lacking);
  return finish(
      options, *store,
      {.code = lacking.empty() ? ExitCode::Success : ExitCode::Missing});
}

} // namespace trireduce
