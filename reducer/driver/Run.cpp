#include "reducer/driver/Run.h"

#include "oracles/devices/SeededLaunches.h"
#include "oracles/run/Devices.h"
#include "oracles/run/Examiner.h"
#include "reducer/driver/Prepare.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Writes each buffer as the run left it.
Error saveBuffers(const std::string &folder, const Launch &launch,
                  const Outputs &outputs) {
  if (Error error = createFolder(folder))
    return error;
  auto pathOf = [&](size_t index) {
    return folder + "/" + launch.nameOf(index) + ".npy";
  };
  for (size_t index = 0; index < launch.countBuffers(); ++index)
    if (Error error = launch.checkOutput(pathOf(index)))
      return error;
  for (size_t index = 0; index < launch.countBuffers(); ++index)
    if (const Array *given = launch.arrayOf(index))
      if (Error error = writeFile(
              pathOf(index), given->withBytes(outputs.buffers[index]).str()))
        return error;
  return Error::success();
}

} // namespace

Expected<Execution> execute(const RunRequest &request, Observer &observer) {
  Setup setup = request.setup;
  setup.oracle = &oracleFor(OracleStage::Run);
  auto loaded = load(request.input, request.compiler, request.setup, observer);
  if (!loaded)
    return loaded.takeError();
  CompilerCache compilers(CompilerCache::Workload::OneInput, observer);
  auto prepared =
      Preparer(*loaded, request.compiler, setup, compilers, observer)
          .prepareToRun();
  if (!prepared)
    return prepared.takeError();
  const TestCase &testCase = prepared->testCase;
  auto devices = Devices::open(setup.device, *prepared->compiler, observer);
  if (!devices)
    return devices.takeError();
  if (Error error = devices->checkTarget(testCase.reproducer.ir))
    return error;
  Limits limits = setup.limits.forFirstRun();
  auto program = readProgram(*prepared->compiler, testCase.reproducer,
                             {.cancelled = limits.cancelled});
  if (!program)
    return program.takeError();

  bool isSeeded = !testCase.launch && program->isKernel();
  Launch launch = testCase.launch.value_or(Launch());
  if (isSeeded) {
    auto seeded = SeededLaunches::generate(*devices->cpu, *program, setup.seed,
                                           limits, SeededLaunches::Count::One);
    if (!seeded)
      return seeded.takeError();
    launch = std::move(seeded->launches[0]);
    if (!seeded->shortfall.empty())
      observer.onWarning(seeded->shortfall);
    observer.onProgress("Seeded a launch: " +
                        StringRef(launch.str("seeded")).rtrim());
  }
  Device &device = devices->lowered() ? *devices->lowered() : *devices->cpu;
  auto execution = device.run(*program, launch, {limits});
  if (!execution || execution->failure || request.saveFolder.empty())
    return execution;
  if (Error error = saveBuffers(request.saveFolder, launch, execution->results))
    return error;
  if (isSeeded)
    if (Error error = launch.write(request.saveFolder + "/seeded"))
      return error;
  return execution;
}

} // namespace trireduce
