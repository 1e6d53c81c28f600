#include "oracles/launches/KernelCache.h"

#include "oracles/run/Examiner.h"
#include "support/Interrupt.h"

namespace trireduce {

Expected<RunnableKernel::Form> RunnableKernel::make(bool isCompiled) const {
  Limits limits{.seconds = 60, .cancelled = wasInterrupted};
  auto program =
      isCompiled ? compileProgram(compiler,
                                  record.lowering.withPipeline(
                                      beforeLowering(record.lowering.pipeline)),
                                  limits)
                 : readProgram(compiler, record.source.reproducer, limits);
  auto parameters =
      program ? parametersOf(program->module) : program.takeError();
  if (!parameters)
    return parameters.takeError();
  return Form{std::move(*program), std::move(*parameters)};
}

Expected<const RunnableKernel::Form &> RunnableKernel::get(Slot &slot,
                                                           bool isCompiled) {
  std::call_once(slot.once, [&] {
    if (Error error = make(isCompiled).moveInto(slot.form))
      slot.failure = takeReport(std::move(error));
  });
  if (!slot.form)
    return slot.failure.toError();
  return *slot.form;
}

Expected<RunnableKernel &> KernelCache::get(StringRef folder,
                                            const std::string &hash) {
  std::scoped_lock lock(mutex);
  if (auto known = kernels.find(hash); known != kernels.end())
    return known->second;
  auto record = CompiledKernel::read(folder, hash);
  if (!record)
    return record.takeError();
  Expected<Compiler &> compiler =
      compilers.get({.python = record->source.provenance.python},
                    record->source.reproducer, CompileStage::Passes);
  if (!compiler)
    return compiler.takeError();
  return kernels.try_emplace(hash, std::move(*record), *compiler).first->second;
}

} // namespace trireduce
