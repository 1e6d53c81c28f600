#include "tools/Devices.h"

#include "support/Files.h"
#include "tools/Output.h"

#include "llvm/Support/FileSystem.h"

namespace trireduce {

Expected<Devices> Devices::open(const Options &options, Compiler &compiler,
                                StringRef ir) {
  Devices devices;
  if (Error error = openCpu().moveInto(devices.cpu))
    return error;
  std::string path = options.launch.empty()
                         ? stemOf(options.input) + ".launch.json"
                         : options.launch;
  if (!options.launch.empty() ||
      (isTritonIr(ir) && llvm::sys::fs::exists(path))) {
    if (Error error = Launch::read(path).moveInto(devices.launch))
      return error;
    if (options.launch.empty())
      printProgress(options, "Using the launch " + path);
  }
  if (options.device != "cpu") {
    auto gpu = findGpu(options.device);
    if (!gpu)
      return gpu.takeError();
    if (!compiler.info().runsPassesApart)
      return badInput("a GPU needs Triton to compile for it. Give Triton IR, "
                      "and --python rather than --opt.");
    if (std::string wanted = targetOf(ir, {});
        !wanted.empty() && !StringRef(wanted).starts_with(options.device))
      return badInput("the IR is for " + wanted + ", but the GPU is " +
                      gpu->target + ". Give TTIR, or TTGIR for this GPU.");
    printProgress(options, "Using " + gpu->name + " (" + gpu->target + ")");
    devices.gpu = openGpu(compiler, {gpu->target, options.target.options});
  }
  auto goal = options.oracle == "miscompile" ? Examiner::Goal::Miscompile
                                             : Examiner::Goal::Fault;
  devices.examiner = std::make_unique<Examiner>(goal, compiler, *devices.cpu,
                                                devices.gpu.get());
  return devices;
}

Expected<RunResult> Devices::examine(const Options &options,
                                     const Reproducer &input) const {
  auto finding =
      examiner->examineInput(input, launch, options.seed, firstLimits(options));
  if (finding && finding->failedToCompile)
    return badInput(
        "the input does not compile, so it cannot be run: " +
        finding->failure.headline() + ". Reduce that with --oracle " +
        (isCodegenStage(finding->failure.pass) ? "codegen." : "crash."));
  return finding;
}

std::string explainClean(const Options &options) {
  std::string text = options.oracle == "miscompile"
                         ? "the result is the same before and after the passes"
                         : "the program runs clean";
  return text + " on " + (options.device == "cpu" ? "the CPU" : "the GPU") +
         "." +
         (options.launch.empty() ? " If it depends on the data, give --launch."
                                 : "") +
         (options.device == "cpu" ? " A bug in mapping layouts to threads "
                                    "shows only with --device cuda or hip."
                                  : "");
}

} // namespace trireduce
