#include "oracles/run/Compare.h"

#include "pipeline/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace trireduce {
namespace {

/// One varied run is only a sample of what rounding can do.
constexpr double noiseFactor = 8;
/// A GPU's sine or exponential is accurate relative to 1, not to its result. So
/// this share of the tolerance goes by the size of the whole buffer's values.
constexpr double absoluteShare = 0.1;

bool isSame(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

bool isClose(double expected, double varied, double actual, double tolerance,
             double slack) {
  if (isSame(expected, actual))
    return true;
  if (!std::isfinite(expected) || !std::isfinite(varied))
    return !isSame(expected, varied);
  return std::abs(actual - expected) <=
         tolerance * std::abs(expected) +
             noiseFactor * std::abs(varied - expected) + slack;
}

std::vector<double> decoded(StringRef bytes, const FloatFormat &format) {
  std::vector<double> values(bytes.size() / (format.bits() / 8));
  for (auto [index, value] : llvm::enumerate(values))
    value = format.decode(patternAt(bytes, format.bits() / 8, index));
  return values;
}

std::string differenceOfFloats(ArrayRef<StringRef> runs,
                               const FloatFormat &format) {
  std::vector<double> expected = decoded(runs[0], format),
                      varied = decoded(runs[1], format),
                      actual = decoded(runs[2], format);
  std::vector<double> sizes = {0};
  double noise = 0, count = 0;
  for (auto [one, other] : llvm::zip(expected, varied))
    if (std::isfinite(one) && std::isfinite(other) &&
        (one != 0 || other != 0)) {
      sizes.push_back(std::abs(one));
      noise += std::abs(one - other);
      ++count;
    }
  auto median = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, median);
  // The noise of one element can cancel by chance, but not that of all.
  double slack = noiseFactor * noise / std::max(count, 1.0) +
                 absoluteShare * format.tolerance * *median;
  for (auto [index, value] : llvm::enumerate(actual))
    if (!isClose(expected[index], varied[index], value, format.tolerance,
                 slack))
      return llvm::formatv("element {0} is {1}, and should be {2}", index,
                           llvm::format("%.7g", value),
                           llvm::format("%.7g", expected[index]));
  return "";
}

std::string differenceOfIntegers(ArrayRef<StringRef> runs, StringRef type) {
  for (size_t index = 0; index < runs[0].size() / bytesOf(type); ++index) {
    auto at = [&](size_t run) {
      return asInteger(patternAt(runs[run], bytesOf(type), index),
                       bitsOf(type));
    };
    if (at(2) != at(0) && at(1) == at(0))
      return llvm::formatv("element {0} is {1}, and should be {2}", index,
                           at(2), at(0));
  }
  return "";
}

} // namespace

std::string firstDifference(const Execution &reference, const Outputs &other,
                            ArrayRef<Parameter> parameters) {
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    std::array<StringRef, 3> runs = {reference.results.buffers[index],
                                     reference.varied.buffers[index],
                                     other.buffers[index]};
    const std::string &type = parameter.elementType();
    // A seeded buffer grows in steps, and each device has its own addresses.
    size_t size = std::min({runs[0].size(), runs[1].size(), runs[2].size()});
    for (StringRef &run : runs)
      run = run.take_front(size);
    if (runs[0] == runs[2] || type == "ptr")
      continue;
    const FloatFormat *format = floatFormat(type);
    if (std::string found = format ? differenceOfFloats(runs, *format)
                                   : differenceOfIntegers(runs, type);
        !found.empty())
      return "in argument " + std::to_string(index) + ", " + found;
  }
  return "";
}

std::string firstDifference(const Execution &reference, StringRef printed) {
  std::array<llvm::SmallVector<StringRef>, 3> words;
  for (auto [list, text] : llvm::zip(
           words, std::array<StringRef, 3>{reference.results.printed,
                                           reference.varied.printed, printed}))
    llvm::SplitString(text, list, " \t\n,()[]");
  // If rounding decides what is printed, nothing can be held against a pass.
  if (words[0].size() != words[1].size())
    return "";
  for (size_t index = 0; index < std::max(words[0].size(), words[2].size());
       ++index) {
    auto at = [&](size_t run) {
      return index < words[run].size() ? words[run][index] : "missing";
    };
    std::array<double, 3> values = {};
    bool areFloats = at(0).contains('.') && !at(0).getAsDouble(values[0]) &&
                     !at(1).getAsDouble(values[1]) &&
                     !at(2).getAsDouble(values[2]);
    if (areFloats ? !isClose(values[0], values[1], values[2],
                             floatFormat("f32")->tolerance, 0)
                  : at(2) != at(0) && at(1) == at(0))
      return llvm::formatv("word {0} of the output is {1}, and should be {2}",
                           index + 1, printable(at(2), 60),
                           printable(at(0), 60));
  }
  return "";
}

} // namespace trireduce
