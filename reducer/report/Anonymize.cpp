#include "reducer/report/Anonymize.h"

#include "support/Regex.h"

#include "llvm/ADT/StringMap.h"

#include <cstdlib>

namespace trireduce {
namespace {

/// Returns what may be shown of an absolute path.
std::string shortened(StringRef path) {
  static const Regex
      system =
          R"(^/(?:usr/(?:local/)?(?:bin|include|lib|lib64|cuda[\d.-]*)|bin|lib|lib64|dev/null|opt/rocm[\d.-]*)(?:/|$))",
      withinTree =
          R"(.*[/\\]((?:(?:site|dist)-packages|third_party|llvm-project[/\\]+(?:llvm|mlir|clang|lld)|include[/\\]+(?:llvm|mlir|triton|c\+\+)|lib[/\\]+(?:Analysis|Conversion|Dialect|Target|Tools|IR|Pass|Transforms))[/\\].*))",
      // The last part of any other path may be a folder, and so a user's name.
      fileName =
          R"([/\\](bin/[^/]+|[^/\\]+\.(?:py|ipynb|mlir|mlirbc|tt[gi]+r|ll|llir|bc|ptx|cubin|amdgcn|hsaco|c|cc|cpp|cu|h|hpp|inc|td|so[\d.]*|o|s|npy|json|log|txt)(?:$|\W.*))$)";
  if (system.matches(path))
    return path.str();
  for (const Regex *kept : {&withinTree, &fileName})
    if (Regex::Match match = kept->find(path))
      return ".../" + match[1].str();
  return "...";
}

/// Shortens paths so that different ones stay different. A string in IR that
/// looks like a path may be the name of a symbol.
class DistinctPaths {
public:
  std::string operator()(StringRef path) {
    std::string text = shortened(path);
    llvm::StringMap<size_t> &alike = numbers[text];
    size_t number = alike.try_emplace(path, alike.size() + 1).first->second;
    return number == 1 ? text
                       : ".../" + std::to_string(number) + text.substr(3);
  }

private:
  /// For each short form, the paths that have it, numbered as they came.
  llvm::StringMap<llvm::StringMap<size_t>> numbers;
};

/// Replaces the first group of each match of `pattern`, which is a path.
std::string shortenEach(StringRef text, const Regex &pattern,
                        llvm::function_ref<std::string(StringRef)> shorten) {
  std::string result;
  while (Regex::Match match = pattern.find(text)) {
    result += textBefore(text, match[1]).str() + shorten(match[1]);
    text = text.drop_front(match[1].end() - text.begin());
    // What ended this path must not be taken for the start of another.
    result += text.take_front(1);
    text = text.substr(1);
  }
  return result + text.str();
}

} // namespace

std::string anonymized(StringRef text) {
  static const Regex
      // Only within quotes can a path have blanks.
      quoted = R"re("((?:[A-Za-z]:\\|/[^/"\s*]+/)[^"\n]*)")re",
      bare =
          R"re((?:^|[\s"'`=(\[<,;:@]|file://|\\0[9AD]|\s-[A-Z])((?:[A-Za-z]:\\|(?:~[\w.-]*|\.\.)/|/[^/\s"'`:,;()<>\[\]{}|*^$]+/)[^\s"'`:,;()<>\[\]{}|]*))re",
      // Elsewhere, two slashes belong to a comment or a URL.
      share = R"re(["'=](//[\w.-]+/[^\s"'`:,;()<>\[\]{}|]*))re",
      // These also stand in relative paths.
      temporary = R"((torchinductor_|pytest-of-)[\w.-]+)",
      home = R"(\b(home\d*|[Uu]sers|scratch)/[^/\s"':]+/)";
  std::string plain =
      shortenEach(shortenEach(text, quoted, DistinctPaths()), bare, shortened);
  plain = shortenEach(plain, share, shortened);
  plain = home.replace(temporary.replace(plain, R"(\1user)"), R"(\1/user/)");
  for (const char *variable : {"USER", "LOGNAME"})
    if (const char *name = std::getenv(variable); name && *name)
      plain = replaceAll(plain, "/" + std::string(name) + "/", "/user/");
  return plain;
}

} // namespace trireduce
