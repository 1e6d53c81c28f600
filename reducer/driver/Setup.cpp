#include "reducer/driver/Setup.h"

#include "pipeline/input/logs/OptCommand.h"

namespace trireduce {

bool InputSource::isProgram() const {
  return !command.empty() && !logs::isOptTool(command[0]) &&
         logs::explainIreeCompile(command).empty();
}

Error Setup::check() const {
  if (pipeline)
    if (Error error = Pipeline::parse(*pipeline).takeError())
      return withContext("--pipeline", std::move(error));
  if ((oracle && runsProgram(oracle->stage)) ||
      (device == DeviceKind::Cpu && launchPath.empty()))
    return Error::success();
  return badInput("--device and --launch need an oracle that runs the kernel. "
                  "Add --oracle miscompile or fault.");
}

} // namespace trireduce
