#include "pipeline/TestCase.h"

#include "support/Escape.h"
#include "support/Files.h"
#include "support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace trireduce {
namespace {

/// Returns the same IR with no control characters. They can only stand in
/// strings, where MLIR has escapes for them, and in comments.
std::string withControlsEscaped(StringRef ir) {
  return replaceControls(replaceAll(ir, "\r\n", "\n"), [](StringRef control) {
    if (control == "\n" || control == "\t")
      return control.str();
    std::string escapes;
    for (char byte : control)
      escapes += "\\" + llvm::toHex(StringRef(&byte, 1));
    return control == "\r" ? std::string("\n") : escapes;
  });
}

} // namespace

std::pair<uint64_t, uint64_t> TestCase::hash() const {
  const CompileSettings &settings = reproducer.settings;
  std::string rest;
  auto add = [&](StringRef part) { (rest += part) += '\0'; };
  add(reproducer.pipeline.str());
  add(settings.target);
  llvm::for_each(settings.options, add);
  for (const auto &[name, value] :
       kernel ? kernel->paths : settings.environment) {
    add(name);
    add(value);
  }
  if (launch) {
    add(launch->str(""));
    for (const Argument &argument : launch->arguments)
      if (const auto *array = std::get_if<Array>(&argument))
        add(shortHash(array->bytes(), 16));
      else if (const auto *seeded = std::get_if<SeededBuffer>(&argument))
        add(std::to_string(seeded->seed));
    for (const Storage &storage : launch->storages)
      add(shortHash(storage.array.bytes(), 16));
  }
  llvm::XXH128_hash_t ofText = llvm::xxh3_128bits(
      llvm::arrayRefFromStringRef(kernel ? kernel->script : reproducer.ir));
  return {ofText.low64, ofText.high64 ^ llvm::xxh3_64bits(rest)};
}

Error TestCase::write(StringRef path) const {
  if (kernel)
    return writeFile(path, kernel->script);
  // A stream may well be a terminal or a CI log.
  if (isStream(path))
    return writeFile(path, withControlsEscaped(reproducer.str()));
  if (launch)
    if (Error error = launch->write(stemOf(path)))
      return error;
  return writeFile(path, reproducer.str());
}

std::string launchPathFor(StringRef path) {
  return stemOf(path) + ".launch.json";
}

} // namespace trireduce
