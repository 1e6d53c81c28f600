#include "pipeline/input/CacheFolder.h"

#include "support/Files.h"
#include "support/Json.h"
#include "support/Regex.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

struct KeptOption {
  StringRef name;
  /// The value that goes without saying, which not every back end would take.
  StringRef usual;
};

/// The folder may be a stranger's, so options that name files are left out.
constexpr KeptOption keptOptions[] = {
    {"num_warps", ""},        {"num_ctas", ""},
    {"num_stages", ""},       {"maxnreg", "null"},
    {"waves_per_eu", "0"},    {"matrix_instr_nonkdim", "0"},
    {"kpack", "1"},           {"enable_fp_fusion", "true"},
    {"schedule_hint", "none"}};

/// Returns a number, a Boolean or a word as `--compile-option` takes it.
std::string plainText(const json::Value *value) {
  static const Regex word = R"(^[\w,-]*$)";
  std::string text = value ? StringRef(formatJson(*value)).trim('"').str() : "";
  return word.matches(text) ? text : "";
}

void readMetadata(const json::Object &metadata,
                  ExtractedReproducer &extracted) {
  CompileSettings &settings = extracted.reproducer.settings;
  if (const json::Object *target = metadata.getObject("target"))
    settings.target = plainText(target->get("backend")) + ":" +
                      plainText(target->get("arch"));
  for (auto [name, usual] : keptOptions)
    if (std::string value = plainText(metadata.get(name));
        !value.empty() && value != usual)
      settings.options.push_back((name + "=" + value).str());
  std::set<std::string> variables;
  for (const auto &[key, value] : metadata)
    if (StringRef name = key;
        name == name.upper() && !plainText(&value).empty())
      variables.insert(printable(name, 80) + "=" + plainText(&value));
  for (const std::string &variable : variables)
    extracted.notes.push_back("it was compiled with " + variable +
                              ", which no file may set; --env does");
}

/// A compilation that failed leaves no metadata. And the metadata counts the
/// warps that warp specialization adds, which the options did not.
void readTtgir(StringRef ttgir, CompileSettings &settings) {
  static const Regex warps = R"re("ttg\.num-warps" = (\d+))re",
                     ctas = R"re("ttg\.num-ctas" = (\d+))re";
  CompileSettings found{targetOf(ttgir, {})};
  if (Regex::Match count = warps.find(ttgir))
    found.options.push_back("num_warps=" + count[1].str());
  if (Regex::Match count = ctas.find(ttgir))
    found.options.push_back("num_ctas=" + count[1].str());
  settings = settings.overriddenBy(found);
}

} // namespace

void addCacheSettings(ExtractedReproducer &extracted, StringRef path,
                      bool isFolderInput) {
  StringRef stage = llvm::sys::path::extension(path);
  if (!llvm::is_contained({".source", ".ttir", ".ttgir"}, stage) ||
      !extracted.reproducer.pipeline.empty())
    return;
  CompileSettings &settings = extracted.reproducer.settings;
  settings.startsFromFrontEnd = stage == ".source";
  auto readNeighbour = [&](StringRef extension) -> std::string {
    std::string neighbour = stemOf(path) + extension.str();
    if (!llvm::sys::fs::is_regular_file(neighbour))
      return "";
    auto text = readFile(neighbour);
    if (text)
      return std::move(*text);
    extracted.notes.push_back(toString(text.takeError()));
    return "";
  };
  // A file of that name may well be something else, such as a launch.
  auto metadata = llvm::expectedToOptional(parseJson(readNeighbour(".json")));
  const json::Object *object = metadata ? metadata->getAsObject() : nullptr;
  bool hasMetadata = object && object->get("hash") && object->get("target");
  if (hasMetadata)
    readMetadata(*object, extracted);
  if (hasMetadata || isFolderInput)
    readTtgir(readNeighbour(".ttgir"), settings);
}

} // namespace trireduce
