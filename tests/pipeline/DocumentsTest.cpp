#include "pipeline/input/Documents.h"

#include "pipeline/input/ReadInput.h"
#include "support/Files.h"
#include "support/Process.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

class Documents : public testing::Test {
protected:
  /// Returns the path of `name`, after `script` has made it of a log that has
  /// one line and then 3 MB of others.
  std::string pack(const std::string &name, const std::string &script) {
    std::string log = "first\n";
    while (log.size() < (3 << 20))
      log += "step\n";
    llvm::cantFail(writeFile(folder.file("a.log"), log));
    ProcessResult packed = must(
        runToEnd({{"/bin/sh", "-c", "cd \"$0\" && " + script, folder.path()}},
                 "", {.seconds = 60}));
    EXPECT_EQ(packed.status.code, 0) << packed.errors;
    return folder.file(name);
  }

  TempFolder folder = must(TempFolder::create());
};

TEST_F(Documents, WhatComesBeforeTheLimitIsRead) {
  DocumentReader reader =
      must(DocumentReader::open(pack("a.log.gz", "gzip a.log"), 1 << 20));
  std::vector<std::string> lines;
  Input input = must(
      readInput(reader.next().value_or(Document()),
                [&](const logs::Line &line) { lines.push_back(line.whole); }));
  EXPECT_EQ(lines.at(0), "first");
  EXPECT_LE(lines.size() * 5, size_t{1} << 20 | 8);
  EXPECT_TRUE(input.isPartial);
  EXPECT_THAT(input.unread.at(0),
              HasSubstr("more than 1 MB would be unpacked"));
  EXPECT_FALSE(reader.next());
}

TEST_F(Documents, AMemberThatIsSkippedCountsAgainstTheLimit) {
  DocumentReader reader = must(DocumentReader::open(
      pack("a.tgz", "cp a.log b.log && tar czf a.tgz a.log b.log"), 1 << 20));
  EXPECT_EQ(reader.next().value_or(Document()).name,
            folder.file("a.tgz/a.log"));
  EXPECT_THAT(errorOf(readInput(reader.next().value_or(Document()))),
              HasSubstr("a.tgz: more than 1 MB would be unpacked"));
  EXPECT_FALSE(reader.next());
}

} // namespace
} // namespace trireduce
