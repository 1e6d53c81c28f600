#include "pipeline/Reproducer.h"

#include "pipeline/Syntax.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr StringRef blockOpen = "{-#", blockClose = "#-}";

/// Returns the position of `token` outside strings and comments, from `at` on.
size_t findToken(StringRef text, StringRef token, size_t at) {
  while (at < text.size()) {
    StringRef rest = text.substr(at);
    if (rest.starts_with(token))
      return at;
    if (rest.starts_with("//"))
      at = text.find('\n', at);
    else if (rest[0] == '"')
      at = std::min(syntax::skipGroup(text, at), text.find('\n', at));
    else
      ++at;
  }
  return StringRef::npos;
}

Expected<Pipeline> parseSettings(StringRef text) {
  Pipeline pipeline;
  // MLIR's own defaults, for a block that leaves a flag out.
  bool verifyEach = true, disableThreading = false;
  for (auto [key, value] : syntax::entriesOf(text)) {
    if (key == "pipeline") {
      if (!value.starts_with("\"") ||
          syntax::skipGroup(value, 0) != value.size())
        return badInput("the pipeline in the mlir_reproducer block is not one "
                        "quoted line. Rejoin it if it was wrapped, or give it "
                        "with --pipeline.");
      auto parsed = Pipeline::parse(syntax::unquote(value));
      if (!parsed)
        return parsed.takeError();
      pipeline = std::move(*parsed);
    } else if (key == "verify_each") {
      verifyEach = value == "true";
    } else if (key == "disable_threading") {
      disableThreading = value == "true";
    }
  }
  pipeline.verifyEach = verifyEach;
  pipeline.disableThreading = disableThreading;
  return pipeline;
}

/// Takes the settings out of one `{-# ... #-}` block, and returns what the IR
/// still needs of it, such as the blobs of `dense_resource`.
Expected<std::string> takeSettings(StringRef body, Pipeline &pipeline) {
  std::string kept;
  for (auto [section, contents] : syntax::entriesOf(body)) {
    if (section != "external_resources") {
      kept +=
          (Twine(kept.empty() ? "" : ",") + "\n  " + section + ": " + contents)
              .str();
      continue;
    }
    for (auto [owner, settings] : syntax::entriesOf(contents)) {
      if (owner != "mlir_reproducer")
        continue;
      auto parsed = parseSettings(settings);
      if (!parsed)
        return parsed.takeError();
      pipeline = std::move(*parsed);
    }
  }
  return kept.empty() ? "" : (blockOpen + kept + "\n" + blockClose).str();
}

/// Adds the comment that records the settings. It stands within the module, so
/// that it stays with that in a log or an issue.
void addRecord(const CompileSettings &settings, std::string &ir) {
  static const Regex opening = R"((?m)^(?:module|"builtin.module").*\{$)";
  std::string text = "\n  // tri-reduce: --target " + settings.target;
  for (const std::string &option : settings.options)
    if (isPlainSetting(option))
      text += " --compile-option " + option;
  Regex::Match line = opening.find(ir);
  ir.insert(line ? line[0].end() - ir.data() : ir.size(), text);
}

/// Moves what that comment says from the IR to the settings.
Error takeRecord(Reproducer &reproducer) {
  static const Regex comment =
                         R"((?m)^[ \t]*// tri-reduce:[ \t]+(--target\b.*))",
                     target = R"(^\w+:\w+$)";
  Regex::Match match = comment.find(reproducer.ir);
  if (!match)
    return Error::success();
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(match[1], words);
  CompileSettings &settings = reproducer.settings;
  bool isValid = words.size() % 2 == 0 && target.matches(words[1]);
  for (size_t index = 2; isValid && index < words.size(); index += 2) {
    isValid =
        words[index] == "--compile-option" && isPlainSetting(words[index + 1]);
    settings.options.push_back(words[index + 1].str());
  }
  if (!isValid)
    return badInput("its comment `" + printable(match[0].trim(), 200) +
                    "` may have only --target and then --compile-option, with "
                    "words and numbers for values. Mend or delete that line.");
  settings.target = words[1];
  settings.isRecorded = true;
  reproducer.ir.erase(match[0].data() - reproducer.ir.data(), match[0].size());
  return Error::success();
}

} // namespace

bool isPlainSetting(StringRef setting) {
  static const Regex plain = R"(^\w+=(?:-\d+|\w[\w.-]*)?$)";
  return plain.matches(setting);
}

CompileSettings
CompileSettings::overriddenBy(const CompileSettings &chosen) const {
  auto nameOf = [](StringRef option) { return option.split('=').first; };
  CompileSettings merged = *this;
  if (!chosen.target.empty())
    merged.target = chosen.target;
  std::erase_if(merged.options, [&](StringRef option) {
    return llvm::is_contained(llvm::map_range(chosen.options, nameOf),
                              nameOf(option));
  });
  llvm::append_range(merged.options, chosen.options);
  for (const auto &[name, value] : chosen.environment)
    merged.environment[name] = value;
  return merged;
}

