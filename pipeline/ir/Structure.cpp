#include "pipeline/ir/Structure.h"

#include "pipeline/Syntax.h"
#include "support/Regex.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace trireduce::ir {
namespace {

bool soundsLikeTerminator(StringRef name) {
  return llvm::any_of(
      std::initializer_list<StringRef>{
          "return", "yield", "terminator", "condition", "unreachable", "output",
          "end", "in_parallel", "scf.reduce", "resume", "partitions"},
      [&](StringRef ending) { return name.ends_with_insensitive(ending); });
}

void forEachSymbolName(const Op &op,
                       llvm::function_ref<void(const std::string &)> visit) {
  for (const Attribute &attribute : op.attributes)
    if (attribute.value.str().contains('@'))
      syntax::rewriteNames(attribute.value.str(), "@", [&](StringRef name) {
        visit(syntax::unquote(name.drop_front()));
        return std::nullopt;
      });
}

/// Returns the terminator of a region that has one block.
OpId yieldOf(const Module &module, OpId op, unsigned region) {
  const Region &blocks = module[op].regions[region];
  return blocks.size() == 1 ? module[blocks[0]].last : OpId();
}

bool endsWithTypes(const Module &module, ArrayRef<ValueId> list,
                   ArrayRef<ValueId> tail) {
  return list.size() >= tail.size() &&
         llvm::equal(list.take_back(tail.size()), tail,
                     [&](ValueId a, ValueId b) {
                       return module.typeOf(a) == module.typeOf(b);
                     });
}

/// Takes an op for a loop or a choice if its regions yield its result types.
std::optional<Flow> inferFlow(const Module &module, OpId op) {
  const Op &data = module[op];
  if (data.results.empty() || data.regions.empty() || data.regions.size() > 32)
    return std::nullopt;
  Flow flow = {.results = true};
  for (unsigned region = 0; region < data.regions.size(); ++region) {
    OpId yield = yieldOf(module, op, region);
    if (yield && endsWithTypes(module, module[yield].operands, data.results))
      flow.yields |= 1U << region;
    if (yield && endsWithTypes(module, module[module[yield].parent].arguments,
                               data.results))
      flow.arguments |= 1U << region;
  }
  flow.operands =
      flow.arguments != 0 && endsWithTypes(module, data.operands, data.results);
  if (!flow.operands)
    flow.arguments = 0;
  return flow.yields != 0 ? std::optional(flow) : std::nullopt;
}

/// False if a list is too short, as in a region of several blocks.
bool fillLane(const Module &module, OpId op, Lane &lane) {
  const Op &data = module[op];
  const Flow &flow = lane.flow;
  bool complete = true;
  auto indexIn = [&](size_t size, size_t skip = 0) {
    complete &= size >= lane.width + skip;
    return flow.fromStart ? lane.position : size - 1 - lane.position - skip;
  };
  if (flow.operands)
    lane.operand = indexIn(data.operands.size());
  if (flow.results)
    lane.result = data.results[indexIn(data.results.size())];
  for (unsigned region = 0; region < data.regions.size(); ++region) {
    BlockId entry = module.entryOf(op, region);
    unsigned bit = 1U << std::min(region, 31U);
    if (entry && (flow.arguments & bit))
      for (size_t side = 0; side <= size_t{flow.doubledArguments}; ++side) {
        size_t index =
            indexIn(module[entry].arguments.size(), side * lane.width);
        if (complete)
          lane.arguments.push_back(module[entry].arguments[index]);
      }
    if (entry && (flow.yields & bit)) {
      OpId yield = yieldOf(module, op, region);
      if (!yield)
        return false;
      lane.yields.emplace_back(yield, indexIn(module[yield].operands.size()));
    }
  }
  return complete;
}

} // namespace

Span segmentOf(const Op &op, int index) {
  std::vector<int64_t> sizes = numbersOf(op.get(segmentSizes));
  if (index < 0 || index >= std::ssize(sizes))
    return {0, op.operands.size()};
  return {static_cast<size_t>(std::accumulate(
              sizes.begin(), sizes.begin() + index, int64_t{0})),
          static_cast<size_t>(sizes[index])};
}

bool isFunction(const Op &op) {
  return op.regions.size() == 1 && op.has("function_type");
}

bool isIsolated(const Op &op) {
  return !op.regions.empty() && (isFunction(op) || infoOf(op).isolated ||
                                 (!isKnownDialect(op) && op.has("sym_name")));
}

bool isTerminator(const Module &module, OpId op) {
  const Op &data = module[op];
  if (data.next || !data.parent)
    return false;
  const Op &parent = module[module.parentOf(op)];
  if (!data.successors.empty())
    return true;
  return !infoOf(parent).noTerminator && data.results.empty() &&
         (isKnownDialect(parent) || isFunction(parent) ||
          soundsLikeTerminator(data.name()));
}

bool isConstant(const Op &op) {
  return op.operands.empty() && op.results.size() == 1 && op.has("value");
}

