#include "tools/Intake.h"

#include "corpus/Identity.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Output.h"
#include "tools/Publish.h"

namespace trireduce {

std::string versionOf(const Options &options, const Compiler::Info &compiler) {
  return compiler.name +
         (options.label.empty() ? "" : " (" + options.label + ")");
}

Expected<Intake> Intake::open(const Options &options, Compilers &compilers) {
  auto store = openStore(options, /*create=*/true);
  if (!store)
    return store.takeError();
  Intake intake(std::move(*store), compilers);
  for (const Bucket &bucket : intake.store.buckets([](StringRef /*path*/) {}))
    if (!bucket.reduced.fields.empty()) {
      intake.smallest[bucket.id] = {bucket.reduced.number("passes"),
                                    bucket.reduced.number("ops")};
      if (bucket.reduced.fields.getBoolean("stopped_early") != true)
        intake.settled.insert(bucket.id);
    }
  return intake;
}

Error Intake::save(const std::string &bucket, const Session &session,
                   const Triaged &input) {
  const Reduction &reduction = session.reduction;
  std::pair size(reduction.after.passes, reduction.after.ops);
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
          {"passes", size.first},
          {"ops", size.second},
          {"bytes", text.size()},
          {"stopped_early", reduction.stoppedEarly},
          {"form", isGeneric(session.failure) ? formOf(reduction) : ""},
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
  if (loaded.options.noReduce || !check.failure.isInPipeline() ||
      (!generic && !settled.insert(bucket).second))
    return bucket;
  std::string hash =
      shortHash(bucket + loaded.choices()[0]->reproducer.str(), 16);
  if (auto known = reducedBefore.find(hash); known != reducedBefore.end())
    return known->second;

  loaded.options.pythons = {check.python};
  loaded.options.noFinds = true;
  loaded.options.maxTime = loaded.options.reduceTime;
  auto session = Session::search(loaded, compilers, "", /*passesOnly=*/false);
  if (wasInterrupted()) {
    llvm::consumeError(session.takeError());
    return interrupted();
  }
  if (!session) {
    settled.erase(bucket);
    printWarning(input.path +
                 " is not reduced: " + takeReport(session.takeError()).message);
    return bucket;
  }
  if (generic)
    bucket = reducedBefore[hash] =
        bucketOf(session->failure, session->reduction);
  if (Error error = save(bucket, *session, input))
    return error;
  return bucket;
}

Expected<std::string> Intake::add(const Triaged &input, StringRef key) {
  const Check *check = input.failing();
  Problem problem =
      check ? Problem::of(check->failure) : input.loaded.diagnosis.lead();
  std::string bucket = problem.bucket();
  if (check)
    if (Error error = classify(input, *check).moveInto(bucket))
      return error;
  // With a compiler, a later run can do more for this input.
  if (bucket == "none" && !input.loaded.input.found.empty() &&
      (input.checks.empty() || input.checks[0].lacksCompiler))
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
