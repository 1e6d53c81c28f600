#include "reducer/report/Anonymize.h"

#include "support/Regex.h"

#include <cstdlib>

namespace trireduce {
namespace {

/// Returns what may be shown of an absolute path.
std::string shortened(StringRef path) {
  static const Regex
      system =
          R"(^/(?:usr/(?:local/)?(?:bin|include|lib|lib64|cuda[\d.-]*)|bin|lib|lib64|dev/null|opt/rocm[\d.-]*)(?:/|$))",
      withinTree =
          R"(.*[/\\]((?:(?:site|dist)-packages|third_party|llvm-project|include[/\\]+(?:llvm|mlir|triton|c\+\+)|lib[/\\]+(?:Analysis|Conversion|Dialect|Target|Tools|IR|Pass|Transforms))[/\\].*))",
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

/// Replaces the first group of each match of `pattern`, which is a path.
std::string shortenEach(StringRef text, const Regex &pattern) {
  std::string result;
  while (Regex::Match match = pattern.find(text)) {
    result += textBefore(text, match[1]).str() + shortened(match[1]);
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
          R"re((?:^|[\s"'`=(\[<,;:]|file://)((?:[A-Za-z]:\\|~?/[^/\s"'`:,;()<>\[\]{}|*^$]+/|~/)[^\s"'`:,;()<>\[\]{}|]*))re",
      // These also stand in relative paths.
      temporary = R"((torchinductor_|pytest-of-)[\w.-]+)",
      home = R"(\b(home\d*|[Uu]sers|scratch)/[^/\s"':]+/)";
  std::string plain = shortenEach(shortenEach(text, quoted), bare);
  plain = home.replace(temporary.replace(plain, R"(\1user)"), R"(\1/user/)");
  for (const char *variable : {"USER", "LOGNAME"})
    if (const char *name = std::getenv(variable); name && *name)
      plain = replaceAll(plain, "/" + std::string(name) + "/", "/user/");
  return plain;
}

} // namespace trireduce
