#include "pipeline/Input.h"

#include "pipeline/backends/Backends.h"
#include "support/Files.h"

#include <re2/re2.h>

namespace trireduce {
namespace {

Expected<Reproducer> readBytecode(std::string bytes) {
  auto pipeline = readBytecodePipeline(bytes);
  if (!pipeline)
    return pipeline.takeError();
  if (isTritonIr(bytes))
    *pipeline = pipeline->withoutOuterAny();
  return Reproducer{std::move(bytes), std::move(*pipeline)};
}

/// Whether the first line that is not a comment could start an MLIR file.
bool startsLikeMlir(StringRef text) {
  static const RE2 start(
      R"(\A(?:\s|//.*)*(?:[#!][\w.$]+\s*=|%[\w.$]|"\w+\.[\w.]+"\s*\(|module\b|\w+\.[\w.]+(?:\s|$)))",
      RE2::Latin1);
  return RE2::PartialMatch({text.data(), text.size()}, start);
}

Expected<Reproducer> readBytes(std::string bytes) {
  if (isBytecode(bytes))
    return readBytecode(std::move(bytes));
  StringRef text = bytes;
  text.consume_front("\xEF\xBB\xBF");
  if (text.trim().empty())
    return badInput("it is empty. Give the reproducer that the compiler "
                    "printed, from its first line down to '#-}'.");
  if (text.contains('\0'))
    return badInput("it is binary, and not MLIR bytecode. Give a reproducer as "
                    "text or bytecode; unpack it first if it is compressed.");
  if (!startsLikeMlir(text))
    return badInput("it does not start like MLIR. Give the reproducer that the "
                    "compiler printed, from its first line down to '#-}'.");
  return Reproducer::parse(text);
}

} // namespace

Expected<Reproducer> readInput(StringRef path) {
  auto bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  auto reproducer = readBytes(std::move(*bytes));
  if (!reproducer)
    return withContext(path, reproducer.takeError());
  return reproducer;
}

} // namespace trireduce
