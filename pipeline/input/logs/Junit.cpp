#include "pipeline/input/logs/Junit.h"

#include "support/Regex.h"

#include <expat.h>

namespace trireduce::logs {
namespace {

StringRef attribute(const char **attributes, StringRef name) {
  for (; *attributes; attributes += 2)
    if (name == *attributes)
      return attributes[1];
  return "";
}

/// Turns `tests.test_a.TestB` and `test_c` into
/// `tests/test_a.py::TestB::test_c`.
std::string nodeIdOf(StringRef className, StringRef name) {
  static const Regex firstClass = R"(\.([A-Z]\w*)$)";
  std::string classes;
  while (Regex::Match inner = firstClass.find(className)) {
    classes.insert(0, "::" + inner[1].str());
    className = className.drop_back(inner[0].size());
  }
  // An error in collecting a file has no class, and the module for its name.
  if (className.empty())
    std::tie(className, name) = std::pair(name, "collection");
  // Other frameworks have any characters in their names.
  static const Regex odd = R"([^\w./:-])";
  StringRef parameters = name.ends_with("]") ? name.substr(name.find('[')) : "";
  return odd.replace(
             replaceAll(className, ".", "/") + ".py" + classes +
                 "::" + replaceAll(name.drop_back(parameters.size()), "/", "_"),
             "_") +
         replaceAll(parameters, "\n", " ");
}

/// A carriage return ends a line without counting as one, so it ends the lines
/// that the XML does not have.
class Converter {
public:
  explicit Converter(ByteSource xml) : xml(std::move(xml)) {
    XML_SetUserData(parser.get(), this);
    XML_SetElementHandler(
        parser.get(),
        [](void *self, const char *name, const char **attributes) {
          static_cast<Converter *>(self)->begin(name, attributes);
        },
        [](void *self, const char *name) {
          static_cast<Converter *>(self)->end(name);
        });
    XML_SetCharacterDataHandler(
        parser.get(), [](void *self, const char *text, int size) {
          static_cast<Converter *>(self)->addText(StringRef(text, size));
        });
  }

  Expected<StringRef> next() {
    log.clear();
    while (log.empty() && !isOver) {
      Expected<StringRef> chunk = xml();
      if (!chunk)
        return chunk.takeError();
      isDamaged = XML_Parse(parser.get(), chunk->data(),
                            static_cast<int>(chunk->size()),
                            chunk->empty()) != XML_STATUS_OK;
      isOver = isDamaged || chunk->empty();
    }
    if (log.empty() && isDamaged)
      return badInput("the XML is damaged at line " +
                      Twine(XML_GetCurrentLineNumber(parser.get())) + " (" +
                      XML_ErrorString(XML_GetErrorCode(parser.get())) +
                      "). Give the run's log in its place.");
    return log;
  }

private:
  void begin(StringRef element, const char **attributes) {
    if (element == "testcase")
      test = nodeIdOf(attribute(attributes, "classname"),
                      attribute(attributes, "name"));
    bool isFailure = element == "failure" || element == "error";
    isShown = isFailure || element == "system-out" || element == "system-err";
    if (isShown && !test.empty() && !std::exchange(hasBanner, true))
      write("\r___ " + test + " ___\r");
    if (isFailure) {
      message = attribute(attributes, "message");
      summary =
          "FAILED " + test + " - " + StringRef(message).split('\n').first.str();
    }
  }

  void end(StringRef element) {
    // Without a traceback, the message is all that there is.
    if (!message.empty())
      write(std::exchange(message, {}));
    if (std::exchange(isShown, false))
      write("\r");
    if (element != "testcase")
      return;
    if (!summary.empty())
      write(std::exchange(summary, {}) + "\r");
    test.clear();
    hasBanner = false;
  }

  void addText(StringRef text) {
    if (!isShown)
      return;
    if (!text.trim().empty())
      message.clear();
    write(text);
  }

  void write(StringRef text) {
    for (; line < XML_GetCurrentLineNumber(parser.get()); ++line)
      log += '\n';
    // Expat hands over each line break by itself, and one that was written as
    // `&#10;` is none of the file's.
    int offset = 0, size = 0;
    const char *raw = XML_GetInputContext(parser.get(), &offset, &size);
    if (text == "\n" && raw && raw[offset] != '&') {
      log += '\n';
      ++line;
    } else {
      log += replaceAll(text, "\n", " \r");
    }
  }

  ByteSource xml;
  /// The text has been decoded, whatever its declaration says.
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{
      XML_ParserCreate("UTF-8"), XML_ParserFree};
  std::string log, test, message, summary;
  size_t line = 1;
  bool hasBanner = false, isShown = false, isOver = false, isDamaged = false;
};

} // namespace

bool startsLikeJunit(StringRef head) {
  static const Regex root =
      R"((?s)\A(?:<\?xml [^>]*>\s*)?(?:<!--.*?-->\s*)*<testsuites?[\s>/])";
  return root.matches(head);
}

ByteSource junitAsLog(ByteSource xml) {
  return [converter = std::make_shared<Converter>(std::move(xml))] {
    return converter->next();
  };
}

} // namespace trireduce::logs
