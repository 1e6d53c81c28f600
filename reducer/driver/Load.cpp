#include "reducer/driver/Load.h"

#include "oracles/diagnosis/Diagnoser.h"
#include "pipeline/input/Capture.h"
#include "pipeline/input/logs/OptCommand.h"
#include "reducer/driver/Outputs.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// An `mlir-opt` command says all that a capture would find.
Expected<LoadedInput> loadOptCommand(ArrayRef<std::string> words,
                                     const Setup &setup) {
  auto command = logs::OptCommand::parse(words.drop_front());
  if (!command || command->input.empty())
    return badInput(
        "cannot tell the input and the passes of that command. Give them as "
        "`tri-reduce FILE --opt TOOL --pipeline PASSES`.");
  auto loaded = loadFile(command->input, {.opt = words[0]}, setup);
  if (!loaded)
    return loaded;
  for (ExtractedReproducer &extracted : loaded->input.reproducers) {
    extracted.provenance = {.opt = words[0],
                            .isOwnPipeline = !command->pipeline.empty()};
    extracted.allowsUnregistered |= command->allowsUnregistered;
    if (Pipeline &pipeline = extracted.reproducer.pipeline;
        !command->pipeline.empty())
      pipeline = pipeline.withPasses(command->pipeline.passes());
  }
  return loaded;
}

Expected<LoadedInput> captureProgram(ArrayRef<std::string> command,
                                     const Setup &setup, Observer &observer) {
  Diagnoser diagnoser;
  double hangSeconds = setup.limits.forFirstRun().seconds;
  auto captured = capture(command, hangSeconds, observer,
                          [&](const logs::Line &line) { diagnoser.add(line); });
  if (!captured)
    return captured.takeError();
  LoadedInput loaded{"the program's output", std::move(captured->input),
                     diagnoser.finish()};
  bool passed = captured->status.code == 0 && captured->status.signal == 0;
  if (passed && !captured->isRecorded)
    return makeError(ExitCode::Negative,
                     "the program does not fail: it exited with 0, and no "
                     "compilation in it failed.");
  if (loaded.input.reproducers.empty()) {
    const Problem &lead = loaded.diagnosis.lead();
    std::string table =
        lead.stage == Stage::None ? "" : formatTable(lead.describe());
    std::vector<StringRef> lines = linesOf(table);
    return makeError(ExitCode::Negative,
                     "the program failed, but not while Triton was compiling, "
                     "so there is no IR to reduce.",
                     {lines.begin(), lines.end()});
  }
  if (captured->hung)
    observer.onProgress("Stopped the program: a compilation took more than " +
                        formatSeconds(hangSeconds) + ".");
  if (passed)
    observer.onWarning(
        "the program exited with 0, but a compilation in it failed");
  return loaded;
}

Error explainNothing(const LoadedInput &loaded, ExitCode code) {
  const Problem &lead = loaded.diagnosis.lead();
  std::string text = loaded.name + ": it holds no MLIR. ";
  if (lead.stage == Stage::None)
    text += "Give the reproducer that the compiler printed, from its first "
            "line down to '#-}'.";
  else if (lead.stage == Stage::Pass || lead.stage == Stage::Codegen)
    text += "Capture the reproducer of its " + nameOf(lead.stage).str() +
            " failure with `tri-reduce -- python script.py`.";
  else
    text += "It tells of a failure in the " + nameOf(lead.stage).str() +
            " stage; `tri-reduce triage` says more.";
  std::vector<std::string> notes;
  if (!loaded.diagnosis.links.empty())
    notes.push_back("Its links were not read: " +
                    llvm::join(loaded.diagnosis.links, " "));
  return makeError(code, text, std::move(notes));
}

/// Fails unless the reproducer that is picked, or else the first, is whole.
Error checkPick(const LoadedInput &loaded) {
  const std::vector<ExtractedReproducer> &all = loaded.input.reproducers;
  if (loaded.pick > all.size())
    return badInput(loaded.name + " holds " +
                    countOf(all.size(), "reproducer") +
                    ". Give --pick a number up to that.");
  const ExtractedReproducer &first = all[std::max<size_t>(loaded.pick, 1) - 1];
  if (first.isWhole())
    return Error::success();
  return badInput(
      loaded.name + (first.origin.empty() ? "" : ", " + first.origin) +
      ": the reproducer is damaged: " +
      llvm::join(llvm::concat<const std::string>(first.losses, first.notes),
                 "; ") +
      ". Copy the reproducer again, down to '#-}', or capture it with "
      "`tri-reduce -- python script.py`.");
}

void listReproducers(const Input &input, Observer &observer) {
  observer.onProgress("There are " +
                      Twine(input.reproducers.size() + input.omitted) +
                      " reproducers; --pick N takes one.");
  for (auto [index, extracted] : llvm::enumerate(input.reproducers))
    observer.onProgress("  " + Twine(index + 1) + ". " + extracted.describe());
}

} // namespace

std::vector<const ExtractedReproducer *> LoadedInput::choices() const {
  std::vector<const ExtractedReproducer *> chosen;
  for (auto [index, extracted] : llvm::enumerate(input.reproducers))
    if (extracted.isWhole() && (pick == 0 || pick == index + 1))
      chosen.push_back(&extracted);
  return chosen;
}

Error LoadedInput::checkNotOverwritten(ArrayRef<std::string> outputs) const {
  // The origin is a path for the files of a folder, and for one that a log
  // names.
  for (const ExtractedReproducer &extracted : input.reproducers)
    if (Error error = checkIsNoOutput(extracted.origin, outputs))
      return error;
  return Error::success();
}

Expected<LoadedInput> loadFile(StringRef path, const CompilerChoice &compiler,
                               const Setup &setup) {
  Diagnoser diagnoser;
  auto read =
      readInput(path, [&](const logs::Line &line) { diagnoser.add(line); });
  if (!read)
    return read.takeError();
  LoadedInput loaded{path.str(), std::move(*read), diagnoser.finish()};
  Input &input = loaded.input;
  // A log of a failure after the passes calls for the oracle that goes that
  // far, which an `mlir-opt`-like tool cannot.
  bool failsInCodegen = !input.reproducers.empty() &&
                        input.reproducers[0].reproducer.needsTriton() &&
                        compiler.opt.empty() &&
                        loaded.diagnosis.lead().stage == Stage::Codegen;
  if (input.beforeLowering &&
      (setup.oracle ? setup.oracle->stage == OracleStage::Codegen
                    : failsInCodegen))
    input.reproducers = {std::move(*input.beforeLowering)};
  for (ExtractedReproducer &extracted : input.reproducers)
    extracted.failsInCodegen = failsInCodegen;
  return loaded;
}

Expected<LoadedInput> load(const InputSource &source,
                           const CompilerChoice &compiler, const Setup &setup,
                           Observer &observer, ExitCode ifNone) {
  auto loaded = source.command.empty() ? loadFile(source.path, compiler, setup)
                : logs::isOptTool(source.command[0])
                    ? loadOptCommand(source.command, setup)
                    : captureProgram(source.command, setup, observer);
  if (!loaded)
    return loaded;
  loaded->pick = source.pick;
  if (loaded->input.reproducers.empty())
    return explainNothing(*loaded, ifNone);
  if (Error error = checkPick(*loaded))
    return error;
  if (loaded->input.reproducers.size() > 1 && source.pick == 0)
    listReproducers(loaded->input, observer);
  return loaded;
}

} // namespace trireduce
