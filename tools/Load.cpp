#include "tools/Load.h"

#include "oracles/diagnosis/Diagnoser.h"
#include "pipeline/input/Capture.h"
#include "pipeline/input/logs/OptCommand.h"
#include "tools/Describe.h"
#include "tools/Output.h"
#include "tools/Paths.h"
#include "tools/Prepare.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// A log of a failure after the passes calls for the oracle that goes that far.
void chooseOracle(Loaded &loaded) {
  Input &input = loaded.input;
  std::string &oracle = loaded.options.oracle;
  bool isTriton =
      !input.found.empty() && isTritonIr(input.found[0].reproducer.ir);
  if (oracle.empty() && isTriton && loaded.options.opt.empty() &&
      loaded.diagnosis.lead().stage == Stage::Codegen)
    oracle = "codegen";
  if (oracle == "codegen" && input.beforeLowering)
    input.found = {std::move(*input.beforeLowering)};
}

/// An `mlir-opt` command says all that a capture would find.
Expected<Loaded> readOptCommand(Options options) {
  auto command =
      logs::OptCommand::parse(ArrayRef(options.command).drop_front());
  if (!command || command->input.empty())
    return badInput(
        "cannot tell the input and the passes of that command. Give them as "
        "`tri-reduce FILE --opt TOOL --pipeline PASSES`.");
  options.opt = options.command[0];
  options.allowUnregistered |= command->allowsUnregistered;
  if (!command->pipeline.empty())
    options.pipeline = options.pipeline.value_or(command->pipeline.str());
  return Loaded::read(options, command->input);
}

Expected<Loaded> runProgram(const Options &options) {
  if (logs::isOptTool(options.command[0]))
    return readOptCommand(options);
  Diagnoser diagnoser;
  auto captured = capture(
      options.command, firstLimits(options).seconds,
      [&](StringRef output) { llvm::errs() << (options.quiet ? "" : output); },
      [&](const logs::Line &line) { diagnoser.add(line); });
  if (!captured)
    return captured.takeError();
  Loaded loaded{options, std::move(captured->input), diagnoser.finish()};
  loaded.options.input = "the program's output";
  bool passed = captured->status.code == 0 && captured->status.signal == 0;
  if (passed && captured->python.empty())
    return makeError(ExitCode::Negative,
                     "the program does not fail: it exited with 0, and no "
                     "compilation in it failed.");
  if (loaded.input.found.empty()) {
    const Problem &lead = loaded.diagnosis.lead();
    return makeError(ExitCode::Negative,
                     "the program failed, but not while Triton was compiling, "
                     "so there is no IR to reduce." +
                         (lead.stage == Stage::None
                              ? ""
                              : "\n" + formatTable(describeProblem(lead))));
  }
  if (captured->hung)
    printProgress(options,
                  "Stopped the program: a compilation took more than " +
                      formatSeconds(firstLimits(options).seconds) + ".");
  if (passed)
    printWarning("the program exited with 0, but a compilation in it failed");
  if (!captured->python.empty() && options.pythons.empty() &&
      options.opt.empty()) {
    loaded.options.pythons = {captured->python};
    loaded.options.environment = std::move(captured->environment);
  }
  if (captured->codegen && options.oracle.empty()) {
    loaded.options.oracle = "codegen";
    loaded.options.target = *captured->codegen;
  }
  return loaded;
}

std::string explainNothing(const Loaded &loaded) {
  const Problem &lead = loaded.diagnosis.lead();
  std::string text = loaded.options.input + ": it holds no MLIR. ";
  if (lead.stage == Stage::None)
    text += "Give the reproducer that the compiler printed, from its first "
            "line down to '#-}'.";
  else if (lead.stage == Stage::Pass || lead.stage == Stage::Codegen)
    text += "Capture the reproducer of its " + nameOf(lead.stage).str() +
            " failure with `tri-reduce -- python script.py`.";
  else
    text += "It tells of a failure in the " + nameOf(lead.stage).str() +
            " stage; `tri-reduce triage` says more.";
  if (!loaded.diagnosis.links.empty())
    text +=
        "\nIts links were not read: " + llvm::join(loaded.diagnosis.links, " ");
  return text;
}

} // namespace

Expected<Loaded> Loaded::read(const Options &options, StringRef path) {
  Diagnoser diagnoser;
  auto input =
      readInput(path, [&](const logs::Line &line) { diagnoser.add(line); });
  if (!input)
    return input.takeError();
  Loaded loaded{options, std::move(*input), diagnoser.finish()};
  loaded.options.input = path;
  chooseOracle(loaded);
  return loaded;
}

Expected<Loaded> Loaded::from(const Options &options, ExitCode ifNone) {
  auto loaded = options.command.empty() ? read(options, options.input)
                                        : runProgram(options);
  if (!loaded)
    return loaded;
  const std::vector<ExtractedReproducer> &found = loaded->input.found;
  const std::string &path = loaded->options.input;
  if (found.empty())
    return makeError(ifNone, explainNothing(*loaded));
  // Those of a folder, and the one that a log names.
  for (const ExtractedReproducer &one : found)
    if (Error error = checkNotOverwritten(options, one.origin))
      return error;
  if (options.pick > found.size())
    return badInput(path + " holds " + countOf(found.size(), "reproducer") +
                    ". Give --pick a number up to that.");
  if (const ExtractedReproducer &first =
          found[std::max<size_t>(options.pick, 1) - 1];
      !first.isWhole())
    return badInput(
        path + (first.origin.empty() ? "" : ", " + first.origin) +
        ": the reproducer is damaged: " +
        llvm::join(llvm::concat<const std::string>(first.losses, first.notes),
                   "; ") +
        ". Copy the reproducer again, down to '#-}', or capture it with "
        "`tri-reduce -- python script.py`.");
  if (loaded->options.oracle != options.oracle)
    printProgress(options,
                  "It failed after the passes, so this uses --oracle " +
                      loaded->options.oracle + ".");
  loaded->listAll();
  return loaded;
}

std::vector<const ExtractedReproducer *> Loaded::choices() const {
  std::vector<const ExtractedReproducer *> chosen;
  for (auto [index, found] : llvm::enumerate(input.found))
    if (found.isWhole() && (options.pick == 0 || options.pick == index + 1))
      chosen.push_back(&found);
  return chosen;
}

void Loaded::listAll() const {
  if (input.found.size() < 2 || options.pick > 0)
    return;
  std::string text = "There are " +
                     std::to_string(input.found.size() + input.omitted) +
                     " reproducers; --pick N takes one.";
  for (auto [index, found] : llvm::enumerate(input.found))
    text += "\n  " + std::to_string(index + 1) + ". " + describe(found);
  printProgress(options, text);
}

std::string describe(const ExtractedReproducer &found) {
  std::string text = found.origin.empty() ? "" : found.origin + ": ";
  if (!found.isWhole())
    return text + "damaged: " + llvm::join(found.losses, "; ");
  size_t passes = found.reproducer.pipeline.passes().size();
  return text +
         (passes == 0 ? "IR with no pipeline" : countOf(passes, "pass")) +
         (found.copies > 1 ? ", " + std::to_string(found.copies) + " times"
                           : "");
}

} // namespace trireduce
