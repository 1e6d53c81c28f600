#include "oracles/devices/simt/Instrument.h"

#include "pipeline/Numbers.h"
#include "pipeline/ir/Printer.h"
#include "pipeline/ir/Structure.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce::simt {
namespace {

using ir::OpId;
using ir::TypeParts;
using ir::ValueId;

bool isNumberType(StringRef element) {
  return bitsOf(element) != 0 && element != "index";
}

class Instrumenter {
public:
  Instrumenter(ir::Module &module, Instrumentation added)
      : module(module), added(added) {}

  std::vector<Site> run() {
    for (OpId op : module.walk()) {
      Site site{module[op].name().str(), ir::sourceLineOf(module[op])};
      module[op].location = addSite(site);
      for (ValueId value : module.valuesOf(op))
        module[value].location = {};
      if (module[op].results.empty() || !module[op].next)
        continue;
      before = module[op].next;
      if (added == Instrumentation::ConversionChecks)
        checkConversion(op);
      else if (added != Instrumentation::None && isProbed(op))
        for (ValueId result : module[op].results)
          probe(result, site);
    }
    return std::move(sites);
  }

private:
  const ir::Text &addSite(const Site &site) {
    sites.push_back(site);
    return location = llvm::formatv("loc(\"sites\":{0}:1)", sites.size()).str();
  }

  /// Adds an op with the latest site, and with a result unless `type` is empty.
  ValueId create(StringRef name, ArrayRef<ValueId> operands, StringRef type,
                 ArrayRef<std::pair<StringRef, std::string>> properties = {}) {
    OpId op = module.createOp(name);
    for (auto [index, operand] : llvm::enumerate(operands))
      module.insertOperand(op, index, operand);
    for (const auto &[key, value] : properties)
      module[op].set(key, value);
    module[op].location = location;
    module.place(op, module[before].parent, before);
    return type.empty() ? ValueId() : module.addResult(op, type);
  }

  ValueId constant(int64_t number, const TypeParts &type) {
    return create("arith.constant", {}, type.str(),
                  {{"value", llvm::formatv(type.isShaped() ? "dense<{0}> : {1}"
                                                           : "{0} : {1}",
                                           number, type.str())}});
  }

  /// Has each thread call `symbol` with each element that it holds.
  void call(const Twine &symbol, ArrayRef<ValueId> operands) {
    create("tt.extern_elementwise", operands,
           module.typeOf(operands.back()).str().str(),
           {{"libname", "\"\""},
            {"libpath", "\"\""},
            {"pure", "false"},
            {"symbol", ("\"" + symbol + "\"").str()}});
  }

  void checkConversion(OpId id) {
    const ir::Op &op = module[id];
    if (!llvm::is_contained({"tt.fp_to_fp", "arith.truncf", "arith.extf",
                             "arith.sitofp", "arith.uitofp", "arith.fptosi",
                             "arith.fptoui"},
                            op.name()) ||
        op.operands.size() != 1 || op.has("roundingmode"))
      return;
    std::string from = TypeParts(module.typeOf(op.operands[0]).str()).element,
                to = TypeParts(module.typeOf(op.results[0]).str()).element;
    // Between the wider types, a conversion is one instruction of LLVM's.
    auto isNarrowFloat = [](StringRef type) {
      return floatFormat(type) && bitsOf(type) < 32;
    };
    if (!isNumberType(from) || !isNumberType(to) ||
        (!isNarrowFloat(from) && !isNarrowFloat(to)))
      return;
    Site &site = sites.back();
    site.from = op.name() == "arith.uitofp" ? "u" + from : from;
    site.to = op.name() == "arith.fptoui" ? "u" + to : to;
    site.roundsTowardZero = ir::leadingNumber(op.get("rounding")) == 0;
    call(checkConversionSymbol + "_" + from + "_" + to,
         {op.operands[0], op.results[0]});
  }

  /// An op that only passes a value on is not to blame for it. The body of a
  /// reduction runs on partial results, which differ with the order.
  bool isProbed(OpId op) const {
    if (module[op].dialect() == "scf" || module[op].name() == "tt.call")
      return false;
    for (OpId outer = module.parentOf(op); outer;
         outer = module.parentOf(outer))
      if (llvm::is_contained({"tt.reduce", "tt.scan", "tt.map_elementwise"},
                             module[outer].name()))
        return false;
    return true;
  }

  /// Returns a tile like `type` that holds each element's row-major index.
  ValueId indicesOf(TypeParts type) {
    type.element = "i32";
    ValueId total = constant(0, type);
    int64_t stride = 1;
    for (size_t axis = type.extents.size(); axis-- > 0;) {
      // The range along one axis has the layout that is left once all the other
      // axes are sliced off.
      std::vector<std::pair<size_t, TypeParts>> expansions;
      TypeParts part = type;
      for (size_t other = 0; other < type.extents.size(); ++other)
        part.extents[other] = other == axis ? type.extents[axis] : 1;
      for (size_t other = type.extents.size(); other-- > 0;) {
        if (other == axis)
          continue;
        expansions.emplace_back(other, part);
        part.extents.erase(part.extents.begin() + other);
        part.layout = llvm::formatv("#ttg.slice<{{dim = {0}, parent = {1}}>",
                                    other, part.layout);
      }
      ValueId range =
          create("tt.make_range", {}, part.str(),
                 {{"start", "0 : i32"},
                  {"end", std::to_string(type.extents[axis]) + " : i32"}});
      range = create("arith.muli", {range, constant(stride, part)}, part.str());
      for (const auto &[other, wider] : llvm::reverse(expansions))
        range = create("tt.expand_dims", range, wider.str(),
                       {{"axis", std::to_string(other) + " : i32"}});
      if (module.typeOf(range).str() != type.str())
        range = create("tt.broadcast", range, type.str());
      total = create("arith.addi", {total, range}, type.str());
      stride *= type.extents[axis];
    }
    return total;
  }

  void probe(ValueId value, Site site) {
    TypeParts type(module.typeOf(value).str());
    if (!module.isUsed(value) || !isNumberType(type.element) ||
        (type.isShaped() && type.head != "tensor<"))
      return;
    site.to = type.element;
    addSite(site);
    if (added == Instrumentation::PrintedProbes) {
      create("tt.print", value, "",
             {{"prefix", llvm::formatv("\"{0}{1}\"", ProbeRecord::printPrefix,
                                       sites.size())},
              {"hex", "true"},
              {"isSigned", "array<i32: 0>"}});
      return;
    }
    call(startProbeSymbol, constant(0, TypeParts("i32")));
    call(probeSymbol + "_" + type.element, {value, indicesOf(type)});
  }

  ir::Module &module;
  const Instrumentation added;
  std::vector<Site> sites;
  /// New ops get this location, and go before this op.
  ir::Text location;
  OpId before;
};

} // namespace

InstrumentedKernel instrument(ir::Module module, Instrumentation added) {
  std::vector<Site> sites = Instrumenter(module, added).run();
  return {ir::print(module, {.locations = true, .aliasTypes = true}),
          std::move(sites)};
}

} // namespace trireduce::simt
