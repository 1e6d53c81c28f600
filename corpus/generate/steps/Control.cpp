/// Loops, branches and helpers. A step opens a block, and `addEnd` ends it.

#include "corpus/generate/steps/Steps.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::generate {
namespace {

using Kind = OpenBlock::Kind;

bool hasRoomForBlock(const Builder &b) {
  constexpr size_t maxDepth = 4;
  constexpr int64_t maxTrips = 16;
  return b.blocks.size() <= maxDepth && b.trips() <= maxTrips;
}

struct RangeAttributes {
  std::string text;
  bool unrolls = false;
};

RangeAttributes rangeAttributes(Builder &b) {
  std::string text;
  auto attribute = [&](Feature trait, StringRef name,
                       std::initializer_list<const char *> values) {
    StringRef value = b.random.pick(values);
    bool isSet = !b.random.oneIn(3) && b.has(trait);
    if (isSet)
      text += (", " + name + "=" + value).str();
    return isSet;
  };
  attribute(Feature::LoopStages, "num_stages", {"1", "2", "3", "3", "4"});
  // The factors of a nest multiply, and a large product compiles for minutes.
  auto unrolled = llvm::count_if(b.blocks, std::mem_fn(&OpenBlock::isUnrolled));
  bool unrolls =
      unrolled < 2 && attribute(Feature::Unrolling, "loop_unroll_factor",
                                {"2", "2", unrolled == 0 ? "3" : "2"});
  attribute(Feature::Flattening, "flatten", {"True"});
  if (b.warps % 4 == 0)
    attribute(Feature::WarpSpecialization, "warp_specialize", {"True"});
  attribute(Feature::LoopRestraints,
            b.random.pick({"disable_licm", "disallow_acc_multi_buffer"}),
            {"True"});
  return {text, unrolls};
}

void openLoop(Builder &b, std::string header, int64_t trips,
              std::string ordinal) {
  b.blocks.push_back({Kind::Loop, std::move(header),
                      std::max<int64_t>(trips, 1), std::move(ordinal)});
}

/// The index need not be used.
void offerIndex(Builder &b, const std::string &index, int64_t most) {
  b.offer({index, {&elementNamed("int32")}, {0, std::max<int64_t>(most, 0)}})
      .isUsed = true;
}

std::string indented(ArrayRef<std::string> lines) {
  return "\n    " + (lines.empty() ? "pass" : llvm::join(lines, "\n    "));
}

/// Returns the names of the functions around it that `body` uses.
std::vector<std::string> capturedBy(const Builder &b, StringRef body) {
  static const Regex identifier = R"([A-Za-z_]\w*)";
  std::vector<std::string> captured;
  while (Regex::Match match = identifier.find(body)) {
    std::string name = match[0].str();
    if (!llvm::is_contained(captured, name) &&
        llvm::any_of(b.blocks, [&](const OpenBlock &block) {
          return block.names.contains(name);
        }))
      captured.push_back(name);
    body = body.substr(match[0].end() - body.begin());
  }
  return captured;
}

void endFunction(Builder &b) {
  bool isNoinline = b.blocks.back().kind == Kind::NoinlineFunction,
       isPartition = b.blocks.back().kind == Kind::Partition;
  std::vector<Value> results;
  for (Variable &variable : llvm::reverse(b.blocks.back().variables))
    if (results.size() < 2 && !isPartition &&
        (!isNoinline || variable.value.shape().empty()) &&
        !std::exchange(variable.isUsed, true))
      results.push_back(variable.value);
  useLeftovers(b);
  auto listOf = [](ArrayRef<Value> values) {
    return llvm::join(llvm::map_range(values, std::mem_fn(&Value::text)), ", ");
  };
  if (results.size() == 1 && b.random.oneIn(3)) {
    Value &result = results[0];
    Value early = result.type.isPointer
                      ? inputPointers(b, result.type, result.range)
                      : operand(b, result.type);
    result.range = result.range.unite(early.range);
    b.emit(format("if {}:", {condition(b)}));
    b.emit("    return " + early.text);
  }
  if (!results.empty())
    b.emit("return " + listOf(results));
  std::string body = indented(b.blocks.back().lines);
  b.blocks.pop_back();
  std::string name = b.newName("helper"),
              arguments = llvm::join(capturedBy(b, body), ", "),
              call = format("{}({})", {name, arguments});
  // A helper is a global, and so no name that another one has to be passed.
  b.blocks[b.functionDepth()].names.erase(
      b.addHelper(call + ":" + body, isNoinline ? "(noinline=True)" : ""));
  if (isPartition)
    call = format(
        "tl.warp_specialize([({}, ()), ({}, [{}])], [{}], [{}])",
        {b.addHelper("idle():\n    pass"), name, arguments, b.warps, 64});
  for (Value &result : results) {
    result.text = b.newName("r");
    b.offer(result);
  }
  b.emit((results.empty() ? "" : listOf(results) + " = ") + call);
}

} // namespace

