#include "reducer/driver/Outputs.h"

#include "reducer/report/LaunchScript.h"
#include "support/Files.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// A program may import any module, so the only Python file that a result may
/// replace is an earlier result.
Error checkIsNoModule(StringRef path) {
  if (!path.ends_with(".py") || !fs::is_regular_file(path))
    return Error::success();
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  std::vector<StringRef> lines = linesOf(StringRef(*text).rtrim());
  if (lines.empty() || lines.front() == launchScriptTitle ||
      lines.back().starts_with("triton.compile(source, target=GPUTarget("))
    return Error::success();
  return badInput("the output " + path +
                  " may be a file of the program, which is never changed. "
                  "Choose another path, or remove it.");
}

} // namespace

Error checkOutputs(ArrayRef<std::string> outputs, const InputSource &source,
                   StringRef module) {
  std::set<std::string> seen;
  for (const std::string &path : outputs) {
    if (path.empty())
      continue;
    llvm::SmallString<128> absolute(path);
    if (std::error_code error = fs::make_absolute(absolute))
      return badInput("cannot write " + path + ": " + error.message() +
                      ". Change to a folder that exists.");
    llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
    if (!seen.insert(absolute.str().str()).second)
      return badInput("two of the results would go to " + path +
                      ". Give each a path of its own.");
    if (Error error = checkOutput(path, source.path))
      return error;
  }
  // The files that a captured program is given are inputs too.
  for (const std::string &word : source.command)
    if (Error error = checkIsNoOutput(word, outputs))
      return error;
  if (source.isProgram())
    for (const std::string &path : outputs)
      if (Error error =
              path == module ? Error::success() : checkIsNoModule(path))
        return error;
  return Error::success();
}

Error checkIsNoOutput(StringRef input, ArrayRef<std::string> outputs) {
  for (const std::string &output : outputs)
    if (!output.empty() && fs::equivalent(output, input))
      return checkOutput(output, input);
  return Error::success();
}

bool isDescriptorPath(StringRef path) {
  static const Regex descriptor = R"(^/(?:dev/stdin|(?:dev|proc/\w+)/fd/\d+)$)";
  return descriptor.matches(path);
}

std::string defaultOutputFor(const InputSource &source) {
  if (source.path == "-")
    return "-";
  std::string input = source.path;
  if (!source.command.empty()) {
    auto script = llvm::find_if(source.command, [](StringRef word) {
      return word.ends_with(".py") || word.ends_with(".mlir");
    });
    input = script == source.command.end() ? "capture"
                                           : llvm::sys::path::filename(*script);
  } else if (llvm::SmallString<128> real;
             fs::is_directory(input) && !fs::real_path(input, real)) {
    // A folder may be called `.`, and all of its name is its stem.
    return (real + ".reduced.mlir").str();
  }
  return stemOf(input) + ".reduced.mlir";
}

std::string defaultScriptFor(const InputSource &source) {
  std::string stem = stemOf(defaultOutputFor(source));
  // Pytest would collect test_NAME.reduced.py, which fails as it is imported.
  StringRef name = stem;
  while (name.consume_front("test_"))
    ;
  return name.str() + ".py";
}

} // namespace trireduce
