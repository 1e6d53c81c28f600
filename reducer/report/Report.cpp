#include "reducer/report/Report.h"

#include "pipeline/ir/Structure.h"
#include "support/Files.h"
#include "support/Markdown.h"
#include "support/Regex.h"
#include "support/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

namespace trireduce {
namespace {

/// GitHub takes 65,536 characters. The other parts are bounded by less than the
/// difference.
constexpr size_t maxReproducerBytes = 40000, maxPartBytes = 4000,
                 maxFactBytes = 200;
constexpr size_t maxSourceLines = 30, maxSourceFileBytes = 4 << 20;

std::string sourceLine(const std::string &path, unsigned number) {
  uint64_t size = 0;
  if (!llvm::sys::fs::is_regular_file(path) ||
      llvm::sys::fs::file_size(path, size) || size > maxSourceFileBytes)
    return "";
  std::string text = llvm::expectedToOptional(readFile(path)).value_or("");
  std::vector<StringRef> lines = linesOf(text);
  return number - 1 < lines.size() ? lines[number - 1].trim().str() : "";
}

/// The lines of the user's Python that the remaining ops came from.
std::string survivingLines(const ir::Module &module) {
  static const Regex place = R"re("([^"]+\.py)":(\d+))re",
                     library = R"([/\\]triton[/\\]language[/\\])";
  std::set<std::pair<std::string, unsigned>> places;
  for (ir::OpId op : module.root ? module.walk() : std::vector<ir::OpId>()) {
    // A call site lists the callee first.
    StringRef rest = op == module.root ? "" : module[op].location.str();
    for (Regex::Match match; (match = place.find(rest));
         rest = rest.substr(match[0].end() - rest.begin())) {
      unsigned line = 0;
      if (!library.matches(match[1]) && !match[2].getAsInteger(10, line) &&
          places.size() < maxSourceLines) {
        places.emplace(match[1], line);
        break;
      }
    }
  }
  std::string text;
  for (const auto &[path, line] : places) {
    std::string source = printable(sourceLine(path, line), maxFactBytes);
    text += llvm::formatv(
        "{0}:{1}{2}\n",
        llvm::sys::path::filename(path, llvm::sys::path::Style::windows), line,
        source.empty() ? "" : ": " + source);
  }
  return text;
}

/// Paths of this machine mean nothing to the reader.
std::string commandWithUs(ArrayRef<std::string> flags) {
  std::vector<std::string> words = {"tri-reduce", "replay", "reduced.mlir"};
  for (size_t i = 0; i < flags.size(); ++i)
    if (flags[i] == "--python")
      ++i;
    else
      words.push_back(words.back() == "--opt"
                          ? llvm::sys::path::filename(flags[i]).str()
                          : flags[i]);
  return shellJoin(words);
}

/// No tool of Triton's goes past the passes, so its Python does.
std::string commandWithPython(const Target &target, StringRef ir) {
  auto [backend, arch] = StringRef(target.name).split(':');
  std::string file = ir.contains("ttg.num-warps") ? "reduced.ttgir"
                                                  : "reduced.ttir",
              options;
  for (StringRef option : target.options) {
    auto [name, value] = option.split('=');
    bool isLiteral = value == "True" || value == "False" ||
                     llvm::all_of(value, llvm::isDigit);
    options += llvm::formatv(
        isLiteral ? "\"{0}\": {1}, " : "\"{0}\": \"{1}\", ", name, value);
  }
  std::string program = llvm::formatv(
      "import triton; from triton.backends.compiler import GPUTarget; "
      "triton.compile(\"{0}\", target=GPUTarget(\"{1}\", {2}, {3}), "
      "options={4})",
      file, backend, backend == "cuda" ? arch.str() : "\"" + arch.str() + "\"",
      arch.starts_with("gfx9") ? 64 : 32, "{" + options + "}");
  return "sed '/^{-#/,$d' reduced.mlir > " + file + "\n" +
         shellJoin({"python", "-c", program});
}

std::string commandWithoutUs(const Compiler::Info &compiler, StringRef ir) {
  if (compiler.codegen)
    return commandWithPython(*compiler.codegen, ir);
  std::vector<std::string> words = compiler.optCommand;
  words.emplace_back("reduced.mlir");
  return shellJoin(words);
}

std::string part(StringRef text, StringRef language = "text") {
  return markdown::fenced(printable(anonymized(text), maxPartBytes), language);
}

std::string word(StringRef text) {
  return markdown::code(printable(anonymized(text), maxFactBytes));
}

} // namespace

std::string anonymized(StringRef text) {
  static const Regex
      home =
          R"((?:(?:/[\w.-]+)*/(?:home\d*|[Uu]sers|scratch)/[^/\s"':]+|/root\b|[A-Za-z]:\\+Users\\+[^\\"\n]+))",
      temporary = R"((torchinductor_|pytest-of-)[\w.-]+)";
  std::string plain = text.str();
  if (const char *own = std::getenv("HOME"); own && StringRef(own).size() > 1)
    plain = replaceAll(plain, StringRef(own).rtrim('/').str() + "/", "~/");
  plain = temporary.replace(home.replace(plain, "~"), R"(\1user)");
  for (const char *variable : {"USER", "LOGNAME"})
    if (const char *name = std::getenv(variable); name && *name)
      plain = replaceAll(plain, "/" + std::string(name) + "/", "/user/");
  return plain;
}

std::string Report::markdown() const {
  std::string title = failure ? failure.headline() : "a reduced case";
  std::string text = "# " + word(printable(title, 140)) + "\n\n";
  if (failure)
    text += "## Cause\n\n" + part(failure.describe()) + "\n";

  text += llvm::formatv(
      "## Reproducer\n\nReduced from {0} and {1} to {2} and {3}. ",
      countOf(reduction.before.ops, "op"),
      countOf(reduction.before.passes, "pass"),
      countOf(reduction.after.ops, "op"),
      countOf(reduction.after.passes, "pass"));
  std::string file = anonymized(reduction.result.str());
  if (file.size() <= maxReproducerBytes)
    text += "Save it as `reduced.mlir`.\n\n" +
            markdown::fenced(printable(file), "mlir");
  else
    text += "It is too large to show here, so attach it as `reduced.mlir`.\n";
  text += "\nWith the compiler alone:\n\n" +
          part(commandWithoutUs(compiler, reduction.result.ir), "sh") +
          "\nWith tri-reduce, which needs no build of it:\n\n" +
          part(commandWithUs(replayFlags), "sh");

  if (!reduction.neededPasses.empty())
    text += "\n## Passes that the original needed\n\n" +
            part(llvm::join(reduction.neededPasses.passNames(), "\n"));
  if (std::string lines = survivingLines(reduction.module); !lines.empty())
    text += "\n## Python lines that remain\n\n" + part(lines);
  if (!notes.empty())
    text += "\n## Notes\n\n" + part(llvm::join(notes, "\n"));

  text += "\n## Versions\n\n- Replayed on: " + word(compiler.name) + "\n";
  for (const auto &[name, value] : facts)
    text += "- " + name + ": " + word(value) + "\n";
  return text + "- Reduced by: tri-reduce " + version + "\n";
}

std::string Report::litTest() const {
  const Pipeline &pipeline = reduction.result.pipeline;
  // The tool, and what it needs besides `--run-reproducer`.
  std::vector<std::string> words = ArrayRef(compiler.optCommand).drop_front(2);
  words.push_back("--pass-pipeline=" + pipeline.str());
  if (!pipeline.verifyEach)
    words.emplace_back("--verify-each=false");
  static const Regex
      versioned = R"(-\d+$)",
      directive =
          R"(\b(RUN|CHECK[\w-]*|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|END)([:.]))";
  // Lit and FileCheck read their directives anywhere in a line.
  std::string ir =
      directive.replace(anonymized(reduction.result.ir), R"(\1 \2)");
  std::string text =
      "// RUN: " + versioned.replace(compiler.optCommand[0], "") + " %s " +
      directive.replace(
          replaceAll(replaceAll(shellJoin(words), "%", "%%"), "\n", " "),
          R"(\1 \2)") +
      " | FileCheck %s\n\n";
  if (failure)
    text += "// This failed with: " +
            directive.replace(anonymized(failure.headline()), R"(\1 \2)") +
            "\n";
  // The passes run without a word, so the test has to say what was wrong.
  if (compiler.codegen && !failure.message.empty())
    text += "// It failed after these passes. Add a check for the IR that they "
            "should leave.\n";
  return text + "// CHECK: module\n" + StringRef(ir).rtrim().str() + "\n";
}

} // namespace trireduce
