#include "oracles/devices/SeededLaunches.h"

#include "pipeline/Numbers.h"
#include "pipeline/TestCase.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace trireduce {
namespace {

/// A grid, and integers that start at `first` and go up or down by `step`.
struct Recipe {
  int64_t programs, first, step = 0;
};

/// Nothing tells a size from a stride, so at first all integers are alike. Rows
/// then do not overlap, and most loops run more than once. The small ones give
/// loops of one trip or none.
constexpr Recipe recipes[] = {{2, 64},    {1, 64},     {1, 256},    {1, 16},
                              {1, 2},     {1, 1},      {1, 0},      {1, 3, 2},
                              {1, 3, -2}, {1, 48, 32}, {1, 48, -32}};

bool isInteger(const Parameter &parameter) {
  return !floatFormat(parameter.elementType());
}

Launch launchFor(const Recipe &recipe, ArrayRef<Parameter> parameters,
                 uint64_t seed, bool zeroesIntegers) {
  Launch launch{{recipe.programs, 1, 1}};
  auto isSize = [](const Parameter &one) {
    return !one.isBuffer() && isInteger(one) && bitsOf(one.elementType()) > 8;
  };
  int64_t magnitude =
      recipe.first + std::max<int64_t>(-recipe.step, 0) *
                         (llvm::count_if(parameters, isSize) - 1);
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    Argument &argument = launch.arguments.emplace_back(seededArgument(
        parameter, index, seed,
        isSize(parameter) ? std::exchange(magnitude, magnitude + recipe.step)
                          : 2));
    if (auto *buffer = std::get_if<SeededBuffer>(&argument);
        buffer && zeroesIntegers && isInteger(parameter))
      buffer->seed = SeededBuffer::zeros;
  }
  for (size_t index = 0; index < parameters.size(); ++index)
    if (isFollowedByItsShape(parameters, index))
      llvm::copy(geometryOf(launch.arguments[index]),
                 launch.arguments.begin() + static_cast<ptrdiff_t>(index) + 1);
  return launch;
}

struct Attempt {
  /// The least is the best.
  auto rank() const {
    return std::tuple(flaws, !activity.changesMemory,
                      llvm::count(activity.reachedBlocks, 0));
  }
  bool isPerfect() const { return rank() == decltype(rank())(); }

  Launch launch;
  size_t flaws = 0;
  KernelActivity activity;
};

Expected<Attempt> attempt(Device &cpu, const Program &program,
                          ArrayRef<Parameter> parameters, Launch launch,
                          const Limits &limits) {
  constexpr int64_t maxSteps = 1 << 22;
  auto execution = cpu.run(program, launch, {limits, maxSteps});
  if (!execution)
    return execution.takeError();
  size_t flaws = llvm::count_if(llvm::make_first_range(execution->undefined),
                                std::not_fn(isBenignUndefinedBehavior)) +
                 (execution->failure ? 100 : 0);
  return Attempt{sized(std::move(launch), parameters, *execution), flaws,
                 std::move(execution->activity)};
}

std::string shortfallOf(ArrayRef<Attempt> kept) {
  if (kept[0].flaws > 0)
    return "";
  if (!kept[0].activity.changesMemory)
    return "the kernel stores nothing on any seeded launch that runs clean, so "
           "no result is checked. Give --launch.";
  size_t blocks = kept[0].activity.reachedBlocks.size(), missed = 0;
  for (size_t block = 0; block < blocks; ++block)
    missed += llvm::none_of(kept, [&](const Attempt &one) {
      return one.activity.reachedBlocks[block];
    });
  return missed == 0
             ? ""
             : llvm::formatv("seeding misses {0} of the kernel's {1} loops and "
                             "branches. Give --launch.",
                             missed, blocks)
                   .str();
}

} // namespace

Expected<SeededLaunches>
SeededLaunches::generate(Device &cpu, const Program &program, uint64_t seed,
                         const Limits &limits, Count count) {
  auto parameters = parametersOf(program.module);
  if (!parameters)
    return parameters.takeError();
  std::vector<Attempt> attempts;
  std::set<std::pair<uint64_t, uint64_t>> tried;
  auto isDone = [&] {
    return count == Count::One && !attempts.empty() &&
           attempts.back().isPerfect();
  };
  for (bool zeroesIntegers : {false, true}) {
    if (llvm::any_of(attempts, std::mem_fn(&Attempt::isPerfect)))
      break;
    for (const Recipe &recipe : recipes) {
      Launch launch = launchFor(recipe, *parameters, seed, zeroesIntegers);
      if (isDone() || !tried.insert(TestCase{{}, launch}.hash()).second)
        continue;
      if (Error error =
              attempt(cpu, program, *parameters, std::move(launch), limits)
                  .moveInto(attempts.emplace_back()))
        return error;
    }
  }
  std::ranges::stable_sort(attempts, {}, &Attempt::rank);
  attempts.erase(std::find_if(attempts.begin() + 1, attempts.end(),
                              [&](const Attempt &one) {
                                return count == Count::One || one.flaws > 0;
                              }),
                 attempts.end());
  SeededLaunches seeded{.shortfall = shortfallOf(attempts)};
  for (Attempt &one : attempts)
    seeded.launches.push_back(std::move(one.launch));
  return seeded;
}

} // namespace trireduce
