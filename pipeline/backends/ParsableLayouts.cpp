#include "pipeline/backends/ParsableLayouts.h"

#include "support/Regex.h"
#include "support/Strings.h"

#include <set>

namespace trireduce {

std::optional<std::string> withParsableLayouts(StringRef ir) {
  if (!ir.contains("ctaLayout = {}"))
    return std::nullopt;
  static const Regex definition =
      R"((#\w+) = #ttg\.amd_wmma<[^\n]*?ctaLayout = (\{\}))";
  static const Regex batched = R"(tensor<\d+x\d+x\d+x\w+, (#\w+)>)";
  // The printed form lacks the rank too, which its tensors have.
  std::set<StringRef> ofRankThree;
  for (StringRef rest = ir; Regex::Match type = batched.find(rest);
       rest = rest.substr(type[0].end() - rest.begin()))
    ofRankThree.insert(type[1]);
  std::string text;
  while (Regex::Match layout = definition.find(ir)) {
    text += textBefore(ir, layout[2]);
    text += ofRankThree.contains(layout[1]) ? "{warp = []}, rank = 3"
                                            : "{warp = []}";
    ir = ir.substr(layout[2].end() - ir.begin());
  }
  return text + ir.str();
}

} // namespace trireduce
