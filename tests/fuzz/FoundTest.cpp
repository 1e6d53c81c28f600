#include "support/Files.h"
#include "tests/Testing.h"
#include "tests/fuzz/Readers.h"

namespace trireduce {
namespace {

TEST(Readers, HoldOnWhatTheFuzzerFound) {
  std::vector<FolderEntry> found =
      must(listFolder(sourcePath("tests/fuzz/found")));
  ASSERT_THAT(found, Not(IsEmpty()));
  for (const FolderEntry &entry : found)
    EXPECT_EQ(tryReaders(must(readFile(entry.path))).str(), "") << entry.path;
}

} // namespace
} // namespace trireduce
