#include "pipeline/Resolve.h"

#include "support/Regex.h"
#include "support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Compares as MLIR's option parsers do, which read a value without its quotes,
/// and a Boolean in several spellings.
bool isSameValue(StringRef printed, StringRef given) {
  given = given.trim("\"'{}");
  if (printed == "true")
    return given.equals_insensitive(printed) || given == "1" || given.empty();
  if (printed == "false")
    return given.equals_insensitive(printed) || given == "0";
  return printed.trim("\"'{}") == given;
}

class Resolver {
public:
  Resolver(Compiler &compiler, const Reproducer &reproducer)
      : compiler(compiler), name(compiler.info().name), asked(reproducer) {}

  Expected<ResolvedPipeline> run() {
    result.pipeline = asked.pipeline;
    auto built = compiler.build(result.pipeline.str(), asked);
    if (built && !built->accepted) {
      std::vector<Pass> kept;
      for (Pass &pass : asked.pipeline.passes())
        if (Error error = repair(std::move(pass), kept))
          return error;
      result.pipeline = asked.pipeline.withPasses(kept);
      built = compiler.build(result.pipeline.str(), asked);
    }
    if (!built)
      return built.takeError();
    if (!built->accepted)
      return refusal("the pipeline", built->text);
    for (const std::string &note : built->notes)
      addOnce(result.optionNotes, note);
    // Some passes print options that do not parse back.
    if (auto printed = Pipeline::tryParse(built->text))
      compareWith(printed->passes());
    return std::move(result);
  }

private:
  /// Mends `pass` one complaint at a time, and keeps it if the compiler has it.
  Error repair(Pass pass, std::vector<Pass> &kept) {
    static const Regex noOption(R"(no such option ([^\s]+))");
    static const Regex needsNest(R"(restricted to '([\w.]+)')");
    // Each question costs an external tool a start, and pipelines repeat
    // passes.
    if (llvm::is_contained(result.unknownPasses, pass.name))
      return Error::success();
    while (!llvm::is_contained(kept, pass)) {
      auto built = compiler.build(Pipeline().withPasses(pass).str(), asked);
      if (!built)
        return built.takeError();
      Regex::Match option = noOption.find(built->text),
                   nest = needsNest.find(built->text);
      if (built->accepted)
        break;
      if (StringRef(built->text).contains("does not refer to a registered")) {
        addOnce(result.unknownPasses, pass.name);
        return Error::success();
      }
      if (option && pass.findOption(option[1])) {
        noteMissingOption(pass, option[1].str());
        std::erase_if(pass.options, [&](const PassOption &one) {
          return one.name == option[1];
        });
      } else if (nest && !llvm::is_contained(pass.anchors, nest[1])) {
        pass.anchors.push_back(nest[1].str());
      } else {
        return refusal(pass.str(), built->text);
      }
    }
    kept.push_back(std::move(pass));
    return Error::success();
  }

  void compareWith(ArrayRef<Pass> built) {
    std::vector<Pass> passes = result.pipeline.passes();
    if (built.size() != passes.size()) {
      result.expanded = result.pipeline.withPasses(built);
      return;
    }
    if (compiler.info().mayOmitOptions)
      return;
    // Triton's bindings choose the nesting and some options themselves, and
    // always verify.
    for (auto [wanted, got] : llvm::zip(passes, built))
      compareOptions(wanted, got);
    result.pipeline = result.pipeline.withPasses(built);
    result.pipeline.verifyEach = true;
  }

  void compareOptions(const Pass &wanted, const Pass &got) {
    for (const PassOption &option : wanted.options) {
      const PassOption *own = got.findOption(option.name);
      if (!own)
        noteMissingOption(wanted, option.name);
      else if (!isSameValue(own->value.value_or(""),
                            option.value.value_or("true")))
        addOnce(result.optionNotes, name + " cannot run " + wanted.name +
                                        " with " + option.str() +
                                        "; it runs with " + own->str());
    }
  }

  void noteMissingOption(const Pass &pass, const std::string &option) {
    addOnce(result.optionNotes, name + " has no option " + option + " for " +
                                    pass.name + "; it runs without");
  }

  static void addOnce(std::vector<std::string> &list, std::string entry) {
    if (!llvm::is_contained(list, entry))
      list.push_back(std::move(entry));
  }

  Error refusal(const Twine &what, StringRef reason) const {
    return asRejection(
        badInput(name + " refuses " + what + ": " +
                 printable(reason.trim().split('\n').first, 300) +
                 ". Correct it with --pipeline."));
  }

  Compiler &compiler;
  const std::string name;
  const Reproducer &asked;
  ResolvedPipeline result;
};

} // namespace

std::string
ResolvedPipeline::describeUnknownPasses(const Compiler &compiler) const {
  return compiler.info().name + " lacks " +
         countOf(unknownPasses.size(), "pass") +
         " of the pipeline: " + llvm::join(unknownPasses, ", ");
}

Expected<ResolvedPipeline> resolve(Compiler &compiler,
                                   const Reproducer &reproducer) {
  return Resolver(compiler, reproducer).run();
}

} // namespace trireduce
