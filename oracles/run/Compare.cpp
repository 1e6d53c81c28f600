#include "oracles/run/Compare.h"

#include "pipeline/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cmath>

namespace trireduce {
namespace {

/// One varied run is only a sample of what rounding can do.
constexpr double noiseFactor = 8;
/// A GPU's sine or exponential is accurate relative to 1, not to its result. So
/// this share of the tolerance goes by the size of the whole buffer's values.
constexpr double absoluteShare = 0.1;

constexpr size_t mostElements = 8;

bool isSame(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

/// Returns how far a right result may be from `expected`.
double allowanceFor(double expected, double varied, double tolerance,
                    double slack) {
  if (!std::isfinite(expected) || !std::isfinite(varied))
    return isSame(expected, varied) ? 0 : INFINITY;
  return tolerance * std::abs(expected) +
         noiseFactor * std::abs(varied - expected) + slack;
}

bool isWithin(double expected, double actual, double allowance) {
  return isSame(expected, actual) || std::isinf(allowance) ||
         std::abs(actual - expected) <= allowance;
}

std::vector<double> decoded(StringRef bytes, const FloatFormat &format) {
  unsigned width = format.bits() / 8;
  std::vector<double> values(bytes.size() / width);
  // APFloat is slow, and buffers have millions of elements.
  std::vector<std::optional<double>> known(width <= 2 ? 1U << format.bits()
                                                      : 0);
  for (auto [index, value] : llvm::enumerate(values)) {
    uint64_t pattern = patternAt(bytes, width, index);
    if (!known.empty() && !known[pattern])
      known[pattern] = format.decode(pattern);
    value = width == 8   ? std::bit_cast<double>(pattern)
            : width == 4 ? std::bit_cast<float>(static_cast<uint32_t>(pattern))
                         : *known[pattern];
  }
  return values;
}

double slackOf(ArrayRef<double> expected, ArrayRef<double> varied,
               const FloatFormat &format) {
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
  return noiseFactor * noise / std::max(count, 1.0) +
         absoluteShare * format.tolerance * *median;
}

std::vector<WrongElement> wrongFloats(const BufferRuns &runs,
                                      const FloatFormat &format) {
  std::vector<double> expected = decoded(runs.expected, format),
                      allowances(expected.size());
  for (StringRef run : runs.varied) {
    std::vector<double> varied = decoded(run, format);
    double slack = slackOf(expected, varied, format);
    for (auto [allowance, one, other] : llvm::zip(allowances, expected, varied))
      allowance = std::max(allowance,
                           allowanceFor(one, other, format.tolerance, slack));
  }
  auto text = [digits = format.bits() == 64 ? 15 : 7](double value) {
    return llvm::formatv("{0}", llvm::format("%.*g", digits, value)).str();
  };
  std::vector<WrongElement> wrong;
  for (auto [index, value] : llvm::enumerate(decoded(runs.actual, format)))
    if (wrong.size() < mostElements &&
        !isWithin(expected[index], value, allowances[index]))
      wrong.push_back({static_cast<int64_t>(index), text(value),
                       text(expected[index]), allowances[index]});
  return wrong;
}

std::vector<WrongElement> wrongElements(const BufferRuns &runs) {
  if (const FloatFormat *format = floatFormat(runs.type))
    return wrongFloats(runs, *format);
  unsigned width = bytesOf(runs.type), bits = bitsOf(runs.type);
  std::vector<WrongElement> wrong;
  for (size_t index = 0;
       index < runs.expected.size() / width && wrong.size() < mostElements;
       ++index) {
    auto at = [&](StringRef run) {
      return asInteger(patternAt(run, width, index), bits);
    };
    int64_t expected = at(runs.expected);
    if (at(runs.actual) != expected &&
        llvm::all_of(runs.varied,
                     [&](StringRef run) { return at(run) == expected; }))
      wrong.push_back({static_cast<int64_t>(index),
                       std::to_string(at(runs.actual)),
                       std::to_string(expected)});
  }
  return wrong;
}

std::vector<uint64_t> sortedPatterns(StringRef bytes, unsigned width) {
  std::vector<uint64_t> patterns(bytes.size() / width);
  for (auto [index, pattern] : llvm::enumerate(patterns))
    pattern = patternAt(bytes, width, index);
  llvm::sort(patterns);
  return patterns;
}

} // namespace

std::string WrongElement::str() const {
  return llvm::formatv("element {0} is {1}, and should be {2}", index, actual,
                       expected);
}

Difference compareBuffer(const BufferRuns &runs) {
  if (runs.expected == runs.actual)
    return {};
  Difference difference{.elements = wrongElements(runs),
                        .type = runs.type.str()};
  if (!difference || !runs.hasFreeOrder ||
      wrongElements({runs.type, runs.expected, {runs.expected}, runs.varied[0]})
          .empty())
    return difference;
  // Another order than the two that were tried may move any element.
  unsigned width = bytesOf(runs.type);
  if (sortedPatterns(runs.expected, width) ==
      sortedPatterns(runs.actual, width))
    return {};
  difference.isInconclusive = true;
  return difference;
}

Difference firstDifference(const Execution &reference, const Outputs &other,
                           ArrayRef<Parameter> parameters) {
  Difference inconclusive;
  for (auto [index, expected, varied] :
       llvm::enumerate(reference.results.buffers, reference.varied.buffers)) {
    // A storage has the type that the kernel stores in it.
    auto written =
        std::ranges::find(reference.activity.written,
                          static_cast<int64_t>(index), &WrittenRange::buffer);
    StringRef type = index < parameters.size()
                         ? StringRef(parameters[index].elementType())
                     : written == reference.activity.written.end()
                         ? "i8"
                         : StringRef(written->type);
    // A seeded buffer grows in steps, and each device has its own addresses.
    StringRef actual = other.buffers[index];
    size_t size = std::min({expected.size(), varied.size(), actual.size()});
    if (type == "ptr")
      continue;
    Difference difference = compareBuffer({type,
                                           StringRef(expected).take_front(size),
                                           {StringRef(varied).take_front(size)},
                                           actual.take_front(size),
                                           reference.activity.hasFreeOrder});
    difference.buffer = index;
    if (difference.isInconclusive)
      inconclusive = std::move(difference);
    else if (difference)
      return difference;
  }
  return inconclusive;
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
    if (areFloats ? !isWithin(values[0], values[2],
                              allowanceFor(values[0], values[1],
                                           floatFormat("f32")->tolerance, 0))
                  : at(2) != at(0) && at(1) == at(0))
      return llvm::formatv("word {0} of the output is {1}, and should be {2}",
                           index + 1, printable(at(2), 60),
                           printable(at(0), 60));
  }
  return "";
}

} // namespace trireduce
