#include "reducer/ir/Translator.h"

#include "oracles/failure/Failure.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"

namespace trireduce {

Expected<std::string> Translator::print(const Job &job, const Limits &within) {
  auto outcome = compiler.run(job, within);
  if (!outcome)
    return outcome.takeError();
  if (outcome->end == Outcome::End::Cancelled)
    return interrupted();
  if (!outcome->passed())
    return badInput(compiler.info().name + " cannot print the IR (" +
                    classify(*outcome).headline() + ")");
  return std::move(outcome->output);
}

Expected<ir::Module> Translator::read(StringRef ir) {
  Limits within = limits();
  within.seconds = Limits().seconds;
  auto text = print(
      {.ir = ir, .print = Form::Generic, .printLocations = hasLocations(ir)},
      within);
  if (!text)
    return text.takeError();
  return ir::parse(*text);
}

Expected<std::string> Translator::write(StringRef ir) {
  return print(Job::toCustomForm(ir),
               {.seconds = 60, .megabytes = limits().megabytes});
}

std::optional<ir::Module> Translator::compile(const ir::Module &module,
                                              ArrayRef<Pass> passes) {
  std::string text =
      ir::print(module, {.locations = module.hasLocations, .aliasTypes = true});
  auto output =
      llvm::expectedToOptional(print({.ir = text,
                                      .pipeline = Pipeline().withPasses(passes),
                                      .print = Form::Generic,
                                      .printLocations = module.hasLocations},
                                     limits()));
  auto compiled =
      output ? llvm::expectedToOptional(ir::parse(*output)) : std::nullopt;
  if (compiled)
    compiled->showsLocations = module.showsLocations;
  return compiled;
}

} // namespace trireduce
