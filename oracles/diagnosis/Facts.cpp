#include "oracles/diagnosis/Facts.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce::diagnosis {
namespace {

struct Fact {
  StringRef key;
  /// The first capture group is the fact's value.
  Regex pattern;
};

// For each key, the most reliable row comes first.
// clang-format off
/// What people put between a package and its version, with Markdown's marks.
#define VERSION_IS R"([*`"']*(?:\.__version__|[ _]version)?[*`"']*(?:\s*(?:==|[:=|@(]| is | - )[*`]*\s*|\s+)[*`"']*v?)"
const Fact table[] = {
  {"kernel", R"(Pipeline failed while executing .*? operation: @([\w.$]+))"},
  {"kernel", R"(Triton compilation failed: (\w+))"},
  {"kernel", R"(tt\.func public @([\w.$]+))"},
  {"kernel", R"(^\s*(triton_\w+)\.run\()"},
  {"kernel", R"(^\s*(?:-*> *\d+ +)?(\w+)\[(?:grid|\().*\]\()"},
  {"kernel", R"(^def (\w+)\(.*tl\.constexpr)"},
  {"target", R"(target ?= ?"?((?:hip|cuda|xpu):\w+))"},
  {"target", R"(GPUTarget\(backend='cuda', arch=(\d{2,3})\b)"},
  {"target", R"(--gpu-name[= ](sm_\w+))"},
  {"target", R"(\b(gfx\d{2,3}[\da-f])\b)"},
  {"target", R"('cc': (\d{2,3})\b)"},
  {"target", R"((?i)\b(?:GPU|device|arch\w*|target|an?|on)\b\W{1,4}(?:\w+\W{1,3}){0,3}(sm_?\d{2,3})a?\b)"},
  {"target", R"((?i)\bcompute capability\**(?: ?[:=(]| is)\W{0,4}(\d\d?(?:\.|, )\d)\b)"},
  {"gpu", R"((?:\b|\dx)((?:(?:NVIDIA|GeForce|AMD|Radeon|Instinct|Tesla) )*(?:(?i:RTX ?(?:A|PRO )?\d{4}(?: ?Ti)?)|RX \d{4}(?: XTX?)?|G?[ABH][123]00|[AH]800|H20|A10G?|V100|MI\d{3}[XA]?|L40S?|DGX Spark))\b)"},
  {"gpu", R"((?i)\b(?:GPU|device)\**: *\**`?(PVC|BMG|(?:Arc )?[AB][357][5-8]0|T4|L4|[ah]100|[2-5]0[5-9]0(?: ?Ti)?)\b)"},
  {"gpu", R"((?i)\b([ah]100|[2-5]0[5-9]0(?: ?Ti)?) (?:GPU|card))"},
  {"triton", R"((?i)(?:^|[\s(|*`"'-])triton(?:-rocm|-xpu|-windows|-nightly)?)" VERSION_IS R"((\d+\.\d+\.\d(?:[\w.+]*\w)?))"},
  {"triton", R"((?i)(?:^|[\s(|*`"'-])triton(?:-rocm|-xpu|-windows)?)" VERSION_IS R"(([23]\.\d+)(?:$|[^\w.]|\.(?:$|\D)))"},
  {"triton", R"(\btriton-(\d+\.\d+\.\d+(?:\+\w+)?))"},
  {"torch", R"((?i)(?:^|[\s(|*`"'])(?:py)?torch)" VERSION_IS R"((\d+\.\d(?:[\w.+]*\w)?))"},
  {"torch", R"((?:^|[\s/])torch-(\d+\.\d+\.\d+(?:\+\w+(?:\.\d+)*)?))"},
  {"rocm", R"((?i)\brocm(?:-|)" VERSION_IS R"()?(\d+\.\d(?:[\w.]*\w)?))"},
  {"cuda", R"((?i)\bcuda(?: runtime| toolkit)?(?:-|)" VERSION_IS R"()(1\d\.\d+(?:\.\d+)?))"},
  {"python", R"((?i)\bpython(?:)" VERSION_IS R"()?(3\.\d+))"},
  {"inductor_metadata", R"(metadata: (\{'signature'.*))"},
};
#undef VERSION_IS
// clang-format on

const Regex attachment =
    R"re(https?://(?:gist\.github\.com|pastebin\.com|\S*?(?:user-attachments|user-images|/files/\d))[^\s)">]*)re";
const Regex jitDecorator = R"(^\s*@(?:triton|gluon)\.jit\b)";

/// The first row that matches the target, or else the GPU, gives the target.
const std::pair<Regex, const char *> targets[] = {
    {R"(^((?:hip|cuda):\w+)$)", R"(\1)"},
    {R"(^(?i:sm_?)?(\d{2,3})[af]?$)", R"(cuda:\1)"},
    {R"(^(\d\d?)(?:\.|, )(\d)$)", R"(cuda:\1\2)"},
    {R"(^(gfx\w+)$)", R"(hip:\1)"},
    {".*V100.*", "cuda:70"},
    {"(?i).*A[18]00.*", "cuda:80"},
    {"(?i).*H(?:[128]00|20).*", "cuda:90"},
    {"(?i)^T4$|^(?:.*RTX ?)?20\\d0.*", "cuda:75"},
    {R"((?i).*RTX ?(?:3|A)\d+.*|^30\d0.*|.*A10G?)", "cuda:86"},
    {"(?i).*(?:RTX ?40|L4).*|^40\\d0.*", "cuda:89"},
    {".*B[12]00.*", "cuda:100"},
    {".*B300.*", "cuda:103"},
    {"(?i).*RTX ?(?:50[5-9]|PRO).*|^50\\d0.*", "cuda:120"},
    {".*DGX Spark", "cuda:121"},
    {".*MI2.*", "hip:gfx90a"},
    {".*MI35.*", "hip:gfx950"},
    {".*MI3.*", "hip:gfx942"},
    {".*RX 7.*", "hip:gfx1100"},
};

} // namespace

void Facts::add(StringRef line, Diagnosis &diagnosis) {
  constexpr size_t maxLinks = 20, maxValueBytes = 2000;
  static const RegexSet all = [] {
    std::vector<const char *> patterns;
    for (const Fact &fact : table)
      patterns.push_back(fact.pattern.pattern);
    patterns.push_back(attachment.pattern);
    patterns.push_back(jitDecorator.pattern);
    return RegexSet(patterns);
  }();
  for (int row : all.find(line)) {
    if (static_cast<size_t>(row) > std::size(table)) {
      diagnosis.holdsKernel = true;
      continue;
    }
    if (static_cast<size_t>(row) == std::size(table)) {
      std::string link = printable(attachment.find(line)[0], maxValueBytes);
      if (diagnosis.links.size() < maxLinks &&
          !llvm::is_contained(diagnosis.links, link))
        diagnosis.links.push_back(link);
      continue;
    }
    const Fact &fact = table[row];
    auto [known, isNew] = rows.try_emplace(fact.key, row);
    if (isNew || row < known->second) {
      known->second = row;
      diagnosis.facts[fact.key.str()] =
          printable(fact.pattern.find(line)[1], maxValueBytes);
      varying.erase(fact.key);
    } else if (row == known->second &&
               (fact.key == "kernel" || fact.key == "target") &&
               !varies(fact.key) &&
               fact.pattern.find(line)[1] != diagnosis.facts[fact.key.str()]) {
      varying.insert(fact.key);
    }
  }
}

} // namespace trireduce::diagnosis

std::string trireduce::Diagnosis::statedTarget() const {
  for (const char *key : {"target", "gpu"})
    for (const auto &[pattern, target] : diagnosis::targets)
      if (auto fact = facts.find(key);
          fact != facts.end() && pattern.matches(fact->second))
        return pattern.replace(fact->second, target);
  return "";
}

std::string trireduce::Diagnosis::likelyTarget() const {
  if (std::string stated = statedTarget(); !stated.empty())
    return stated;
  return facts.contains("rocm") ? "hip:gfx942" : "cuda:90";
}
