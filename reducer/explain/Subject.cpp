#include "reducer/explain/Subject.h"

#include "oracles/failure/Masking.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Each option of a pass that a compile option sets, and the latter's name.
constexpr std::pair<StringRef, StringRef> compileOptions[] = {
    {"num-warps", "num_warps"},
    {"num-ctas", "num_ctas"},
    {"num-stages", "num_stages"},
    {"num_stages", "num_stages"},
    {"matrix-instruction-size", "matrix_instr_nonkdim"},
    {"kPack", "kpack"}};

} // namespace

Config optionsIn(const Reproducer &reproducer) {
  static const Regex warps = R"("ttg\.num-warps" = (\d+))",
                     ctas = R"("ttg\.num-ctas" = (\d+))";
  Config options;
  for (const Pass &pass : reproducer.pipeline.passes())
    for (auto [ofPass, name] : compileOptions)
      if (const PassOption *option = pass.findOption(ofPass);
          option && option->value)
        options.try_emplace(name.str(), *option->value);
  for (auto [attribute, name] :
       {std::pair(&warps, "num_warps"), {&ctas, "num_ctas"}})
    if (Regex::Match match = attribute->find(reproducer.ir))
      options[name] = match[1];
  for (StringRef option : reproducer.settings.options)
    options[option.split('=').first.str()] = option.split('=').second;
  return options;
}

std::string kernelNameIn(StringRef ir) {
  static const Regex kernel = R"(tt\.func public @(\w+))";
  Regex::Match match = kernel.find(ir);
  return match ? match[1].str() : "";
}

std::vector<std::string> spelled(const Config &config) {
  std::vector<std::string> entries;
  for (const auto &[name, value] : config)
    entries.push_back((name + Twine("=") + value).str());
  return entries;
}

std::optional<KernelForm> KernelForm::withOwnStages(const TestCase &given) {
  // A lit test or a reduced file has fewer, and IR that no front end would
  // make.
  constexpr size_t fewestPassesOfStage = 5;
  const Reproducer &reproducer = given.reproducer;
  std::vector<std::string> passes = reproducer.pipeline.passNames();
  if (reproducer.settings.target.empty() || !isTritonIr(reproducer.ir) ||
      (passes.size() < fewestPassesOfStage && !passes.empty()))
    return std::nullopt;
  bool resumes = StringRef(reproducer.ir).contains("ttg.num-warps") &&
                 llvm::is_contained(passes, "tritongpu-coalesce");
  KernelForm form{resumes ? Kind::RestOfTtgirStage : Kind::OwnStages,
                  given.withPipeline({})};
  form.testCase.reproducer.settings.options = spelled(optionsIn(reproducer));
  return form;
}

StringRef KernelForm::describe() const {
  switch (kind) {
  case Kind::Source:
    return "the Python source";
  case Kind::OwnStages:
  case Kind::RestOfTtgirStage:
    return "the whole IR, with the release's own pipeline";
  case Kind::AsGiven:
    return "the whole IR, with the passes that it came with";
  case Kind::Reduced:
    break;
  }
  return "the reduced IR, with only the passes that it needs";
}

bool Subject::isUnderInductor() const {
  // Inductor copies each kernel into a file that is named by its hash.
  static const Regex copy = R"(/c[a-z2-7]{51}\.py)";
  return StringRef(kernelName).starts_with("triton_") ||
         llvm::any_of(
             llvm::make_second_range(origins),
             [](const ProgramLine &line) { return copy.matches(line.file); }) ||
         llvm::any_of(forms, [](const KernelForm &form) {
           return copy.matches(form.testCase.reproducer.ir);
         });
}

bool Subject::showsAs(const Failure &other) const {
  using Kind = Failure::Kind;
  if (other.isSameAs(failure))
    return true;
  // A use of freed memory ends in many ways.
  if (isFlaky && other && other.pass == failure.pass && !other.isDiagnostic())
    return true;
  if (other.kind != failure.kind ||
      (other.pass != failure.pass && !other.pass.empty() &&
       !failure.pass.empty()))
    return false;
  // Functions are renamed and lines move, so a stack says little across
  // releases.
  if (other.kind == Kind::Signal || other.isMiscompile())
    return true;
  // So are typing errors mended.
  std::string words = maskDiagnostic(failure.message);
  return StringRef(words).edit_distance(maskDiagnostic(other.message)) <=
         words.size() / 10;
}

} // namespace trireduce
