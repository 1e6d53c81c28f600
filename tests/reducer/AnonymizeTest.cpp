#include "reducer/report/Anonymize.h"

#include "tests/Testing.h"

namespace trireduce {
namespace {

TEST(Anonymize, NoFolderOfAPathSurvivesWhereverTheNameStands) {
  for (auto [text, expected] :
       {std::pair(R"(loc("/data/alex/k.py":3:1))", R"(loc(".../k.py":3:1))"),
        {R"(loc("/mnt/nfs/Alex Doe/my k.py":3:1))",
         R"(loc(".../my k.py":3:1))"},
        {R"(loc("D:\\work\\alex\\k.py":3:1))", R"(loc(".../k.py":3:1))"},
        {"at /home/alex/alex-exp/k.py:3 and /lustre/p/alex/j.py",
         "at .../k.py:3 and .../j.py"},
        {"CACHE=/data/alex.doe ~/alex/k.py", "CACHE=... .../k.py"},
        {"P=/data/alex/a:/srv/alex/b", "P=...:..."},
        {"--worker /data/alex/build/bin/toy-reduce",
         "--worker .../bin/toy-reduce"},
        {"file:///data/alex/k.py", "file://.../k.py"},
        {"/tmp/torchinductor_alex/ab/c.py", ".../c.py"},
        {"x/users/alex/k.py", "x/users/user/k.py"},
        {"cc -I/data/alex/inc @/data/alex/r.txt", "cc -I... @.../r.txt"},
        {"../../data/alex/k.py ~alex/j.py", ".../k.py .../j.py"},
        {R"("//nas/alex/k.py")", R"(".../k.py")"},
        {R"("at\0A/data/alex/k.py")", R"("at\0A.../k.py")"},
        {"/data/llvm-project/alex/k.py", ".../k.py"},
        {"/alex/llvm-project/mlir/lib/A.cpp",
         ".../llvm-project/mlir/lib/A.cpp"},
        {"/data/alex/v/lib/python3.11/site-packages/triton/x.py",
         ".../site-packages/triton/x.py"},
        {"/w/alex/triton/lib/Dialect/A.cpp:9", ".../lib/Dialect/A.cpp:9"},
        {"/usr/people/alex/k.py", ".../k.py"}}) {
    EXPECT_EQ(anonymized(text), expected);
    EXPECT_EQ(anonymized(expected), expected);
  }
}

TEST(Anonymize, SymbolsThatLookLikePathsStayDistinct) {
  EXPECT_EQ(anonymized(R"(@"/net/a/Mul" @"/net/b/Mul" @"/net/a/Mul")"),
            R"(@"..." @".../2" @"...")");
}

TEST(Anonymize, WhatIsNoPathOfAUserStays) {
  for (const char *text :
       {"// a comment, a/b and 1 / 2", "https://example.org/issues/7",
        "sed '/^{-#/,$d' reduced.mlir", R"(asm = "/* x */ mov $0, $1; // y")",
        "/usr/include/c++/12/bits/stl_vector.h:9"})
    EXPECT_EQ(anonymized(text), text);
}

} // namespace

} // namespace trireduce
