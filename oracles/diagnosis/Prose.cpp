#include "oracles/diagnosis/Prose.h"

#include "oracles/diagnosis/Traceback.h"
#include "support/Regex.h"

namespace trireduce::diagnosis {

Origin originOf(const MessageInLine &message) {
  static const Regex isWarning =
      R"((?:^|[^a-zA-Z])(?:WARN(?:ING)?|DEBUG|[WVI]\d{4} \d\d:)(?:[^a-zA-Z]|$)|\w+Warning: |\b(?:warning|remark): |Autotuning failed with)";
  static const Regex isCode =
      R"(^\s*(?:\d+ +)?(?:raise|assert|with|if|elif|except|return|print\(|grep|echo|def|@pytest|//)|\w\((?:.*[,=] ?)?[frb]?["']$|::test_\S*$|expected-error|CHECK\S*: )";
  static const Regex isRepr = R"((?:Error|Exception)\(["'][^"']*$)",
                     didPass = R"(\b(?:PASSED|XFAIL|SKIPPED)\b| \.\.\. ok$)";
  static const Regex isProse =
      R"((?i)(?:^|[\s(])(?:I|we|my|our|you|your|it|this|that|these|there|they|is|was|are|an?|no|not|any)[\s'](?:.*\s)?\W{0,2}$|(?:^|\s)\**[`"']$|^\s*[-*] .*\s$)";
  static const Regex isPast =
      R"((?i)\b(?:went away|ignore|used to|previously|last (?:week|month|year)|earlier|fixed|gone|resolved|example)\b)";
  // A negation reaches to the end of its sentence.
  static const Regex isNegated =
      R"((?i)(?:\b(?:not|no|never|nor|without|unlike|if|should|would)\b|n't\b)(?:[^.!?]|[.!?]\S)*$)";
  static const Regex reports =
      R"((?i)\b(?:get|gets|getting|got|see|seeing|hit|hits|hitting|fails?|failing|failed|crash\w*|dies|abort\w*|errors?|throws?|raises?|stops?|prints?|says|shows|gives?|complains|ends|exits|returns|produces|computes)\b)";
  // Such a phrase has its own verb.
  static const Regex isReport =
      R"((?i)^error: |\b(?:GPU hang|hangs|hung|freezes|deadlocks|stuck|forever|never \w+s|miscompil(?:es|ed)|(?:is|are) (?:wrong|incorrect)|differs? from|not match)\b)";
  static const Regex isLogged = R"(^(?:\[?\d|\W*(?:INFO|NOTE)\b|\s*# [a-z]))";
  StringRef text = message.text, before = text.take_front(message.offset);
  if (isWarning.matches(message.prefix.str() + before.str()) ||
      didPass.matches(text) ||
      (isCode.matches(before) &&
       !(isRepr.matches(before) && !before.contains("raise "))))
    return Origin::NotAReport;
  if (!message.isHearsay &&
      (!isProse.matches(before) || Traceback::mayStart(text.trim())))
    return Origin::Program;
  if (isPast.matches(before) || isNegated.matches(before) ||
      text.contains("no longer"))
    return Origin::NotAReport;
  return message.isTitle || reports.matches(before) ||
                 (isReport.matches(text.substr(message.offset)) &&
                  !text.ends_with("?") &&
                  !isLogged.matches(message.prefix.str() + text.str()))
             ? Origin::Person
             : Origin::NotAReport;
}

StringRef withoutQuoting(StringRef line) {
  // Pytest marks a line of source with `>` too, but indents it.
  static const Regex blockQuote = R"(^(?:> )+(\S.*))";
  static const Regex code =
      R"re(^(?:[-*] )?\**(?:``? ?([^`].*?) ?``?|"([^"]*)")\**\.?$)re";
  if (line.starts_with("> "))
    if (Regex::Match inner = blockQuote.find(line))
      line = inner[1];
  if (line.empty() || !StringRef("`\"-*").contains(line[0]))
    return line;
  // Two spans of code with words between them are prose.
  Regex::Match inner = code.find(line);
  if (!inner || (inner[1].contains("` ") && !inner[1].contains("Assertion `")))
    return line;
  return inner[1].empty() ? inner[2] : inner[1];
}

std::vector<StringRef> quotationsAround(StringRef line, size_t offset) {
  constexpr size_t maxQuotations = 4;
  std::vector<StringRef> quotations;
  StringRef before = line.take_front(offset);
  for (StringRef mark : {"``", "`", "\"", "**"}) {
    if (before.count(mark) % 2 == 0)
      continue;
    size_t start = before.rfind(mark) + mark.size();
    for (size_t end = line.find(mark, offset);
         end != StringRef::npos && quotations.size() < maxQuotations;
         end = line.find(mark, end + mark.size())) {
      StringRef inner = line.slice(start, end),
                after = line.substr(end + mark.size());
      // An assertion has a backtick with no partner, but its quotes pair up.
      if ((mark != "\"" || inner.count('"') % 2 == 0) &&
          (after.empty() || StringRef(" .,;:!?)*|").contains(after[0]))) {
        quotations.push_back(inner);
        if (mark == "\"")
          break;
      }
    }
  }
  return quotations;
}

} // namespace trireduce::diagnosis
