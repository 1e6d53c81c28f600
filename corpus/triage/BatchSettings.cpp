#include "corpus/triage/BatchSettings.h"

#include "support/Json.h"

namespace trireduce {

std::string BatchSettings::fingerprint() const {
  std::vector<std::string> pythons;
  for (const CompilerChoice &choice : compilers)
    if (!choice.python.empty())
      pythons.push_back(choice.python);
  const CompilerChoice &first = compilers.at(0);
  CompilerChoice plugins{.dialectPlugins = first.dialectPlugins,
                         .passPlugins = first.passPlugins};
  json::Array parts{
      jsonTexts(pythons),
      jsonTexts(first.optArguments),
      jsonTexts(plugins.optFlags()),
      jsonTexts(setup.settings.options),
      jsonTexts({first.opt, first.worker, label,
                 setup.oracle ? setup.oracle->name.str() : "",
                 setup.settings.target, setup.pipeline.value_or("")}),
      !replays,
      !reduces,
      setup.trustsPassOptions,
      first.allowUnregistered,
      setup.limits.seconds.value_or(0),
      setup.limits.megabytes};
  if (setup.device != DeviceKind::Cpu)
    parts.emplace_back(nameOf(setup.device));
  return formatJson(std::move(parts));
}

std::string BatchSettings::conditions() const {
  BatchSettings unnamed = *this;
  unnamed.compilers = {{.optArguments = compilers.at(0).optArguments,
                        .allowUnregistered = compilers[0].allowUnregistered}};
  return unnamed.fingerprint();
}

std::string BatchSettings::versionOf(const Compiler::Info &compiler) const {
  return compiler.name + (label.empty() ? "" : " (" + label + ")");
}

} // namespace trireduce
