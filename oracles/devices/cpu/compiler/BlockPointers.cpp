/// Lowers block pointers and tensor descriptors, which differ only in where
/// their offsets come from. Type.h describes the layout of their cells.

#include "oracles/devices/cpu/compiler/Access.h"
#include "oracles/devices/cpu/compiler/SharedMemory.h"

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
  if (op.name() != "tt.make_tensor_descriptor")
    return;
  // TMA needs the base, and each stride but the last, to be this many bytes.
  constexpr int64_t alignment = 16;
  l.checkAlignment(l.get(l[op.operands[0]]), alignment);
  for (ir::ValueId stride :
       ArrayRef(op.operands).drop_front(1 + rank).drop_back())
    l.checkAlignment(widened(l, stride),
                     alignment / bytesOf(block.type.element));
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

/// NVIDIA's passes build descriptors in scratch memory, in which each takes
/// this many bytes. Here each byte is a cell that follows the pointer's own,
/// and the pointer holds an offset, so no other op may use it.
constexpr int64_t tensorMapBytes = 128;

void checkScratchUsers(Lowering &l, ir::ValueId pointer) {
  for (ir::OpId id : l.module.users(pointer)) {
    const Op &user = l.module[id];
    if (user.name() == "tt.addptr")
      checkScratchUsers(l, user.results[0]);
    else if (llvm::none_of(
                 std::array{"tensormap", "async_tma", "reinterpret"},
                 [&](StringRef part) { return user.name().contains(part); }))
      l.refuse("the op ttg.global_scratch_alloc for " + user.name());
  }
}

void lowerScratch(Lowering &l, const Op &op) {
  checkScratchUsers(l, op.results[0]);
  l.alias(op.results[0], l.allocate({.shape = {1 + numberOf(op, "nbytes")}}));
  l.fill(l[op.results[0]], Taint::None);
}

/// Returns the op that defines `value` if its name ends with `suffix`.
const Op *definedBy(Lowering &l, ir::ValueId value, StringRef suffix) {
  ir::OpId op = l.module[value].op;
  return op && l.module[op].name().ends_with(suffix) ? &l.module[op] : nullptr;
}

/// Copies between `block` and the descriptor in scratch memory at `pointer`.
void copyTensorMap(Lowering &l, ir::ValueId pointer, const Slot &block,
                   bool isWritten) {
  ir::ValueId start = pointer;
  while (const Op *step = definedBy(l, start, "tt.addptr"))
    start = step->operands[0];
  const Op *scratch = definedBy(l, start, "global_scratch_alloc");
  if (!scratch || numberOf(*scratch, "nbytes") < tensorMapBytes ||
      block.type.cells() > tensorMapBytes)
    return l.refuse("a tensor descriptor in memory of the caller's");
  Element offset = l.get(l[pointer]);
  Val last = l.integer(numberOf(*scratch, "nbytes") - tensorMapBytes),
      outside = l.compare("ugt", offset.value, last);
  l.use({{}, l.taintIf(outside, Taint::OutOfBounds, offset.shadow)});
  View map = l.viewOf(l.advance(l.cell(l[start], 1),
                                l.select(outside, last, offset.value)),
                      1),
       own = l.viewOf(l.cell(block), 1);
  l.copy(isWritten ? map : own, isWritten ? own : map, block.type.cells());
}

/// Returns a copy of the descriptor that is the first operand of `op`.
/// `element` is the type of what the op accesses.
Slot descriptorAt(Lowering &l, const Op &op, size_t rank, StringRef element) {
  ir::ValueId value = op.operands[0];
  Slot copy = l.allocate(
      {Type::Kind::Block, std::vector<int64_t>(rank, 1), element.str()});
  // A descriptor in scratch memory is read when it is used. In 3.3, its pointer
  // is the operand.
  for (StringRef name :
       {"tensor_desc_to_tma_ptr", "reinterpret_tensor_descriptor"})
    if (const Op *cast = definedBy(l, value, name))
      value = cast->operands[0];
  if (l[value].type.kind != Type::Kind::Block)
    copyTensorMap(l, value, copy, /*isWritten=*/false);
  else if (l[value].type.shape.size() == rank)
    l.copy(copy, l[value]);
  else
    l.refuse("this form of tensor descriptor");
  return copy;
}

