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
  replay.reproducer = loaded.numberOf(*loaded.choices()[0]) - 1;
  Preparer preparer(loaded, replay.choice, input.setup, compilers, observer);
  Expected<Compiler &> compiler = preparer.compilerFor(*loaded.choices()[0]);
  if (!compiler)
    return compiler.takeError();
  replay.compiler = compiler->info();
  auto prepared = preparer.prepareFailing();
  if (!prepared)
    return prepared.takeError();
  replay.reproducer = loaded.numberOf(*prepared->source) - 1;
  replay.compiler = prepared->compiler->info();
  const ResolvedPipeline &resolved = prepared->resolved;
  replay.skippedPasses = resolved.unknownPasses;
  if (Error error = preparer.detect(*prepared).moveInto(replay.failure))
    return error;
  if (!replay.failure && !replay.skippedPasses.empty())
    return asRejection(missing("not reproduced on this version: " +
                               resolved.describeUnknownPasses(*compiler)));
  if (const Problem &logged = loaded.diagnosis.closestTo(replay.failure);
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

TriagedInput TriagedInput::read(const Document &document,
                                const CompilerChoice &choice,
                                const Setup &setup) {
  auto loaded = loadDocument(document, choice, setup);
  if (!loaded)
    return {{document.name}, takeReport(loaded.takeError())};
  return {std::move(*loaded)};
}

std::vector<CompilerChoice> choicesFor(bool needsTriton,
                                       ArrayRef<CompilerChoice> choices) {
  if (needsTriton)
    return choices;
  CompilerChoice first = choices.front();
  first.python.clear();
  return {first};
}

void TriagedInput::replay(ArrayRef<CompilerChoice> choices, const Setup &given,
                          CompilerCache &compilers, Observer &observer) {
  if (loaded.input.reproducers.empty())
    return;
  setup = given;
  setup.skipsUnknownPasses = true;
  bool needsTriton = loaded.input.reproducers[0].reproducer.needsTriton();
  BatchObserver details(observer, loaded.name);
  for (const CompilerChoice &choice : choicesFor(needsTriton, choices)) {
    BatchReplay &replay =
        replays.emplace_back(BatchReplay{choice, {.path = choice.python}});
    if (Error failed = replayOn(*this, compilers, details, replay))
      replay.error = takeReport(std::move(failed));
  }
  // A bare reproducer says nothing itself.
  if (failing() && loaded.diagnosis.problems.empty())
    loaded.diagnosis.problems.push_back(Problem::of(failing()->failure));
}

void TriagedInput::replayEach(ArrayRef<CompilerChoice> choices,
                              const Setup &given, CompilerCache &compilers,
                              Observer &observer) {
  replay(choices, given, compilers, observer);
  const Input &input = loaded.input;
  // Where a part is unread, a reproducer that passes gives no answer for the
  // input.
  if (input.reproducers.size() < 2 && input.unread.empty() &&
      input.omitted == 0)
    return;
  for (const ExtractedReproducer *source : loaded.choices()) {
    size_t index = loaded.numberOf(*source) - 1;
    TriagedInput part{partFor(index)};
    part.replay(choices, given, compilers, observer);
    for (BatchReplay &one : part.replays)
      replaysOfEach.emplace_back(std::move(one)).reproducer = index;
  }
}

LoadedInput TriagedInput::partFor(size_t reproducer,
                                  const Failure &failure) const {
  LoadedInput part{loaded.name, {{loaded.input.reproducers[reproducer]}}};
  part.diagnosis.facts = loaded.diagnosis.facts;
  if (failure && !loaded.diagnosis.problems.empty())
    part.diagnosis.problems = {loaded.diagnosis.closestTo(failure)};
  return part;
}

const BatchReplay *TriagedInput::failing() const {
  auto found = llvm::find_if(replays, [](const BatchReplay &replay) {
    return static_cast<bool>(replay.failure);
  });
  return found == replays.end() ? nullptr : &*found;
}

} // namespace trireduce
