#include "tools/Intake.h"

#include "corpus/triage/Identity.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Output.h"
#include "tools/Publish.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {

std::string versionOf(const Options &options, const Compiler::Info &compiler) {
  return compiler.name +
         (options.label.empty() ? "" : " (" + options.label + ")");
}

std::string mannerOf(const Options &options) {
  return llvm::formatv(
      "{0}",
      json::Value(json::Array{
          jsonTexts(options.pythons), jsonTexts(options.optArguments),
          jsonTexts(builtinSettings(options).flags),
          jsonTexts(options.target.options),
          jsonTexts({options.opt, options.worker, options.label, options.oracle,
                     options.target.name, options.pipeline.value_or("")}),
          options.noReplay, options.noReduce, options.trustsOptions,
          options.allowUnregistered, options.timeout.value_or(0),
          options.megabytes}));
}

Expected<Intake> Intake::open(const Options &options, Compilers &compilers) {
  auto store = openStore(options, /*create=*/true);
  if (!store)
    return store.takeError();
  Intake intake(std::move(*store), compilers);
  for (Bucket &bucket : intake.store.buckets([](StringRef /*path*/) {})) {
    const Event &reduced = bucket.reduced;
    bucket.aliases.insert(bucket.id);
    for (const std::string &id :
         bucket.isReduced() ? bucket.aliases : std::set<std::string>()) {
      intake.smallest[id] = {reduced.number("passes"), reduced.number("ops"),
                             reduced.flag("stopped_early")};
      intake.triesLeft[id] = reduced.flag("stopped_early") ? 1 : 0;
    }
  }
  return intake;
}

Error Intake::noteForm(const std::string &bucket, const Reduction &reduction) {
  std::string form = reducedFormHash(reduction);
  return form.empty() || !forms.insert(bucket + form).second
             ? Error::success()
             : store.addNote(
                   Event::now("formed", bucket, json::Object{{"form", form}}));
}

Error Intake::save(const std::string &bucket, const Session &session,
                   const Triaged &input) {
  const Reduction &reduction = session.reduction;
  std::tuple size(reduction.after.passes, reduction.after.ops,
                  reduction.stoppedEarly);
  if (auto known = smallest.find(bucket);
      known != smallest.end() && known->second <= size)
    return Error::success();
  smallest[bucket] = size;
  std::string text = reduction.result.str();
  auto folder = store.addFolder(
      bucket, shortHash(text + (session.launch ? input.path : ""), 12));
  if (!folder)
    return folder.takeError();
  if (Error error = writeResult(store.pathOf(*folder) + "/reproducer.mlir",
                                reduction.result, session.launch))
    return error;
  if (Error error = writeFile(store.pathOf(*folder) + "/report.md",
                              session.report().markdown()))
    return error;
  const Options &options = input.loaded.options;
  Target target = session.compiler.codegen.value_or(Target());
  return store.addNote(Event::now(
      "reduced", bucket,
      json::Object{
          {"folder", *folder},
          {"passes", reduction.after.passes},
          {"ops", reduction.after.ops},
          {"bytes", text.size()},
          {"stopped_early", reduction.stoppedEarly},
          {"flaky", session.inputRate.has_value()},
          {"megabytes", session.limits.megabytes},
          {"failure", Problem::of(session.failure).bucket()},
          {"pass", jsonText(session.failure.pass)},
          {"oracle", options.oracle},
          {"target", jsonText(target.name)},
          {"compile_options", jsonTexts(target.options)},
          {"unregistered",
           llvm::is_contained(session.compiler.optCommand, unregisteredFlag)},
          {"timeout", session.failure.kind == Failure::Kind::Hang
                          ? json::Value(session.limits.seconds)
                          : nullptr}}));
}

Expected<std::string> Intake::classify(const Triaged &input,
                                       const Check &check) {
  std::string bucket = Problem::of(check.failure).bucket();
  Loaded loaded = input.loaded;
  bool generic = isGeneric(check.failure);
  // Another input of the bucket may be reduced where this one cannot.
  constexpr int tries = 3;
  int &left = triesLeft.try_emplace(bucket, tries).first->second;
  if (loaded.options.noReduce || !check.failure.isInPipeline() ||
      (!generic && left == 0))
    return bucket;
  std::string hash =
      shortHash(bucket + loaded.choices()[0]->reproducer.str(), 16);
  if (auto known = reducedBefore.find(hash); known != reducedBefore.end())
    return known->second;

  Options &options = loaded.options;
  bool endsWithTheRun =
      options.maxTime && *options.maxTime < options.reduceTime;
  options.pythons = {check.python};
  options.noFinds = true;
  options.maxTime = endsWithTheRun ? options.maxTime : options.reduceTime;
  auto session = Session::search(loaded, compilers, "", /*passesOnly=*/false);
  if (wasInterrupted()) {
    llvm::consumeError(session.takeError());
    return interrupted();
  }
  left = session ? 0 : std::max(left - 1, 0);
  if (!session) {
    printWarning(input.path +
                 " is not reduced: " + takeReport(session.takeError()).message);
    return reducedBefore[hash] = bucket;
  }
  // Half a reduction depends on the clock, and so cannot name a bucket.
  if (generic && !session->reduction.stoppedEarly) {
    bucket = bucketOf(session->failure, session->reduction);
    if (Error error = noteForm(bucket, session->reduction))
      return error;
  } else if (generic && endsWithTheRun) {
    return "none";
  }
  if (Error error = save(bucket, *session, input))
    return error;
  return reducedBefore[hash] = bucket;
}

Expected<std::string> Intake::add(const Triaged &input, StringRef key) {
  const Check *check = input.failing();
  Problem problem =
      check ? Problem::of(check->failure) : input.loaded.diagnosis.lead();
  std::string bucket = problem.bucket();
  if (check)
    if (Error error = classify(input, *check).moveInto(bucket))
      return error;
  bool passes = std::ranges::any_of(
      input.checks, [](const Check &one) { return one.status == "passes"; });
  if (bucket == "none" && !input.loaded.input.found.empty() &&
      (check || !passes))
    return bucket;
  if (wasInterrupted())
    return interrupted();
  json::Object fields{
      {"path", jsonText(input.path)},
      {"stage", nameOf(problem.stage)},
      {"kind", problem.failure ? nameOf(problem.failure.kind) : ""},
      {"pass", jsonText(problem.failure.pass)},
      {"cause", printable(problem.cause, 990)}};
  if (check) {
    fields["compiler"] =
        jsonText(versionOf(input.loaded.options, check->compiler));
    fields["result"] = "fails";
  }
  if (Error error =
          store.addSighting(key, Event::now("seen", bucket, std::move(fields))))
    return error;
  return bucket;
}

} // namespace trireduce
