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
    return asRejection(badInput(compiler.info().name +
                                " cannot print the IR (" +
                                classify(*outcome).headline() + ")"));
  return std::move(outcome->output);
}

Expected<ir::Module> Translator::printAndParse(const Job &job,
                                               const Limits &within) {
  auto text = print(job, within);
  if (!text)
    return text.takeError();
  auto module = ir::parse(*text);
  if (!module)
    return asRejection(module.takeError());
  return module;
}

Expected<ir::Module> Translator::read(StringRef ir) {
  Limits within = limits();
  within.seconds = Limits().seconds;
  return printAndParse({.input = {ir.str(), {}, settings},
                        .stopAfter = CompileStage::Verifier,
                        .print = Form::Generic,
                        .printLocations = hasLocations(ir)},
                       within);
}

Expected<std::string> Translator::write(StringRef ir) {
  return write(ir, {.seconds = 60, .megabytes = limits().megabytes});
}

Expected<std::string> Translator::write(StringRef ir, const Limits &within) {
  auto text = print(Job::toCustomForm({ir.str(), {}, settings}), within);
  if (text)
    *text = spelling(std::move(*text));
  return text;
}

Expected<ir::Module> Translator::compile(const ir::Module &module,
                                         ArrayRef<Pass> passes) {
  Reproducer input{
      ir::print(module, {.locations = module.hasLocations, .aliasTypes = true}),
      Pipeline().withPasses(passes), settings};
  auto compiled = printAndParse({.input = input,
                                 .print = Form::Generic,
                                 .printLocations = module.hasLocations},
                                limits());
  if (compiled)
    compiled->showsLocations = module.showsLocations;
  return compiled;
}

} // namespace trireduce
