#include "oracles/devices/Device.h"

#include "oracles/devices/Abi.h"
#include "oracles/devices/Seeded.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Structure.h"

namespace trireduce {

Expected<Program> Program::parse(std::string text, CompileSettings settings) {
  auto module = ir::parse(text);
  if (!module)
    return asRejection(module.takeError());
  return Program{std::move(text), std::move(*module), std::move(settings)};
}

bool Program::isKernel() const {
  return static_cast<bool>(ir::kernelOf(module));
}

bool isBenignUndefinedBehavior(StringRef kind) {
  return kind == abi::maskedLane || kind == abi::inPlace;
}

Launch sized(Launch launch, ArrayRef<Parameter> parameters,
             const Execution &execution, bool trim) {
  for (auto [argument, parameter, reached] :
       llvm::zip(launch.arguments, parameters, execution.reached)) {
    const std::string &type = parameter.elementType();
    size_t size = llvm::alignTo(std::max<int64_t>(reached, 1), bytesOf(type));
    if (const auto *seeded = std::get_if<SeededBuffer>(&argument)) {
      std::string bytes;
      extendSeeded(bytes, size, type, seeded->seed);
      argument = Array::of(type, std::move(bytes));
    } else if (const auto *array = std::get_if<Array>(&argument);
               array && trim && parameter.type.shape.empty() &&
               size < array->bytes().size()) {
      argument = Array::of(type, array->bytes().take_front(size).str());
    }
  }
  return launch;
}

Expected<Launch> generateLaunch(Device &cpu, const Program &program,
                                uint64_t seed, const Limits &limits) {
  struct Attempt {
    int64_t programs, integers;
  };
  constexpr int64_t maxSteps = 1 << 22;
  auto parameters = parametersOf(program.module);
  if (!parameters)
    return parameters.takeError();
  std::optional<Launch> best;
  size_t fewestFlaws = SIZE_MAX;
  // Nothing tells a size from a stride, so all integers are alike. Rows then do
  // not overlap, and most loops run more than once.
  for (auto [programs, integers] :
       {Attempt{2, 64}, {1, 64}, {1, 256}, {1, 16}, {1, 2}, {1, 1}}) {
    Launch launch{{programs, 1, 1}};
    for (auto [index, parameter] : llvm::enumerate(*parameters))
      launch.arguments.push_back(
          seededArgument(parameter, index, seed,
                         bitsOf(parameter.type.element) > 8 ? integers : 2));
    auto execution = cpu.run(program, launch, {limits, maxSteps});
    if (!execution)
      return execution.takeError();
    size_t flaws = llvm::count_if(llvm::make_first_range(execution->undefined),
                                  std::not_fn(isBenignUndefinedBehavior)) +
                   (execution->failure ? 100 : 0);
    if (flaws < std::exchange(fewestFlaws, std::min(flaws, fewestFlaws)))
      best = sized(std::move(launch), *parameters, *execution);
    if (flaws == 0)
      break;
  }
  return std::move(*best);
}

} // namespace trireduce
