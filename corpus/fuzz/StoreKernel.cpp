#include "corpus/fuzz/StoreKernel.h"

#include "corpus/triage/StoreCompilation.h"
#include "reducer/report/Quote.h"
#include "support/Files.h"

namespace trireduce {
namespace {

Whereabouts whereaboutsOf(const FailedKernel &failed, const FuzzRun &run) {
  Whereabouts where = run.whereaboutsOf(failed.round, /*isGenerated=*/true);
  where.target = failed.kernel.settings.target;
  return where;
}

InputKey keyOf(const FailedKernel &failed, const FuzzRun &run) {
  return {shortHash(
      failed.kernel.forCompiling().script + run.settings.conditions(), 16)};
}

/// Returns a report in the shape of Triton's bug template.
std::string reportOf(const FailedKernel &failed, StringRef script) {
  const std::optional<DeviceKind> &device = failed.judgement.device;
  const std::string &target = failed.kernel.settings.target;
  std::string headline = withoutDetail(failed.judgement.failure).headline(),
              text = quoteTitle(headline) + "### Describe the bug\n\n";
  text += device ? "This kernel is miscompiled. It is generated, and every "
                   "number in it is exact in its type.\n\n"
                 : "This script fails to compile. It needs no GPU.\n\n";
  text += quoteBlock(script, "python") + "\n" + quoteBlock(headline);
  if (device)
    text += "\nThat was seen without a GPU. This shows it again:\n\n" +
            quoteBlock(shellJoin({"tri-reduce", "check", "--target", target,
                                  "--device", nameOf(*device).str(), "--",
                                  "python", "repro.py"}),
                       "sh");
  return text + environmentSection(failed.compiler, target, /*torchVersion=*/"",
                                   "Found");
}

/// Adds the kernel's own text as the bucket's script. Its bytes stand for its
/// tokens, so that any script that has been through the editor is smaller.
Error addScript(const std::string &bucket, const FailedKernel &failed,
                bool isWhole, FuzzRun &run) {
  if (run.intake->hasScript(bucket))
    return Error::success();
  const Judgement &judgement = failed.judgement;
  std::string script =
      judgement.device
          ? failed.kernel.forLaunching(failed.compiler.name, judgement.failure,
                                       judgement.difference)
          : failed.kernel.forCompiling().script;
  return run.intake->addScript(bucket,
                               {.tokens = script.size(), .isWhole = isWhole},
                               script, reportOf(failed, script));
}

Expected<std::string> storeWrongResult(const FailedKernel &failed,
                                       FuzzRun &run) {
  const Judgement &judgement = failed.judgement;
  Whereabouts where = whereaboutsOf(failed, run);
  TriagedInput input{{where.origin,
                      {{{.reproducer = judgement.reproducer,
                         .provenance = {.launch = failed.kernel.launch()}}}}}};
  input.known = where;
  input.replay(run.settings.compilers,
               run.setupFor(judgement.failure, judgement.device.value()),
               run.compilers, run.observer);
  auto added = run.intake->add(input, keyOf(failed, run), run.secondsLeft());
  if (!added)
    return added.takeError();
  if (const BatchReplay &replay = input.replays.at(0); added->buckets.empty())
    return notRepeated(replay.error ? replay.error->message
                                    : "its IR passes when it is replayed");
  if (Error error = addScript(added->bucket(), failed, /*isWhole=*/false, run))
    return error;
  run.noteFind(added->bucket(), judgement.failure);
  return added->bucket();
}

/// The script runs as a user would run it, which also gives the failing IR.
Expected<std::string> storeCrash(const FailedKernel &failed, FuzzRun &run) {
  const Failure &failure = failed.judgement.failure;
  Whereabouts where = whereaboutsOf(failed, run);
  std::string script = failed.kernel.forCompiling().script;
  auto folder = TempFolder::create();
  if (Error error = folder ? writeFile(folder->file("generated.py"), script)
                           : folder.takeError())
    return error;
  Setup setup = run.setupFor(failure, DeviceKind::Cpu);
  BatchObserver details(run.observer, where.origin);
  auto program = CapturedProgram::run(
      {.command = {failed.compiler.path, folder->file("generated.py")}}, setup,
      details);
  if (Error error = program ? program->classify(run.settings.compilers.at(0),
                                                setup, run.compilers, details)
                            : program.takeError())
    return error;
  if (program->failures.empty())
    return notRepeated("its script ends with " + program->describeStatus());
  // A report would point to these in a program that its reader does not have.
  Compilation &compilation = program->compilations[program->lead()];
  compilation.config.clear();
  compilation.origins.clear();
  compilation.calls.clear();
  bool reducesScript = !failed.judgement.needsValidKernel();
  auto stored =
      storeCompilation({*program, program->failures[0], program->lead(),
                        where.origin, where, keyOf(failed, run), setup,
                        [&] { return run.secondsLeft(); }, reducesScript},
                       *run.intake);
  if (!stored)
    return stored.takeError();
  if (stored->bucket == noBucket)
    return notRepeated("its IR could not be reduced");
  if (Error error =
          addScript(stored->bucket, failed, /*isWhole=*/reducesScript, run))
    return error;
  run.noteFind(stored->bucket, failure,
               stored->script.empty() ? script : stored->script);
  return stored->bucket;
}

} // namespace

Expected<std::string> storeReduced(const FailedKernel &failed, FuzzRun &run) {
  return failed.judgement.device ? storeWrongResult(failed, run)
                                 : storeCrash(failed, run);
}

Error storeWhole(const FailedKernel &failed, FuzzRun &run) {
  std::string bucket = Problem::of(failed.judgement.failure).bucket();
  if (!run.finds.contains(bucket))
    if (Error error = addScript(bucket, failed, /*isWhole=*/true, run))
      return error;
  return countIn(bucket, failed, run);
}

Error countIn(const std::string &bucket, const FailedKernel &failed,
              FuzzRun &run) {
  const Judgement &judgement = failed.judgement;
  run.noteFind(bucket, judgement.failure,
               judgement.device ? "" : failed.kernel.forCompiling().script);
  return run.intake->count(bucket, judgement.failure, failed.compiler,
                           whereaboutsOf(failed, run), keyOf(failed, run));
}

} // namespace trireduce
