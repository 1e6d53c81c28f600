#include "reducer/driver/Setup.h"

namespace trireduce {

Error Setup::check() const {
  if ((oracle && runsProgram(oracle->stage)) ||
      (device == DeviceKind::Cpu && launchPath.empty()))
    return Error::success();
  return badInput("--device and --launch need an oracle that runs the kernel. "
                  "Add --oracle miscompile or fault.");
}

} // namespace trireduce
