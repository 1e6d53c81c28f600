#include "reducer/explain/WorkaroundModule.h"

#include "pipeline/backends/Runtime.h"
#include "reducer/explain/ChangeTable.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace trireduce {
namespace {

using enum Change::Kind;

constexpr StringRef title =
    "# This workaround was written by tri-reduce.\n"
    "# Import it before the kernel is first launched.\n";

std::string literal(StringRef text) { return formatJson(jsonText(text)); }

std::string comment(const Twine &text) {
  return "# " + escapeLine(printable(text.str(), 400)) + "\n";
}

/// It leaves out the message, which may name a temporary file or a value.
std::string headingOf(const Subject &subject) {
  Failure brief{.kind = subject.failure.kind,
                .pass = subject.failure.pass,
                .outerPass = subject.failure.pass};
  return title.str() + "#\n" +
         comment("Kernel:  " +
                 (subject.kernelName.empty() ? "any" : subject.kernelName)) +
         comment("Failure: " + StringRef(brief.headline()).split(',').first);
}

std::string callFor(const Change &change) {
  std::string name = literal(change.name);
  switch (change.kind) {
  case Option:
    return "SetOption(" + name + ", " + change.value + ")";
  case Constexpr:
    return "SetConstexpr(" + name + ", " + change.value + ")";
  case Setting:
    return "SetVariable(" + name + ", " + literal(change.value) + ")";
  case LoopAttribute:
    return "SetLoopAttribute(" + name + ", " + change.value + ")";
  case Pattern:
    return "SkipPattern(" + name + ")";
  case Change::Kind::Pass:
    return "SkipPass(" + literal(change.value) + ")";
  case Configs:
    break;
  }
  std::string call = "KeepConfigs(\n";
  for (const Config &config : change.keptConfigs) {
    std::vector<std::string> entries;
    for (const auto &[key, value] : config)
      entries.push_back(literal(key) + ": " + value);
    call += "        {" + llvm::join(entries, ", ") + "},\n";
  }
  return call + "    )";
}

/// Joins files of the `workaround` folder into one, without their docstrings
/// and their imports of each other.
Expected<std::string> joined(ArrayRef<StringRef> names) {
  std::set<std::string> imports;
  std::string body;
  for (StringRef name : names) {
    auto path = workerFile(name);
    auto text = path ? readFile(*path) : path.takeError();
    if (!text)
      return text.takeError();
    std::string part;
    for (StringRef line :
         linesOf(StringRef(*text).split("import annotations\n").second))
      if (!line.starts_with("import ") && !line.starts_with("from "))
        part += line.str() + "\n";
      else if (!line.starts_with("from tri_"))
        imports.insert(line.str());
    body += "\n\n" + StringRef(part).trim().str() + "\n";
  }
  // One line may import all that another does, and more.
  std::erase_if(imports, [&](const std::string &line) {
    auto next = imports.upper_bound(line);
    return next != imports.end() && next->starts_with(line + ",");
  });
  return "from __future__ import annotations\n\n" + llvm::join(imports, "\n") +
         "\n" + body;
}

} // namespace

Expected<std::string> writeWorkaroundModule(const Subject &subject,
                                            const Changes &changes) {
  std::string text = headingOf(subject), calls;
  std::vector<StringRef> files = {"workaround/tri_scope.py"};
  auto add = [&](StringRef file) {
    if (!llvm::is_contained(files, file))
      files.push_back(file);
  };
  for (const Change &change : changes) {
    text += comment("Change:  " + describe(change, subject));
    calls += "    " + callFor(change) + ",\n";
    if (change.kind == Pattern)
      add("tri_actions.py");
    add(change.kind == Pattern ? "workaround/tri_patterns.py"
                               : "workaround/tri_changes.py");
  }
  if (subject.isUnderInductor()) {
    calls += "    CompileInProcess(),\n";
    add("workaround/tri_changes.py");
  }
  auto code = joined(files);
  if (!code)
    return code;
  return text + "\n" + *code + "\n\nwork_around(\n    " +
         literal(subject.version()) + ",\n    " + literal(subject.kernelName) +
         ",\n    " + literal(shortHash(calls, 16)) + ",\n" + calls + ")\n";
}

bool isWorkaroundModule(StringRef text, const Subject *subject) {
  return text.starts_with(subject ? headingOf(*subject) : title.str());
}

} // namespace trireduce
