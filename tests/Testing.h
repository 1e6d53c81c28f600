#ifndef TRI_REDUCE_TESTS_TESTING_H
#define TRI_REDUCE_TESTS_TESTING_H

#include "pipeline/Compiler.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace trireduce {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The value. An error fails the test, with its message.
template <typename T>
T must(Expected<T> expected) {
  if (!expected)
    throw std::runtime_error(takeReport(expected.takeError()).message);
  return std::move(*expected);
}

/// The message of the error. A value fails the test.
template <typename T>
std::string errorOf(Expected<T> expected) {
  if (expected)
    throw std::runtime_error("there was no error");
  return takeReport(expected.takeError()).message;
}

/// Returns the path of a file in the checkout.
std::string sourcePath(const Twine &relative);

/// Returns the real compiler for `ir`: the built-in MLIR, or the pinned Triton.
Compiler &compilerFor(StringRef ir);

} // namespace trireduce

#endif // TRI_REDUCE_TESTS_TESTING_H
