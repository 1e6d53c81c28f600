#include "reducer/ir/Candidate.h"

#include "pipeline/ir/Printer.h"
#include "pipeline/ir/Structure.h"
#include "reducer/ir/LaunchTags.h"

namespace trireduce {
namespace {

std::string textOf(const ir::Module &module) {
  return ir::print(module,
                   {.locations = module.showsLocations, .aliasTypes = true});
}

} // namespace

Candidate Candidate::opaque(TestCase testCase) {
  Pipeline pipeline = testCase.reproducer.pipeline;
  return Candidate{.origin =
                       std::make_shared<const TestCase>(std::move(testCase))}
      .with({}, std::move(pipeline));
}

Candidate Candidate::editable(ir::Module module, const TestCase &testCase) {
  if (testCase.launch && ir::kernelOf(module))
    tags::add(module, *testCase.launch);
  return Candidate{.origin =
                       std::make_shared<const TestCase>(testCase.withIr(""))}
      .with(std::move(module), testCase.reproducer.pipeline);
}

Candidate Candidate::with(ir::Module editedModule,
                          Pipeline editedPipeline) const {
  Size editedSize = sizeOf(editedModule, editedPipeline);
  return {std::move(editedModule), std::move(editedPipeline), origin,
          editedSize, oddities};
}

TestCase Candidate::render() const {
  TestCase testCase = origin->withPipeline(pipeline);
  if (!isEditable())
    return testCase;
  if (!origin->launch) {
    testCase.reproducer.ir = textOf(module);
    return testCase;
  }
  testCase.launch = tags::read(module, *origin->launch);
  ir::Module untagged = module;
  tags::remove(untagged);
  testCase.reproducer.ir = textOf(untagged);
  return testCase;
}

} // namespace trireduce