/// One access through a descriptor, which checks the bounds of every dimension.
struct Window {
  Slot descriptor;
  Lanes lanes;
};

/// Returns the window that `op` accesses. For a gather or a scatter, the first
/// of `indices` is a tensor with an index for each row.
Window windowOf(Lowering &l, const Op &op, ArrayRef<ir::ValueId> indices,
                StringRef element) {
  Slot block = descriptorAt(l, op, indices.size(), element);
  const Slot *rows = indices.empty() || l[indices[0]].type.shape.empty()
                         ? nullptr
                         : &l[indices[0]];
  for (size_t axis = rows ? 1 : 0; axis < indices.size(); ++axis)
    l.write(fieldOf(l, block, axis, Offset), "i64", widened(l, indices[axis]));
  auto axes = llvm::seq<int64_t>(std::ssize(indices));
  Lanes lanes =
      lanesOf(l, block, {axes.begin(), axes.end()}, l.integer(1, "i1"));
  if (!rows)
    return {block, lanes};
  return {block, [&l, lanes, rows](ArrayRef<Val> point, const Val &position) {
            return lanes(
                {l.resize(l.use(l.get(*rows, point[0])), "i64"), point[1]},
                position);
          }};
}

bool isPaddedFp4(Lowering &l, ir::ValueId view) {
  return l.module.typeOf(view).str().contains("fp4Padded = true");
}

Slot paddingOf(Lowering &l, StringRef type, const Val &isNan) {
  Slot padding = l.allocate({.element = type.str()});
  l.fill(padding, Taint::None);
  if (floatFormat(type))
    l.when(isNan,
           [&] { l.put(padding, {}, {l.real(NAN, "f64"), l.defined()}); });
  return padding;
}

void loadThrough(Lowering &l, const Slot &result, const Window &window) {
  Slot padding = paddingOf(
      l, result.type.element,
      l.compare("ne", l.load(l.cell(window.descriptor, paddingCell), "i64"),
                l.integer(0)));
  loadLanes(l, result, window.lanes, &padding);
}

void lowerLoad(Lowering &l, const Op &op) {
  const Slot &result = l[op.results[0]];
  loadThrough(
      l, result,
      windowOf(l, op, ArrayRef(op.operands).drop_front(), result.type.element));
}

/// Lowers a TMA copy or gather from global to shared memory. The operands are
/// the descriptor, the indices, a barrier, the target and a predicate.
void lowerCopyIn(Lowering &l, const Op &op) {
  ArrayRef<ir::ValueId> x = op.operands, indices = x.drop_front().drop_back(3);
  const Slot &target = l[x[x.size() - 2]];
  bool isPadded = isPaddedFp4(l, x[x.size() - 2]);
  if (isPadded && op.name().ends_with("gather"))
    return l.refuse("the op " + op.name() + " on padded fp4");
  Slot loaded = l.allocate(target.type.withElement(target.type.element));
  l.when(l.isOn(&l[x.back()], {}), [&] {
    Window window = windowOf(l, op, indices, target.type.element);
    // Until 3.7 gave the op segments, its last index counted padded fp4 in
    // numbers and not in bytes.
    if (isPadded && !op.has(ir::segmentSizes)) {
      Val cell = fieldOf(l, window.descriptor, indices.size() - 1, Offset);
      l.store(cell, l.arith("shrsi", l.load(cell, "i64"), l.integer(1)));
    }
    loadThrough(l, loaded, window);
    l.copy(l.viewOf(target), l.viewOf(loaded), loaded.type.shape);
  });
}