void addFor(Builder &b) {
  if (!hasRoomForBlock(b))
    return;
  std::string index = b.newName("i"), ordinal = index, bounds;
  int64_t trips = b.random.pick({0, 1, 2, 3, 3, 4, 4, 5}), step = 1;
  switch (b.random.below(8)) {
  case 0:
    bounds = format("{}", {trips});
    break;
  case 1:
    step = b.random.pick({16, 32});
    bounds = format("0, {}, {}", {b.integer(trips * step), step});
    ordinal = format("{} // {}", {index, step});
    break;
  case 2:
    trips += 2;
    bounds = format("pid, {}, tl.num_programs(0)", {b.integer(trips)});
    break;
  case 3:
    bounds = format("{} - 1, -1, -1", {b.integer(trips)});
    break;
  case 4:
    trips = 3;
    bounds = smallScalar(b, trips).text;
    break;
  case 5:
    bounds = format("{}, {}", {smallScalar(b, 1), b.integer(trips)});
    break;
  default:
    bounds = b.integer(trips);
  }
  auto [attributes, unrolls] = rangeAttributes(b);
  openLoop(b,
           format("for {} in {}range({}{}):",
                  {index, attributes.empty() ? "" : "tl.", bounds, attributes}),
           trips, ordinal);
  b.blocks.back().isUnrolled = unrolls;
  offerIndex(b, index, (trips - 1) * step);
}

void addWhile(Builder &b) {
  if (!hasRoomForBlock(b))
    return;
  std::string index = b.newName("i");
  int64_t trips = b.random.pick({0, 2, 3, 4});
  std::string test = format("{} < {}", {index, b.integer(trips)});
  if (b.random.oneIn(3))
    test = format("({}) & {}", {test, condition(b)});
  b.emit(index + " = 0");
  openLoop(b, format("while {}:", {test}), trips, index);
  b.blocks.back().tail.push_back(index + " += 1");
  offerIndex(b, index, trips - 1);
}

void addStaticFor(Builder &b) {
  std::string index = b.newName("i");
  if (hasRoomForBlock(b))
    openLoop(b, format("for {} in tl.static_range(2):", {index}), 2, index);
}

void addIf(Builder &b) {
  if (!hasRoomForBlock(b))
    return;
  std::string header = format("if {}:", {condition(b)});
  b.blocks.push_back({Kind::Then, header});
}

void addElse(Builder &b) {
  if (b.blocks.back().kind != Kind::Then)
    return;
  useLeftovers(b);
  // Both arms join their parent at once, so that nothing comes between them.
  OpenBlock &block = b.blocks.back();
  block = {Kind::Else, block.header + indented(block.lines) + "\nelse:"};
}

/// The first program never leaves, so that the rest of the kernel runs.
void addReturn(Builder &b) {
  if (b.functionDepth() > 0 || b.loopDepth() > 0)
    return;
  b.emit(b.random.oneIn(2) ? format("if pid >= {}:", {b.integer(2)})
                           : format("if {} & (pid > 0):", {condition(b)}));
  b.emit("    return");
}

void addCall(Builder &b) {
  if (hasRoomForBlock(b))
    b.blocks.push_back({Kind::Function});
}

void addNoinlineCall(Builder &b) {
  if (hasRoomForBlock(b))
    b.blocks.push_back({Kind::NoinlineFunction});
}

void addPartition(Builder &b) {
  if (b.blocks.size() == 1 && b.capability() >= 90 &&
      (b.warps == 4 || b.warps == 8))
    b.blocks.push_back({Kind::Partition});
}

void addEnd(Builder &b) {
  if (b.blocks.size() == 1)
    return;
  if (b.blocks.back().isFunction())
    return endFunction(b);
  useLeftovers(b);
  OpenBlock block = std::move(b.blocks.back());
  b.blocks.pop_back();
  llvm::append_range(block.lines, block.tail);
  std::string text = block.header + indented(block.lines);
  for (StringRef line : linesOf(text))
    b.emit(line.str());
  // Now that all that is assigned to them is known, so are their ranges.
  for (Variable &variable : b.blocks.back().variables)
    if (Value &value = variable.value;
        std::exchange(variable.isCarried, false) && !value.type.isPointer)
      value.range = value.range.intersect(variable.assigned +
                                          Range::within(variable.added));
}

} // namespace trireduce::generate
