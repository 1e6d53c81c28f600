#include "support/Files.h"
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
