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
  return llvm::is_contained({abi::maskedLane, abi::inPlace, abi::racingLoad,
                             abi::falseAlignment, abi::valueWithoutBin},
                            kind);
}

Launch sized(Launch launch, ArrayRef<Parameter> parameters,
             const Execution &execution, bool trim) {
  std::vector<Storage> whole = launch.storages;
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
  if (!trim)
    return launch;
  for (auto [storage, reached] :
       llvm::zip(launch.storages,
                 ArrayRef(execution.reached).drop_front(parameters.size()))) {
    if (reached == 0)
      storage.address.reset();
    storage.array = storage.array.cutTo(reached);
  }
  // A descriptor's shape promises memory that the run need not have accessed.
  for (const Argument &argument : launch.arguments)
    if (const auto *view = std::get_if<StorageView>(&argument);
        view && !view->shape.empty())
      launch.storages[view->storage].array = whole[view->storage].array;
  return launch;
}

} // namespace trireduce