bool isFunctionArgument(const Module &module, ValueId value) {
  BlockId block = module[value].block;
  return block && isFunction(module[module[block].parent]) &&
         module.entryOf(module[block].parent) == block;
}

OpId kernelOf(const Module &module) {
  if (!module.root || !module.entryOf(module.root))
    return {};
  for (OpId op : module.opsIn(module.entryOf(module.root)))
    if (module[op].name() == "tt.func" && module.entryOf(op) &&
        module[op].get("sym_visibility") != "\"private\"")
      return op;
  return {};
}

std::string sourceLineOf(const Op &op) {
  static const Regex place = R"re("([^"]+)":(\d+))re";
  Regex::Match match = place.find(op.location.str());
  // A call site lists the callee first.
  while (match && match[1].contains("/triton/language/"))
    if (Regex::Match caller = place.find(op.location.str().substr(
            match[0].end() - op.location.str().begin())))
      match = caller;
    else
      break;
  return !match ? ""
         : match[1].starts_with("/proc/")
             ? "line " + match[2].str()
             : match[1].str() + ":" + match[2].str();
}

OpId scopeOf(const Module &module, OpId op) {
  OpId scope = module.parentOf(op);
  while (scope && !isIsolated(module[scope]))
    scope = module.parentOf(scope);
  return scope ? scope : module.root;
}

Signature signatureOf(const Op &op) {
  return Signature::parse(op.get("function_type")).value_or(Signature());
}

ArrayRef<ValueId> inputsOf(const Module &module, OpId function) {
  BlockId entry = module.entryOf(function);
  if (!entry || !isFunction(module[function]))
    return {};
  // A gpu.func lists its buffers after its inputs.
  return ArrayRef(module[entry].arguments)
      .take_front(signatureOf(module[function]).inputs.size());
}

std::vector<OpId> returnsOf(const Module &module, OpId function) {
  std::vector<OpId> returns;
  for (BlockId block : module[function].regions[0])
    if (OpId last = module[block].last;
        last && module[last].successors.empty() &&
        !module[last].name().ends_with_insensitive("unreachable"))
      returns.push_back(last);
  return returns;
}

Span successorOperands(const Module &module, OpId branch, size_t successor) {
  // Every branch upstream lists them last, in the order of its successors.
  const Op &op = module[branch];
  Span span = {op.operands.size(), 0};
  for (BlockId block :
       llvm::reverse(ArrayRef(op.successors).drop_front(successor))) {
    span.size = std::min(module[block].arguments.size(), span.begin);
    span.begin -= span.size;
  }
  return span;
}

size_t countCases(const Op &op) {
  if (op.name() == "scf.index_switch")
    return op.regions.size() - 1;
  return op.has("case_values") && op.has("case_operand_segments")
             ? op.successors.size() - 1
             : 0;
}

std::vector<Lane> lanesOf(const Module &module, OpId op) {
  const Op &data = module[op];
  SmallVector<Flow, 2> flows = infoOf(data).flows;
  if (flows.empty())
    if (std::optional<Flow> inferred = inferFlow(module, op))
      flows.push_back(*inferred);
  std::vector<Lane> lanes;
  for (const Flow &flow : flows) {
    size_t width = flow.results     ? data.results.size()
                   : flow.fromStart ? segmentOf(data, 0).size
                                    : data.operands.size();
    for (size_t position = 0; position < width; ++position)
      if (Lane lane = {flow, position, width}; fillLane(module, op, lane))
        lanes.push_back(std::move(lane));
  }
  return lanes;
}

std::string symbolOf(const Op &op) {
  return syntax::unquote(op.get("sym_name"));
}

Symbols::Symbols(const Module &module) {
  for (OpId op : module.walk()) {
    if (module[op].has("sym_name"))
      definitions[symbolOf(module[op])] = op;
    forEachSymbolName(module[op], [&](const std::string &name) {
      if (users[name].empty() || users[name].back() != op)
        users[name].push_back(op);
    });
  }
}

std::vector<OpId> Symbols::usersOf(const Module &module, OpId symbol) const {
  std::vector<OpId> list = users.lookup(symbolOf(module[symbol]));
  std::erase_if(list, [&](OpId user) { return module[user].erased; });
  return list;
}

std::vector<OpId> Symbols::callsOf(const Module &module, OpId function) const {
  std::vector<OpId> list = usersOf(module, function);
  size_t inputs =
      list.empty() ? 0 : signatureOf(module[function]).inputs.size();
  std::erase_if(list, [&](OpId user) {
    const Op &op = module[user];
    bool isCall =
        infoOf(op).callArguments || (!isKnownDialect(op) && op.has("callee"));
    return !isCall || callArguments(op).size < inputs;
  });
  return list;
}

std::vector<OpId> Symbols::namedBy(const Op &op) const {
  std::vector<OpId> list;
  forEachSymbolName(op, [&](const std::string &name) {
    if (OpId definition = definitions.lookup(name))
      list.push_back(definition);
  });
  return list;
}

Span callArguments(const Op &call) {
  return segmentOf(call, infoOf(call).callArguments.value_or(-1));
}

} // namespace trireduce::ir
