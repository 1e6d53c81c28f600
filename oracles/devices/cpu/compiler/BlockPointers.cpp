/// Lowers block pointers and tensor descriptors, which differ only in where
/// their offsets come from. Type.h describes the layout of their cells.

#include "oracles/devices/cpu/compiler/Access.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>

namespace trireduce::compiler {
namespace {

enum Field { Extent, Stride, Offset };
constexpr int64_t paddingCell = 1, nanPadding = 2;

Val fieldOf(Lowering &l, const Slot &block, size_t axis, Field field) {
  return l.cell(block, 2 + 3 * static_cast<int64_t>(axis) + field);
}

Element widened(Lowering &l, ir::ValueId scalar) {
  Element element = l.get(l[scalar]);
  return {l.resize(element.value, "i64"), element.shadow};
}

/// Creates a block pointer or a descriptor. The operands are the base, all
/// extents, all strides and, optionally, all offsets.
void lowerMake(Lowering &l, const Op &op) {
  const Slot &block = l[op.results[0]];
  size_t rank = block.type.shape.size();
  if (op.operands.size() != 1 + 2 * rank && op.operands.size() != 1 + 3 * rank)
    return l.refuse("this form of " + op.name());
  l.fill(block, Taint::None);
  l.copyCell(l.cell(block), l.cell(l[op.operands[0]]));
  l.store(l.cell(block, paddingCell),
          l.integer(numberOf(op, "padding") == nanPadding));
  for (auto [index, operand] :
       llvm::enumerate(ArrayRef(op.operands).drop_front()))
    l.write(fieldOf(l, block, index % rank, static_cast<Field>(index / rank)),
            "i64", widened(l, operand));
}

void advance(Lowering &l, const Slot &block, ArrayRef<ir::ValueId> steps) {
  for (auto [axis, step] : llvm::enumerate(steps)) {
    Val cell = fieldOf(l, block, axis, Offset);
    std::array<Element, 2> parts = {l.read(cell, "i64"), widened(l, step)};
    l.write(cell, "i64",
            {l.arith("addi", parts[0].value, parts[1].value), l.worst(parts)});
  }
}

/// Returns the lanes of an access through `block`, with bounds checks on the
/// axes in `checked`. The accessed tensor may omit the block's leading
/// dimensions of extent 1.
Lanes lanesOf(Lowering &l, const Slot &block,
              const std::vector<int64_t> &checked, const Val &isOn) {
  return [&l, block, checked, isOn](ArrayRef<Val> point,
                                    const Val & /*position*/) {
    size_t rank = block.type.shape.size();
    Lane lane{isOn, l.read(l.cell(block), "i64")};
    for (size_t axis = 0; axis < rank; ++axis) {
      Val index = l.use(l.read(fieldOf(l, block, axis, Offset), "i64"));
      if (axis + point.size() >= rank)
        index = l.arith("addi", index, point[axis + point.size() - rank]);
      if (llvm::is_contained(checked, axis)) {
        Val extent = l.use(l.read(fieldOf(l, block, axis, Extent), "i64"));
        lane.isOn =
            l.arith("andi", lane.isOn,
                    l.arith("andi", l.compare("sge", index, l.integer(0)),
                            l.compare("slt", index, extent)));
      }
      Element stride = l.read(fieldOf(l, block, axis, Stride), "i64");
      lane.address =
          offsetBy(l, lane.address,
                   {l.arith("muli", index, stride.value), stride.shadow},
                   block.type.element);
    }
    return lane;
  };
}

/// Returns the lanes of an access through `descriptor` at `indices`. A
/// descriptor checks the bounds of every dimension.
Lanes lanesAt(Lowering &l, const Slot &descriptor,
              ArrayRef<ir::ValueId> indices) {
  if (descriptor.type.kind != Type::Kind::Block ||
      indices.size() != descriptor.type.shape.size()) {
    l.refuse("this form of tensor descriptor");
    return [&l](ArrayRef<Val> /*point*/, const Val & /*position*/) {
      return Lane{l.integer(0, "i1"), {l.integer(0), l.defined()}};
    };
  }
  Slot moved = l.allocate(descriptor.type);
  l.copy(moved, descriptor);
  advance(l, moved, indices);
  auto axes = llvm::seq<int64_t>(std::ssize(indices));
  return lanesOf(l, moved, {axes.begin(), axes.end()}, l.integer(1, "i1"));
}

Slot paddingOf(Lowering &l, StringRef type, const Val &isNan) {
  Slot padding = l.allocate({.element = type.str()});
  l.fill(padding, Taint::None);
  if (floatFormat(type))
    l.when(isNan,
           [&] { l.put(padding, {}, {l.real(NAN, "f64"), l.defined()}); });
  return padding;
}

void loadThrough(Lowering &l, const Slot &result, const Slot &descriptor,
                 const Lanes &lanes) {
  Slot padding =
      paddingOf(l, result.type.element,
                l.compare("ne", l.load(l.cell(descriptor, paddingCell), "i64"),
                          l.integer(0)));
  loadLanes(l, result, lanes, &padding);
}

/// Lowers a TMA copy from global to shared memory. The operands are the
/// descriptor, the indices, a barrier, the target and a predicate.
void lowerCopyIn(Lowering &l, const Op &op) {
  ArrayRef<ir::ValueId> x = op.operands;
  const Slot &descriptor = l[x[0]], &target = l[x[x.size() - 2]];
  Slot loaded = l.allocate(target.type.withElement(target.type.element));
  l.when(l.isOn(&l[x.back()], {}), [&] {
    loadThrough(l, loaded, descriptor,
                lanesAt(l, descriptor, x.drop_front().drop_back(3)));
    l.copy(l.viewOf(target), l.viewOf(loaded), loaded.type.shape);
  });
}

void lowerReduce(Lowering &l, const Op &op, const Slot &value,
                 ArrayRef<ir::ValueId> indices) {
  constexpr std::array<StringRef, 9> integers = {"",      "addi", "minsi",
                                                 "maxsi", "",     "",
                                                 "andi",  "ori",  "xori"},
                                     floats = {"", "addf", "minnumf",
                                               "maxnumf"};
  size_t kind =
      std::min<size_t>(numberOf(op, "kind"), integers.size()) % integers.size();
  std::string combine =
      (floatFormat(value.type.element) ? floats : integers)[kind].str();
  if (combine.empty())
    return l.refuse("this kind of " + op.name());
  if (l.module.typeOf(op.operands[0]).str().contains("xui"))
    combine = replaceAll(combine, "si", "ui");
  updateLanes(l, nullptr, value, lanesAt(l, l[op.operands[0]], indices),
              combine);
}

/// NVIDIA's passes build a descriptor in scratch memory. Here it is stored in
/// the scratch pointer's own cells, which have room for this many dimensions,
/// so no other op may use that pointer.
constexpr int64_t maxRank = 5;

void lowerScratch(Lowering &l, const Op &op) {
  l.alias(op.results[0],
          l.allocate({Type::Kind::Block, std::vector<int64_t>(maxRank, 1)}));
  for (ir::OpId user : l.module.users(op.results[0]))
    if (StringRef name = l.module[user].name();
        !name.contains("tensormap") &&
        !name.contains("reinterpret_tensor_descriptor"))
      l.refuse("the op " + op.name() + " for " + name);
}

bool checkIsScratch(Lowering &l, const Op &op) {
  ir::OpId source = l.module[op.operands[0]].op;
  bool holds = source && l.module[source].name() == "ttg.global_scratch_alloc";
  if (!holds)
    l.refuse("the op " + op.name() + " on memory of the caller's");
  return holds;
}

/// Lowers `ttng.tensormap_create`, which lists the innermost dimension first
/// and gives strides in bytes.
void lowerTensorMap(Lowering &l, const Op &op) {
  ir::Span extents = ir::segmentOf(op, 3), strides = ir::segmentOf(op, 4);
  if (!checkIsScratch(l, op))
    return;
  Slot block{l[op.operands[0]].first,
             {Type::Kind::Block, std::vector<int64_t>(extents.size, 1)}};
  l.fill(block, Taint::None);
  l.copyCell(l.cell(block), l.cell(l[op.operands[1]]));
  l.store(l.cell(block, paddingCell), l.integer(numberOf(op, "fill_mode")));
  Val size = l.integer(bytesOf(l[op.operands[1]].type.pointee));
  for (size_t inner = 0; inner < extents.size; ++inner) {
    size_t axis = extents.size - 1 - inner;
    Element stride = inner == 0
                         ? Element{size, l.defined()}
                         : widened(l, op.operands[strides.begin + inner - 1]);
    l.write(fieldOf(l, block, axis, Extent), "i64",
            widened(l, op.operands[extents.begin + inner]));
    l.write(fieldOf(l, block, axis, Stride), "i64",
            {l.arith("divsi", stride.value, size), stride.shadow});
  }
}

} // namespace

void loadBlock(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  Slot padding =
      paddingOf(l, result.type.element,
                l.integer(numberOf(op, "padding") == nanPadding, "i1"));
  loadLanes(l, result,
            lanesOf(l, l[op.operands[0]],
                    ir::numbersOf(op.get("boundaryCheck")),
                    l.isOn(l.segment(op, 1), {})),
            op.has("padding") ? &padding : nullptr);
}

void storeBlock(Lowering &l, const Op &op) {
  storeLanes(l, l[op.operands[1]],
             lanesOf(l, l[op.operands[0]],
                     ir::numbersOf(op.get("boundaryCheck")),
                     l.isOn(l.optional(op, 2), {})));
}

void addBlockPointers(Table &table) {
  table["tt.make_tensor_ptr"] = table["tt.make_tensor_descriptor"] = lowerMake;
  table["tt.advance"] = [](Lowering &l, const Op &op) {
    l.copy(l[op.results[0]], l[op.operands[0]]);
    advance(l, l[op.results[0]], ArrayRef(op.operands).drop_front());
  };
  table["tt.descriptor_load"] =
      table["tt.experimental_descriptor_load"] = [](Lowering &l, const Op &op) {
        const Slot &descriptor = l[op.operands[0]];
        loadThrough(l, l[op.results[0]], descriptor,
                    lanesAt(l, descriptor, ArrayRef(op.operands).drop_front()));
      };
  table["tt.descriptor_store"] = table["tt.experimental_descriptor_store"] =
      [](Lowering &l, const Op &op) {
        storeLanes(
            l, l[op.operands[1]],
            lanesAt(l, l[op.operands[0]], ArrayRef(op.operands).drop_front(2)));
      };
  table["tt.descriptor_reduce"] = [](Lowering &l, const Op &op) {
    lowerReduce(l, op, l[op.operands[1]], ArrayRef(op.operands).drop_front(2));
  };

  table["ttng.async_tma_copy_global_to_local"] = lowerCopyIn;
  table["ttng.async_tma_copy_local_to_global"] = [](Lowering &l, const Op &op) {
    storeLanes(l, l.contentsOf(l[op.operands.back()]),
               lanesAt(l, l[op.operands[0]],
                       ArrayRef(op.operands).drop_front().drop_back()));
  };
  table["ttng.async_tma_reduce"] = [](Lowering &l, const Op &op) {
    lowerReduce(l, op, l.contentsOf(l[op.operands.back()]),
                ArrayRef(op.operands).drop_front().drop_back());
  };
  table["ttg.global_scratch_alloc"] = lowerScratch;
  table["ttng.tensormap_create"] = lowerTensorMap;
  table["ttng.reinterpret_tensor_descriptor"] = [](Lowering &l, const Op &op) {
    if (checkIsScratch(l, op))
      l.copy(l[op.results[0]],
             {l[op.operands[0]].first, l[op.results[0]].type});
  };
}

} // namespace trireduce::compiler
