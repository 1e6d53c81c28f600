#include "corpus/triage/InputFailures.h"

#include "corpus/triage/Identity.h"
#include "oracles/diagnosis/Problems.h"
#include "pipeline/input/logs/Bounds.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

const ExtractedReproducer *sourceOf(const TriagedInput &input,
                                    const BatchReplay &replay) {
  return replay.reproducer ? &input.loaded.input.reproducers[*replay.reproducer]
                           : nullptr;
}

/// Returns the name of the kernel, or with `isAny` of any first function.
std::string functionIn(StringRef ir, bool isAny) {
  static const Regex kernel = R"(tt\.func (?:public )?@([\w.$]+))",
                     any = R"(@([\w.$]+))";
  Regex::Match name = (isAny ? any : kernel).find(ir);
  return name ? printable(name[1], 200) : "";
}

/// Each field is the first that is known of the caller's, the reproducer's and
/// the log's.
Whereabouts whereaboutsOf(const TriagedInput &input,
                          const ExtractedReproducer *source,
                          const Problem *logged) {
  Whereabouts where = input.known;
  auto fill = [](std::string &field, const std::string &value) {
    field = field.empty() ? value : field;
  };
  const std::string &name = input.loaded.name;
  if (logged && logged->line > 0)
    fill(where.origin, name + ":" + std::to_string(logged->line));
  if (source) {
    const Reproducer &reproducer = source->reproducer;
    fill(where.kernel, functionIn(reproducer.ir, /*isAny=*/false));
    if (reproducer.needsTriton()) {
      fill(where.target, input.setup.settings.target);
      fill(where.target, reproducer.settings.target);
      fill(where.target, targetOf(reproducer.ir, reproducer.pipeline));
    }
    if (StringRef line = source->origin; line.consume_front("line "))
      fill(where.origin, name + ":" + line.str());
  }
  if (logged) {
    fill(where.kernel, logged->kernel);
    fill(where.test, logged->test);
    fill(where.target, logged->target);
  }
  fill(where.origin, name);
  return where;
}

} // namespace

std::vector<InputFailure> failuresOf(const TriagedInput &input) {
  const Diagnosis &diagnosis = input.loaded.diagnosis;
  std::vector<InputFailure> failures;
  std::set<const Problem *> replayed;
  for (const BatchReplay &replay : input.allReplays()) {
    const Failure &failure = replay.failure;
    const ExtractedReproducer *source = sourceOf(input, replay);
    // A lit test's expected error counts only where nothing else fails.
    if (!failure || (source && source->expectsError && failure.isDiagnostic() &&
                     (!input.failing() ||
                      replay.reproducer != input.failing()->reproducer)))
      continue;
    const Problem *logged = &diagnosis.closestTo(failure);
    if (compare(*logged, failure) > Agreement::ProbablySame)
      logged = nullptr;
    replayed.insert(logged);
    // Only their reductions tell whether two kernels have one generic bug.
    std::string identity = Problem::of(failure).bucket();
    if (source && isGeneric(failure))
      identity += functionIn(source->reproducer.ir, /*isAny=*/true);
    auto known = std::ranges::find(failures, identity, &InputFailure::identity);
    if (known == failures.end())
      failures.push_back({Problem::of(failure),
                          identity,
                          logged,
                          {&replay},
                          whereaboutsOf(input, source, logged)});
    else if (llvm::none_of(known->replays, [&](const BatchReplay *other) {
               return other->compiler.binary == replay.compiler.binary;
             }))
      known->replays.push_back(&replay);
  }
  for (const Problem &logged : diagnosis.problems)
    if (!replayed.contains(&logged))
      failures.push_back({logged,
                          bucketOf(logged),
                          &logged,
                          {},
                          whereaboutsOf(input, nullptr, &logged)});
  return failures;
}

std::vector<Unread> unreadPartsOf(const TriagedInput &input) {
  const LoadedInput &loaded = input.loaded;
  // A folder of failures holds core files and arrays too.
  if (input.error)
    return {{loaded.name, input.error->message,
             input.error->isRejection ? ExitCode::Success : input.error->code}};
  std::vector<Unread> parts;
  auto add = [&](const std::string &why, bool mayHoldFailure) {
    parts.push_back({loaded.name, loaded.name + ": " + why,
                     mayHoldFailure ? ExitCode::BadInput : ExitCode::Success});
  };
  for (const std::string &why : loaded.input.unread)
    add(why, loaded.input.isPartial);
  if (loaded.input.omitted > 0)
    add(countOf(loaded.input.omitted, "more reproducer") +
            " would pass the limit of " + std::to_string(logs::maxReproducers) +
            ", or of their size. Split it up.",
        true);
  if (loaded.diagnosis.omitted > 0)
    add(countOf(loaded.diagnosis.omitted, "more failure") +
            " would pass the limit of " +
            std::to_string(diagnosis::maxProblems) + ". Split it up.",
        true);
  return parts;
}

std::vector<Unread> unreplayedPartsOf(const TriagedInput &input) {
  const LoadedInput &loaded = input.loaded;
  bool isLogged =
      llvm::any_of(loaded.diagnosis.problems, [](const Problem &logged) {
        return logged.line > 0 &&
               (logged.stage == Stage::Pass || logged.stage == Stage::Codegen);
      });
  std::vector<Unread> parts;
  for (auto [index, source] : llvm::enumerate(loaded.input.reproducers)) {
    std::optional<ErrorReport> why;
    bool wasTried = false, fails = false;
    for (const BatchReplay &replay : input.allReplays())
      if (replay.reproducer == index) {
        wasTried = true;
        fails |= static_cast<bool>(replay.failure);
        if (!why && !isMachinesFault(replay.error))
          why = replay.error;
      }
    std::string name =
        loaded.name + (source.origin.empty() ? "" : ", " + source.origin);
    if (!source.isWhole() && source.tellsOfFailure)
      why = {ExitCode::BadInput, "it is damaged: " + source.losses[0]};
    else if (!source.isWhole())
      continue;
    else if (!wasTried && source.tellsOfFailure && !isLogged)
      why = {ExitCode::Success,
             "--no-replay is given, and no text tells how it fails"};
    if (why)
      parts.push_back({loaded.name, name + " is not replayed: " + why->message,
                       input.isMeantToFail(source) && !isLogged && !fails
                           ? why->code
                           : ExitCode::Success});
  }
  return parts;
}

} // namespace trireduce
