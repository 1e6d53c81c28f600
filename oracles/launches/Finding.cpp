#include "oracles/launches/Finding.h"

namespace trireduce {

bool Finding::isSameAs(const Finding &other) const {
  auto key = [](const Finding &one) {
    return std::tie(one.blame, one.kind, one.failure.pass);
  };
  if (key(*this) != key(other))
    return false;
  if (failure.isMiscompile())
    return kernel == other.kernel;
  // A crash is one bug in whichever kernel it shows.
  if (blame == Blame::Compiler)
    return failure.isSameAs(other.failure);
  return kernel == other.kernel && location == other.location &&
         argument == other.argument && failure.isSameAs(other.failure);
}

std::string Finding::headline() const {
  if (failure)
    return failure.headline();
  return kind + ": " + failure.message +
         (failure.detail.empty() ? "" : " (" + failure.detail + ")");
}

std::vector<Row> Finding::describe() const {
  std::vector<Row> rows = {{"blame", blame == Blame::Kernel
                                         ? "the kernel, or how it is launched"
                                         : "the compiler"},
                           {"failure", printable(headline(), 800)}};
  auto add = [&](StringRef label, StringRef text) {
    if (!text.empty())
      rows.push_back({label.str(), printable(text, 800)});
  };
  add("kernel", count > 1 ? kernel + ", " + countOf(count, "time") : kernel);
  add("at", location);
  add("argument", argument);
  if (!tests.empty())
    add("test", tests.size() == 1
                    ? tests[0]
                    : tests[0] + " and " + countOf(tests.size() - 1, "other"));
  for (const std::string &note : notes)
    add("note", note);
  add("wrote", reproducer);
  add("wrote", script);
  add("replay", replay);
  return rows;
}

json::Value Finding::toJson() const {
  return json::Object{
      {"blame", blame == Blame::Kernel ? "kernel" : "compiler"},
      {"kind", kind},
      {"kernel", jsonTextOrNull(kernel)},
      {"pass", jsonTextOrNull(failure.pass)},
      {"location", jsonTextOrNull(location)},
      {"argument", jsonTextOrNull(argument)},
      {"message", jsonText(failure.message)},
      {"detail", jsonTextOrNull(failure.detail)},
      {"program", program.empty() ? nullptr : JsonWriter::valueOf(program)},
      {"offset", JsonWriter::valueOf(offset)},
      {"tests", jsonTexts(tests)},
      {"count", count},
      {"notes", jsonTexts(notes)},
      {"reproducer", jsonTextOrNull(reproducer)},
      {"replay", jsonTextOrNull(replay)},
      {"python", jsonTextOrNull(script)}};
}

std::string Unchecked::str() const {
  return kernel + " (" + countOf(count, "launch") +
         "): " + printable(reason, 600);
}

} // namespace trireduce
