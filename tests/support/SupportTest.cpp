#include "support/Decode.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "support/Json.h"
#include "support/Process.h"
#include "support/Strings.h"
#include "tests/Testing.h"

#include <csignal>
#include <filesystem>

namespace trireduce {
namespace {

ProcessResult shell(const std::string &script, const Limits &limits = {}) {
  return must(runToEnd({{"/bin/sh", "-c", script}}, "fed", limits));
}

TEST(Strings, ShellReadsBackWhatWasJoined) {
  std::vector<std::string> words = {"printf", "[%s]", "a b", "it's",
                                    "$(x)",   "",     "é"};
  EXPECT_EQ(shell(shellJoin(words)).output, "[a b][it's][$(x)][][é]");
}

TEST(Strings, PrintableHasNoControlsAndNoBrokenCharacters) {
  EXPECT_THAT(printable("a\x1b[2Jb\r"),
              Not(testing::ContainsRegex("[\x1b\r]")));
  EXPECT_EQ(printable("tab\tline\n"), "tab\tline\n");
  EXPECT_THAT(printable("bad \xff byte"), Not(HasSubstr("\xff")));
}

TEST(Escape, NoControlCharacterSurvivesInALine) {
  EXPECT_EQ(escapeLine("a\n\t\r\x1b\x7f\xc2\x9b\xe2\x80\xa8\xe2\x80\xae é"),
            "a\\n\\t\\u000d\\u001b\\u007f\\u009b\\u2028\\u202e é");
  // A lone byte of that value is a control on a terminal that is not UTF-8.
  EXPECT_THAT(escapeLine("\x9b"), Not(HasSubstr("\x9b")));
  EXPECT_EQ(escapeLines("a\n\tb\xc2\x85"), "a\n\tb\\u0085");
}

TEST(Decode, GoesByTheMarkWhereverTheChunksEnd) {
  using namespace std::string_literals;
  // An "a", a character of two units, a surrogate with no partner, and a "b".
  std::string little = "\xff\xfe"
                       "a\0\x3d\xd8\x00\xde\x00\xdc"
                       "b\0"s;
  for (size_t cut = 2; cut < little.size(); ++cut) {
    std::vector<StringRef> chunks = {"", StringRef(little).substr(cut),
                                     StringRef(little).take_front(cut)};
    ByteSource source = decoded([&] {
      StringRef chunk = chunks.back();
      chunks.pop_back();
      return chunk;
    });
    std::string text;
    while (!chunks.empty())
      text += must(source());
    EXPECT_EQ(text, "a\xf0\x9f\x98\x80"
                    "b")
        << cut;
  }
  EXPECT_EQ(must(decode("\xfe\xff\0a"s)), "a");
  EXPECT_EQ(must(decode("\xef\xbb\xbf"
                        "a")),
            "a");
  EXPECT_EQ(must(decode("a\0b\0"s)), "a\0b\0"s);
}

TEST(Errors, KeepTheirKindAndNotesThroughContextAndStorage) {
  Error error = withContext("here", asRejection(badInput("no", {"a note"})));
  error = takeReport(std::move(error)).toError();
  EXPECT_TRUE(error.isA<Rejection>());
  EXPECT_EQ(takeReport(std::move(error)).text(), "here: no\na note");
  EXPECT_FALSE(unlessInterrupted(interrupted()));
  EXPECT_EQ(takeReport(unlessInterrupted(missing("gone"))).message, "gone");
}

struct Point {
  void mapJson(auto &map) {
    map.required("name", name);
    map.optional("near", near);
  }

  std::string name;
  std::vector<Point> near;
};

TEST(Json, MapsStructsBothWaysAndNamesWhatIsWrong) {
  Point point = must(parseJsonAs<Point>(
      R"({"name": "a", "near": [{"name": "b"}], "later": 1})"));
  EXPECT_EQ(formatJson(toJson(point)),
            R"({"name":"a","near":[{"name":"b","near":[]}]})");
  EXPECT_THAT(
      errorOf(parseJsonAs<Point>(R"({"name": "a", "near": [{"nmae": "b"}]})")),
      HasSubstr("near[0].name"));
  EXPECT_THAT(errorOf(parseJsonAs<Point>(R"({"name": 1})")),
              HasSubstr("expected string"));
}

TEST(Json, RefusesDepthButNotBracketsInStrings) {
  std::string brackets(100000, '[');
  EXPECT_THAT(errorOf(parseJson(brackets)), HasSubstr("nested too deeply"));
  EXPECT_EQ(must(parseJson("\"\\\"" + brackets + "\"")), "\"" + brackets);
}

TEST(ErrorsDeathTest, ABrokenInvariantEndsTheProgram) {
  EXPECT_DEATH(assertInvariant(false, "it holds"), "expected that it holds");
}

TEST(Process, CarriesStreamsAndStatus) {
  ProcessResult finished = shell("cat; echo said >&2; exit 7");
  EXPECT_EQ(finished.output, "fed");
  EXPECT_EQ(finished.errors, "said\n");
  EXPECT_EQ(finished.status.code, 7);
  EXPECT_EQ(shell("kill -SEGV $$").status.signal, SIGSEGV);
}

TEST(Process, StopsAtEachLimit) {
  EXPECT_EQ(shell("sleep 100", {.seconds = 0.05}).stop, Stop::Time);
  EXPECT_EQ(shell("yes", {.megabytes = 20}).stop, Stop::Memory);
  EXPECT_EQ(shell("sleep 100", {.cancelled = [] { return true; }}).stop,
            Stop::Cancelled);
}

TEST(Process, NamesAProgramThatDoesNotStart) {
  EXPECT_THAT(errorOf(runToEnd({{"/no/such/program"}}, "", {})),
              HasSubstr("/no/such/program"));
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  TempFolder folder = must(TempFolder::create());
  ASSERT_FALSE(writeFile(folder.file("real"), "old"));
  std::filesystem::create_symlink("real", folder.file("link"));
  ASSERT_FALSE(writeFile(folder.file("link"), "new"));
  EXPECT_TRUE(std::filesystem::is_symlink(folder.file("link")));
  EXPECT_EQ(must(readFile(folder.file("real"))), "new");
  EXPECT_THAT(
      takeReport(checkOutput(folder.file("link"), folder.file("real"))).message,
      HasSubstr("is the input"));
}

} // namespace
} // namespace trireduce
