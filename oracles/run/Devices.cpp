#include "oracles/run/Devices.h"

#include "oracles/devices/cpu/Cpu.h"

namespace trireduce {

Expected<Devices> Devices::open(DeviceKind kind, Compiler &compiler,
                                Observer &observer) {
  Devices devices;
  if (Error error = openCpu().moveInto(devices.cpu))
    return error;
  if (kind == DeviceKind::Cpu)
    return devices;
  if (isEmulator(kind)) {
    if (!compiler.info().hasTritonStages)
      return badInput(
          "the emulator needs Triton to lower a kernel. Give Triton "
          "IR, and --python rather than --opt.");
    if (Error error = openEmulator(compiler, kind == DeviceKind::SimtOptimized)
                          .moveInto(devices.emulator))
      return error;
    return devices;
  }
  if (Error error = findGpu(kind, compiler.info().choice.python)
                        .moveInto(devices.gpuInfo))
    return error;
  if (!compiler.info().hasTritonStages)
    return badInput("a GPU needs Triton to compile for it. Give Triton IR, "
                    "and --python rather than --opt.");
  observer.onProgress("Using " + devices.gpuInfo->name + " (" +
                      devices.gpuInfo->target + ")");
  devices.gpu = openGpu(compiler, *devices.gpuInfo);
  return devices;
}

Error Devices::checkTarget(StringRef ir) const {
  std::string wanted = targetOf(ir, {});
  if (!gpuInfo || wanted.empty() ||
      StringRef(wanted).starts_with(nameOf(gpuInfo->kind)))
    return Error::success();
  return badInput("the IR is for " + wanted + ", but the GPU is " +
                  gpuInfo->target + ". Give TTIR, or TTGIR for this GPU.");
}

} // namespace trireduce
