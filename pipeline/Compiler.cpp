#include "pipeline/Compiler.h"

namespace trireduce {

std::vector<std::string> CompilerChoice::optFlags() const {
  std::vector<std::string> flags;
  flags.reserve(dialectPlugins.size() + passPlugins.size() + 1);
  for (const std::string &path : dialectPlugins)
    flags.push_back("--load-dialect-plugin=" + path);
  for (const std::string &path : passPlugins)
    flags.push_back("--load-pass-plugin=" + path);
  if (allowUnregistered)
    flags.emplace_back(unregisteredFlag);
  return flags;
}

const Pipeline &Job::pipeline() const {
  static const Pipeline none;
  return stopAfter == CompileStage::Verifier || usesOwnStages ? none
                                                              : input.pipeline;
}

Expected<Outcome> Compiler::compile(const KernelJob & /*job*/,
                                    const Limits & /*limits*/) {
  return missing(info().name + " cannot compile Python source. Choose a "
                               "Triton with --python.");
}

Expected<Reproducer> Compiler::remainingStages(const Reproducer & /*start*/) {
  return asRejection(missing(info().name +
                             " cannot tell Triton's stages. Choose a "
                             "Triton with --python, or give --pipeline."));
}

} // namespace trireduce
