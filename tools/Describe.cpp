#include "tools/Describe.h"

namespace trireduce {

json::Value toJson(const Failure &failure) {
  if (!failure)
    return nullptr;
  return json::Object{
      {"kind", nameOf(failure.kind)},
      {"pass", jsonTextOrNull(failure.pass)},
      {"outer_pass", jsonTextOrNull(failure.outerPass)},
      {"message", jsonTextOrNull(failure.message)},
      {"detail", jsonTextOrNull(failure.detail)},
      {"file", jsonTextOrNull(failure.file)},
      {"line", failure.line ? json::Value(failure.line) : nullptr},
      {"function", jsonTextOrNull(failure.function)},
      {"signal", failure.signal ? json::Value(failure.signal) : nullptr},
      {"frames", jsonTexts(failure.frames)}};
}

json::Value toJson(const Compiler::Info &compiler) {
  return json::Object{{"name", jsonText(compiler.name)},
                      {"path", jsonTextOrNull(compiler.path)}};
}

json::Value toJson(const Input &input) {
  json::Array array;
  for (const ExtractedReproducer &found : input.found)
    array.push_back(json::Object{
        {"origin", jsonTextOrNull(found.origin)},
        {"passes", jsonTexts(found.reproducer.pipeline.passNames())},
        {"copies", found.copies},
        {"missing", jsonTexts(found.losses)},
        {"notes", jsonTexts(found.notes)}});
  return array;
}

std::vector<std::vector<std::string>> describeProblem(const Problem &problem) {
  if (problem.stage == Stage::None)
    return {{"stage", "none: no failure was found"}};
  std::vector<std::vector<std::string>> rows = {
      {"stage", nameOf(problem.stage).str()}, {"cause", problem.cause}};
  if (!problem.failure.pass.empty())
    rows.push_back({"pass", problem.failure.pass});
  if (!problem.location.empty())
    rows.push_back({"location", problem.location});
  rows.push_back({"bucket", problem.bucket()});
  for (const std::string &advice : problem.advice())
    rows.push_back({"next", advice});
  return rows;
}

} // namespace trireduce