CompileSettings CompileSettings::withoutSearchPath() const {
  CompileSettings portable = *this;
  portable.environment.erase(searchPathVariable);
  return portable;
}

Expected<Reproducer> Reproducer::parse(StringRef text) {
  Reproducer reproducer;
  while (true) {
    size_t open = findToken(text, blockOpen, 0);
    reproducer.ir += text.substr(0, open);
    if (open == StringRef::npos)
      break;
    size_t close = findToken(text, blockClose, open);
    if (close == StringRef::npos)
      return badInput("it is cut off: the block that starts with '{-#' has no "
                      "'#-}'. Copy the reproducer again, down to that line.");
    auto kept = takeSettings(text.slice(open + blockOpen.size(), close),
                             reproducer.pipeline);
    if (!kept)
      return kept.takeError();
    reproducer.ir += *kept;
    text = text.substr(close + blockClose.size());
  }
  if (Error error = takeRecord(reproducer))
    return error;
  if (reproducer.needsTriton())
    reproducer.pipeline = reproducer.pipeline.withoutOuterAny();
  return reproducer;
}

std::string Reproducer::str() const {
  std::string text = StringRef(ir).rtrim().str();
  if (settings.isRecorded && !settings.target.empty() && !isBytecode(ir))
    addRecord(settings, text);
  if (pipeline.empty())
    return text + "\n";
  auto flag = [](bool value) { return value ? "true" : "false"; };
  return (Twine(text) +
          "\n\n{-#\n  external_resources: {\n    mlir_reproducer: {\n"
          "      pipeline: " +
          syntax::quote(pipeline.str()) +
          ",\n      disable_threading: " + flag(pipeline.disableThreading) +
          ",\n      verify_each: " + flag(pipeline.verifyEach) +
          "\n    }\n  }\n#-}\n")
      .str();
}

bool Reproducer::needsTriton() const {
  return isTritonIr(ir) ||
         llvm::any_of(pipeline.passes(), [](const Pass &pass) {
           return StringRef(pass.name).contains("triton");
         });
}

bool isBytecode(StringRef ir) { return ir.starts_with("ML\xEFR"); }

bool startsLikeIr(StringRef head) {
  static const Regex start =
      R"(\A(?:\s|//.*)*(?:[#!][\w.$]+\s*=|%[\w.$]|"\w+\.[\w.]+"\s*\(|module(?: attributes| @\S+)* ?\{|\w+\.[\w.]+ +(?:\w+ +)*[@%"{]|\z))";
  return start.matches(head);
}

bool isTritonIr(StringRef ir) {
  // Bytecode lists the names of its dialects, each ending in a NUL.
  static const Regex inBytecode(R"(\x00(tt|ttg|ttng)\x00)");
  // Comments and strings are skipped, unless a string names an op or an
  // attribute.
  static const Regex inText(
      R"re((?m)^(?:[^/"\n]|/[^/"\n]|"(?:[^"\\\n]|\\.)*")*?)re"
      R"re((?:(?:^|[\s!#{<(])(?:tt|ttg|ttng|triton_gpu)\.[a-z]|"(?:tt|ttg|ttng|triton_gpu)\.[\w.-]+" ?[(=]))re");
  return (isBytecode(ir) ? inBytecode : inText).matches(ir);
}

std::string targetOf(StringRef ir, const Pipeline &pipeline) {
  static const Regex inPipeline = R"((?:hip|cuda):\w+|=(gfx\w+))";
  for (StringRef prefix : {"\"hip:", "\"cuda:"})
    if (size_t at = ir.find(prefix); at != StringRef::npos)
      return ir.substr(at + 1, 40).split('"').first.str();
  std::string passes = pipeline.str();
  Regex::Match match = inPipeline.find(passes);
  return !match             ? ""
         : match[1].empty() ? match[0].str()
                            : "hip:" + match[1].str();
}

bool hasLocations(StringRef ir) {
  return isBytecode(ir) || ir.contains("loc(#") || ir.contains(" loc(");
}

std::string withoutLocations(StringRef text) {
  std::string stripped;
  for (StringRef line : linesOf(text)) {
    if (line.starts_with("#loc") && line.contains(" = loc("))
      continue;
    for (size_t at = 0; at < line.size();) {
      size_t end = at + 1;
      if (line.substr(at).starts_with(" loc(")) {
        at = syntax::skipGroup(line, line.find('(', at));
        continue;
      }
      if (line[at] == '"')
        end = syntax::skipGroup(line, at);
      stripped += line.slice(at, end);
      at = end;
    }
    stripped += '\n';
  }
  return stripped;
}

} // namespace trireduce
