#include "reducer/driver/Load.h"

#include "oracles/diagnosis/Diagnoser.h"
#include "pipeline/input/ReadInput.h"
#include "pipeline/input/logs/OptCommand.h"
#include "reducer/driver/Outputs.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// An `mlir-opt` command says all that a capture would find.
Expected<LoadedInput> loadOptCommand(ArrayRef<std::string> words,
                                     const Setup &setup) {
  if (std::string why = logs::explainIreeCompile(words); !why.empty())
    return badInput(why);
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

bool isPythonFile(StringRef name) { return name.ends_with(".py"); }

Error explainNothing(const LoadedInput &loaded, ExitCode code) {
  const Problem &lead = loaded.diagnosis.lead();
  std::string text = loaded.name + ": it holds no MLIR. ";
  if (!loaded.input.unread.empty())
    text += loaded.input.unread[0];
  else if (std::string command = loaded.commandToCapture(); !command.empty())
    text +=
        "It holds Python, which is never run unasked. " +
        std::string(isPythonFile(loaded.name)
                        ? "If you trust it, run: "
                        : "If you trust it, save it as repro.py, and run: ") +
        command;
  else if (lead.stage == Stage::None)
    text += "Give the reproducer that the compiler printed, from its first "
            "line down to '#-}'.";
  else if (lead.stage >= Stage::Frontend && lead.stage <= Stage::Codegen)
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
  if (Error error = checkPickAmong(loaded.pick, loaded.name + " holds",
                                   all.size(), "reproducer"))
    return error;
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

Expected<LoadedInput> loadFrom(const auto &source, StringRef name,
                               const CompilerChoice &compiler,
                               const Setup &setup) {
  Diagnoser diagnoser;
  auto read =
      readInput(source, [&](const logs::Line &line) { diagnoser.add(line); });
  if (!read)
    return read.takeError();
  LoadedInput loaded{name.str(), std::move(*read), diagnoser.finish()};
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

} // namespace

Error checkPickAmong(size_t pick, StringRef lead, size_t count,
                     StringRef noun) {
  if (pick <= count)
    return Error::success();
  return badInput(lead.str() + " " + countOf(count, noun) +
                  ". Give --pick a number up to that.");
}

std::vector<const ExtractedReproducer *> LoadedInput::choices() const {
  std::vector<const ExtractedReproducer *> chosen;
  for (auto [index, extracted] : llvm::enumerate(input.reproducers))
    if (extracted.isWhole() && (pick == 0 || pick == index + 1))
      chosen.push_back(&extracted);
  return chosen;
}

Error LoadedInput::choose(size_t number, Observer &observer) {
  pick = number;
  if (Error error = checkPick(*this))
    return error;
  if (input.reproducers.size() > 1 && pick == 0)
    listReproducers(input, observer);
  return Error::success();
}

std::string LoadedInput::commandToCapture() const {
  if (!diagnosis.holdsKernel && !isPythonFile(name))
    return "";
  std::string file = !isPythonFile(name)     ? "repro.py"
                     : name.starts_with('-') ? "./" + name
                                             : name;
  return shellJoin({"tri-reduce", "--target", diagnosis.likelyTarget(), "--",
                    "python", file});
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
  return loadFrom(path, path, compiler, setup);
}

Expected<LoadedInput> loadDocument(const Document &document,
                                   const CompilerChoice &compiler,
                                   const Setup &setup) {
  return loadFrom(document, document.name, compiler, setup);
}

Expected<LoadedInput> load(const InputSource &source,
                           const CompilerChoice &compiler, const Setup &setup,
                           Observer &observer, ExitCode ifNone) {
  assertInvariant(!source.isProgram(), "a program is captured, not loaded");
  auto loaded = source.command.empty() ? loadFile(source.path, compiler, setup)
                                       : loadOptCommand(source.command, setup);
  if (!loaded)
    return loaded;
  if (loaded->input.reproducers.empty())
    return explainNothing(*loaded, ifNone);
  for (const std::string &why : loaded->input.unread)
    observer.onWarning(why);
  if (Error error = loaded->choose(source.pick, observer))
    return error;
  return loaded;
}

} // namespace trireduce
