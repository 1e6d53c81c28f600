#include "corpus/triage/TriagedInput.h"

#include "reducer/driver/Prepare.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

Error replayOn(const TriagedInput &input, CompilerCache &compilers,
               Observer &observer, BatchReplay &replay) {
  const LoadedInput &loaded = input.loaded;
  if (loaded.choices().empty())
    return badInput("the reproducer is " +
                    loaded.input.reproducers[0].describe());
  Preparer preparer(loaded, replay.choice, input.setup, compilers, observer);
  Expected<Compiler &> compiler = preparer.compilerFor(*loaded.choices()[0]);
  if (!compiler)
    return compiler.takeError();
  replay.compiler = compiler->info();
  auto prepared = preparer.prepareFailing();
  if (!prepared)
    return prepared.takeError();
  const ResolvedPipeline &resolved = prepared->resolved;
  replay.skippedPasses = resolved.unknownPasses;
  if (Error error = preparer.detect(*prepared).moveInto(replay.failure))
    return error;
  if (!replay.failure && !replay.skippedPasses.empty())
    return asRejection(missing("not reproduced on this version: " +
                               resolved.describeUnknownPasses(*compiler)));
  if (const Problem &logged = loaded.diagnosis.lead();
      logged.stage != Stage::None)
    replay.agreement = compare(logged, replay.failure);
  return Error::success();
}

} // namespace

StringRef BatchReplay::status() const {
  if (error)
    return "cannot-replay";
  if (agreement)
    return nameOf(*agreement);
  return failure ? "fails" : "passes";
}

bool isMachinesFault(const std::optional<ErrorReport> &error) {
  return error && error->code == ExitCode::Missing && !error->isRejection;
}

TriagedInput TriagedInput::read(const std::string &path,
                                const CompilerChoice &choice,
                                const Setup &setup) {
  auto loaded = loadFile(path, choice, setup);
  if (!loaded)
    return {{path}, takeReport(loaded.takeError())};
  return {std::move(*loaded)};
}

void TriagedInput::replay(ArrayRef<CompilerChoice> choices, const Setup &given,
                          CompilerCache &compilers, Observer &observer) {
  if (loaded.input.reproducers.empty())
    return;
  setup = given;
  setup.skipsUnknownPasses = true;
  // A folder may hold upstream IR beside Triton's.
  bool needsTriton = loaded.input.reproducers[0].reproducer.needsTriton();
  BatchObserver details(observer, loaded.name);
  for (CompilerChoice choice : needsTriton ? choices : choices.take_front()) {
    if (!needsTriton)
      choice.python.clear();
    BatchReplay &replay =
        replays.emplace_back(BatchReplay{choice, {.path = choice.python}});
    if (Error failed = replayOn(*this, compilers, details, replay))
      replay.error = takeReport(std::move(failed));
  }
  // A bare reproducer says nothing itself.
  if (failing() && loaded.diagnosis.problems.empty())
    loaded.diagnosis.problems.push_back(Problem::of(failing()->failure));
}

const BatchReplay *TriagedInput::failing() const {
  auto found = llvm::find_if(replays, [](const BatchReplay &replay) {
    return static_cast<bool>(replay.failure);
  });
  return found == replays.end() ? nullptr : &*found;
}

} // namespace trireduce
