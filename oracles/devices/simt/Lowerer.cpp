#include "oracles/devices/simt/Lowerer.h"

#include "oracles/devices/Combiners.h"
#include "oracles/devices/simt/Targets.h"
#include "pipeline/TestCase.h"
#include "pipeline/ir/Structure.h"

namespace trireduce::simt {
namespace {

Expected<CompileSettings> settingsOf(const Program &program) {
  CompileSettings settings = program.settings;
  std::string own = targetOf(program.text, {});
  if (settings.target.empty())
    settings.target = own;
  if (settings.target.empty())
    return asRejection(
        badInput("the emulator needs a target to lower the kernel for. Give "
                 "--target cuda:90 or hip:gfx942."));
  if (!own.empty() && own != settings.target &&
      StringRef(program.text).contains("ttg.num-warps"))
    return asRejection(badInput("the IR has layouts for " + own +
                                ", but the target is " + settings.target +
                                ". Leave out --target, or give TTIR."));
  if (!isEmulated(settings.target))
    return asRejection(missing(
        "the emulator does not know the target " + settings.target +
        ". It has cuda:80 to cuda:90, hip:gfx90a, gfx942, gfx950 and gfx11."));
  return settings;
}

std::pair<uint64_t, uint64_t> hashOf(const Program &program) {
  return TestCase{{program.text, {}, program.settings}}.hash();
}

} // namespace

Expected<std::shared_ptr<const LoweredKernel>>
Lowerer::remembered(const Key &key,
                    llvm::function_ref<Expected<LoweredKernel>()> create) {
  constexpr size_t capacity = 64;
  {
    std::scoped_lock lock(mutex);
    if (auto known = std::ranges::find(recent, key,
                                       &decltype(recent)::value_type::first);
        known != recent.end()) {
      recent.splice(recent.begin(), recent, known);
      return known->second;
    }
  }
  auto created = create();
  if (!created)
    return created.takeError();
  auto shared = std::make_shared<const LoweredKernel>(std::move(*created));
  std::scoped_lock lock(mutex);
  if (!shared->failure.hitsLimit())
    recent.emplace_front(key, shared);
  if (recent.size() > capacity)
    recent.pop_back();
  return shared;
}

Expected<LoweredKernel> Lowerer::compile(const Job &job, const Limits &limits) {
  auto outcome = triton.run(job, limitsForCompiling(limits));
  if (!outcome)
    return outcome.takeError();
  if (outcome->end == Outcome::End::Cancelled)
    return interrupted();
  Failure failure = classify(*outcome);
  // With no stage to blame, it is the options that Triton has refused.
  if (failure && failure.pass.empty())
    return asRejection(badInput(
        triton.info().name + " cannot lower the kernel for " +
        job.input.settings.target + ": " +
        (failure.message.empty() ? failure.headline() : failure.message) +
        ". Check --target and --compile-option."));
  return LoweredKernel{.failure = std::move(failure),
                       .text = std::move(outcome->output)};
}

Expected<std::variant<Program, Failure>>
Lowerer::withLayouts(const Program &program, const Limits &limits) {
  auto settings = settingsOf(program);
  if (!settings)
    return settings.takeError();
  auto compiled = remembered({hashOf(program), -1, false}, [&] {
    return compile({.input = {program.text, {}, *settings},
                    .stopAfter = CompileStage::Codegen,
                    .print = Form::Generic,
                    .printLocations = true,
                    .lastStage = "ttgir"},
                   limits);
  });
  if (!compiled)
    return compiled.takeError();
  if ((*compiled)->failure)
    return (*compiled)->failure;
  settings->startsFromFrontEnd = false;
  return Program::parse((*compiled)->text, std::move(*settings));
}

Expected<std::shared_ptr<const LoweredKernel>>
Lowerer::lower(const Program &program, Instrumentation added, bool optimizes,
               const Limits &limits) {
  auto create = [&]() -> Expected<LoweredKernel> {
    auto staged = withLayouts(program, limits);
    if (!staged)
      return staged.takeError();
    if (const auto *failure = std::get_if<Failure>(&*staged))
      return LoweredKernel{*failure};
    const Program &ttgir = std::get<Program>(*staged);
    InstrumentedKernel marked = instrument(ttgir.module, added);
    auto kernel =
        compile({.input = {marked.text, {}, ttgir.settings},
                 .stopAfter = CompileStage::Codegen,
                 .print = optimizes ? Form::OptimizedLlvmIr : Form::LlvmIr},
                limits);
    if (!kernel || kernel->failure)
      return kernel;
    auto packet = Packet<LoweredMetadata>::decode(kernel->text);
    if (!packet)
      return missing("Triton's description of the kernel cannot be read: " +
                     toString(packet.takeError()));
    auto parameters = parametersOf(ttgir.module);
    if (!parameters)
      return parameters.takeError();
    packet->header.machine.target = ttgir.settings.target;
    return LoweredKernel{
        .name = ir::symbolOf(ttgir.module[ir::kernelOf(ttgir.module)]),
        .text = std::move(packet->blobs.at(0)),
        .metadata = std::move(packet->header),
        .parameters = std::move(*parameters),
        .sites = std::move(marked.sites),
        .copiesMayDiffer =
            !findIntricateCombiners(ttgir.module, "tt.reduce").empty()};
  };
  return remembered({hashOf(program), static_cast<int>(added), optimizes},
                    create);
}

} // namespace trireduce::simt
