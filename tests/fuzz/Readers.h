#ifndef TRI_REDUCE_TESTS_FUZZ_READERS_H
#define TRI_REDUCE_TESTS_FUZZ_READERS_H

#include "oracles/diagnosis/Diagnoser.h"
#include "pipeline/input/ReadInput.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"

namespace trireduce {

/// Gives `bytes` to each reader of text from outside. Returns the promise that
/// one of them broke, if any.
inline StringRef tryReaders(StringRef bytes) {
  // Bytecode is read by the compiler, in another process.
  if (isBytecode(bytes))
    return "";
  if (auto module = llvm::expectedToOptional(ir::parse(bytes)))
    ir::print(*module, {.locations = true});
  if (auto pipeline = llvm::expectedToOptional(Pipeline::parse(bytes))) {
    auto again = llvm::expectedToOptional(Pipeline::parse(pipeline->str()));
    if (!again || again->passNames() != pipeline->passNames())
      return "a pipeline reads back as it was printed";
  }
  Diagnoser diagnoser;
  auto input = llvm::expectedToOptional(
      readInput(sourceOf(bytes), "/nonexistent",
                [&](const logs::Line &line) { diagnoser.add(line); }));
  for (const Problem &problem : diagnoser.finish().problems)
    if (problem.stage == Stage::None || problem.cause.empty() ||
        problem.cause.size() >= 1000 || problem.advice().empty())
      return "a problem has a stage, a short cause and advice";
  if (input)
    for (const ExtractedReproducer &found : input->reproducers)
      if (found.isWhole() && found.reproducer.ir.size() > 3 * bytes.size() + 8)
        return "no IR is made up";
  return "";
}

} // namespace trireduce

#endif // TRI_REDUCE_TESTS_FUZZ_READERS_H