/// Lowers a store or a scatter whose last operand holds or shows the values.
void lowerCopyOut(Lowering &l, const Op &op) {
  if (isPaddedFp4(l, op.operands.back()))
    return l.refuse("the op " + op.name() + " on padded fp4");
  Slot values = shownBy(l, op.operands.back());
  storeLanes(l, values,
             windowOf(l, op, ArrayRef(op.operands).drop_front().drop_back(),
                      values.type.element)
                 .lanes);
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
  updateLanes(l, nullptr, value,
              windowOf(l, op, indices, value.type.element).lanes, combine);
}

/// Lowers `ttng.tensormap_create`, which lists the innermost dimension first
/// and gives strides in bytes.
void lowerTensorMap(Lowering &l, const Op &op) {
  // This element type counts the innermost extent in numbers of four bits.
  constexpr int64_t paddedFp4 = 14;
  ir::Span extents = ir::segmentOf(op, 3), strides = ir::segmentOf(op, 4);
  Slot block =
      l.allocate({Type::Kind::Block, std::vector<int64_t>(extents.size, 1)});
  l.fill(block, Taint::None);
  l.copyCell(l.cell(block), l.cell(l[op.operands[1]]));
  l.store(l.cell(block, paddingCell), l.integer(numberOf(op, "fill_mode")));
  Val size = l.integer(bytesOf(l[op.operands[1]].type.pointee));
  for (size_t inner = 0; inner < extents.size; ++inner) {
    size_t axis = extents.size - 1 - inner;
    Element stride = inner == 0
                         ? Element{size, l.defined()}
                         : widened(l, op.operands[strides.begin + inner - 1]);
    Element extent = widened(l, op.operands[extents.begin + inner]);
    if (inner == 0 && numberOf(op, "elem_type") == paddedFp4)
      extent.value = l.arith("shrsi", extent.value, l.integer(1));
    l.write(fieldOf(l, block, axis, Extent), "i64", extent);
    l.write(fieldOf(l, block, axis, Stride), "i64",
            {l.arith("divsi", stride.value, size), stride.shadow});
  }
  copyTensorMap(l, op.operands[0], block, /*isWritten=*/true);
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
  // In 3.3, the ops on descriptors are experimental.
  for (std::string prefix : {"tt.descriptor_", "tt.experimental_descriptor_"}) {
    table[prefix + "load"] = table[prefix + "gather"] = lowerLoad;
    table[prefix + "scatter"] = lowerCopyOut;
    table[prefix + "store"] = [](Lowering &l, const Op &op) {
      const Slot &values = l[op.operands[1]];
      storeLanes(l, values,
                 windowOf(l, op, ArrayRef(op.operands).drop_front(2),
                          values.type.element)
                     .lanes);
    };
  }
  table["tt.descriptor_reduce"] = [](Lowering &l, const Op &op) {
    lowerReduce(l, op, l[op.operands[1]], ArrayRef(op.operands).drop_front(2));
  };

  table["ttng.async_tma_copy_global_to_local"] =
      table["ttng.async_tma_gather"] = lowerCopyIn;
  table["ttng.async_tma_copy_local_to_global"] =
      table["ttng.async_tma_scatter"] = lowerCopyOut;
  table["ttng.async_tma_reduce"] = [](Lowering &l, const Op &op) {
    lowerReduce(l, op, l.contentsOf(l[op.operands.back()]),
                ArrayRef(op.operands).drop_front().drop_back());
  };
  table["ttg.global_scratch_alloc"] = lowerScratch;
  table["ttng.tensormap_create"] = table["tt.experimental_tensormap_create"] =
      lowerTensorMap;
  table["ttng.reinterpret_tensor_descriptor"] =
      table["tt.reinterpret_tensor_descriptor"] = [](Lowering &l,
                                                     const Op &op) {
        copyTensorMap(l, op.operands[0], l[op.results[0]], /*isWritten=*/false);
      };
  // `descriptorAt` looks through this op.
  table["ttng.tensor_desc_to_tma_ptr"] = [](Lowering & /*l*/,
                                            const Op & /*op*/) {};
}

} // namespace trireduce::compiler
