#include "oracles/run/Compare.h"

#include "tests/Testing.h"

namespace trireduce {
namespace {

/// Each character is an element of type i8.
Difference compare(StringRef expected, StringRef varied, StringRef actual,
                   bool hasFreeOrder) {
  return compareBuffer({"i8", expected, {varied}, actual, hasFreeOrder});
}

TEST(Compare, AnIntegerThatNoOrderChangesMustBeEqual) {
  for (bool hasFreeOrder : {false, true}) {
    Difference difference = compare("abc", "abc", "acb", hasFreeOrder);
    ASSERT_EQ(difference.elements.size(), 2U);
    EXPECT_EQ(difference.elements[0].str(),
              "element 1 is 99, and should be 98");
    EXPECT_FALSE(difference.isInconclusive);
  }
}

TEST(Compare, AThirdOrderMayMoveWhatAReversalLeavesInPlace) {
  EXPECT_FALSE(compare("abc", "cba", "bca", /*hasFreeOrder=*/true));
  EXPECT_TRUE(compare("abc", "cba", "bca", /*hasFreeOrder=*/false));
}

TEST(Compare, OtherValuesInAFreeOrderAreNeitherRightNorWrong) {
  EXPECT_TRUE(
      compare("abc", "cba", "axc", /*hasFreeOrder=*/true).isInconclusive);
}

} // namespace
} // namespace trireduce
