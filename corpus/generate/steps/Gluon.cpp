/// The steps that only Gluon has: changes of layout, shared memory and matrix
/// instructions.

#include "corpus/generate/steps/Steps.h"

#include <numeric>

namespace trireduce::generate {
namespace {

std::string mmaSharedLayout(const ValueType &type) {
  return format("tl.NVMMASharedLayout.get_default_for({}, {})",
                {type.shape, *type.element});
}

std::string sharedLayout(Builder &b, const ValueType &type) {
  Shape order(type.rank());
  std::iota(order.rbegin(), order.rend(), 0);
  if (b.random.oneIn(3))
    b.random.shuffle(order);
  size_t choice = b.random.below(5);
  if (choice == 0)
    return b.addGlobal(
        format("tl.PaddedSharedLayout.with_identity_for([[{}, {}]], {}, {})",
               {b.random.pick({16, 32, 64}), b.random.pick({4, 8}), type.shape,
                order}));
  if (choice == 1 && b.isFor("cuda:") && type.rank() == 2 && type.shape[0] >= 8)
    return b.addGlobal(mmaSharedLayout(type));
  bool swizzles = type.rank() > 1;
  return b.addGlobal(
      format("tl.SwizzledSharedLayout({}, {}, {}, {})",
             {b.random.pick({1, 2, 4, 8}), b.random.pick({1, 2, 4}),
              swizzles ? b.random.pick({1, 2, 4, 8}) : 1, order}));
}

/// Returns the name of a buffer in shared memory. `more` are further arguments.
std::string allocate(Builder &b, const ValueType &type,
                     const std::string &layout, const std::string &more = "") {
  std::string name = b.newName("s");
  b.emit(format("{} = tl.allocate_shared_memory({}, {}, {}{})",
                {name, *type.element, type.shape, layout, more}));
  return name;
}

Value loadShared(Builder &b, const std::string &view, const Element &element,
                 const Shape &shape, Range range) {
  ValueType type = tileOf(b, element, shape);
  return b.define({format("{}.load({})", {view, type.layout}), type, range});
}

Value asOperand(const Value &value, size_t index, const std::string &parent,
                int64_t width) {
  return inLayout(
      value, format("tl.DotOperandLayout({}, {}, {})", {index, parent, width}));
}

/// Has `start` begin work that ends on the mbarrier that it is given, and
/// waits.
void awaitOnBarrier(Builder &b, llvm::function_ref<void(StringRef)> start) {
  StringRef module = "tl.nvidia.hopper.mbarrier";
  std::string barrier = allocate(b, {&elementNamed("int64"), {1}},
                                 format("{}.MBarrierLayout()", {module}));
  b.emit(format("{}.init({}, 1)", {module, barrier}));
  start(barrier);
  b.emit(format("{}.wait({}, 0)", {module, barrier}));
  b.emit(format("{}.invalidate({})", {module, barrier}));
}

/// Returns a buffer that holds `value`, for a matrix instruction.
std::string share(Builder &b, const Value &value) {
  return allocate(b, value.type, mmaSharedLayout(value.type),
                  ", " + value.text);
}

/// Multiplies operands in shared memory with Hopper's asynchronous instruction.
void addWarpGroupMma(Builder &b, const Value &left, const Value &right,
                     ValueType type, Range range) {
  type.layout = b.addGlobal(
      format("tl.NVMMADistributedLayout([3, 0], [{}, 1], [16, {}, 16])",
             {b.warps, type.shape[1]}));
  std::string operands = format(
      "{}, {}", {b.random.oneIn(2) ? share(b, left)
                                   : asOperand(left, 0, type.layout, 2).text,
                 share(b, right)});
  b.emit("tl.nvidia.hopper.fence_async_shared()");
  b.define({format("tl.nvidia.hopper.warpgroup_mma({}, {})",
                   {operands, constant(type, 0)}),
            type, range});
}

/// Releases differ in the name of the function, so each name has a step.
void copyAsync(Builder &b, StringRef function) {
  const Element &element = elementNamed(b.random.pick({"int32", "float32"}));
  ValueType type = tileOf(b, element, b.pickShape(b.pickRank()));
  if (b.isFor("hip:")) {
    Value offsets = distinctOffsets(b, type);
    b.reserve(offsets.range.high);
    if (b.isFor("hip:gfx94") || b.isFor("hip:gfx95"))
      b.define({format("tl.amd.cdna3.buffer_load({}, {}.to(tl.int32))",
                       {b.input(element), offsets}),
                type, element.inputRange()});
    return;
  }
  std::string buffer = allocate(b, type, sharedLayout(b, type));
  StringRef module = "tl.nvidia.hopper.async_copy";
  b.emit(format("{}.{}({}, {})",
                {module, function, buffer, inputPointers(b, type)}));
  b.emit(format("{}.commit_group()", {module}));
  b.emit(format("{}.wait_group(0)", {module}));
  loadShared(b, buffer, element, type.shape, element.inputRange());
}

} // namespace

void addConvertLayout(Builder &b) { b.define(withKnownLayout(b, anyTile(b))); }

void addSharedMemory(Builder &b) {
  Value value = anyTile(b);
  if (value.element().kind == Element::Kind::Boolean)
    value = asNumber(value);
  std::string layout = sharedLayout(b, value.type), view;
  Shape shape = value.shape();
  size_t choice = b.random.below(5);
  if (choice == 0) {
    // A buffer with stages, which a loop takes in turn.
    ValueType stages = value.type;
    stages.shape.insert(stages.shape.begin(), 2);
    b.writeBefore(b.functionDepth() + 1,
                  [&] { view = allocate(b, stages, layout); });
    view = format("{}.index({} % 2)", {view, b.slot()});
    b.emit(format("{}.store({})", {view, value}));
  } else {
    view = allocate(b, value.type, layout, ", " + value.text);
  }
  if (choice == 1 && shape.size() == 2) {
    view += ".permute([1, 0])";
    std::swap(shape[0], shape[1]);
  } else if (size_t axis = b.random.below(shape.size());
             choice == 2 && shape[axis] > 1) {
    shape[axis] /= 2;
    view += format(".slice({}, {}, {})",
                   {shape[axis] * b.random.pick({0, 1}), shape[axis], axis});
  }
  loadShared(b, view, value.element(), shape, value.range);
}

void addAsyncCopy(Builder &b) { copyAsync(b, "async_copy_global_to_shared"); }

void addAsyncLoad(Builder &b) { copyAsync(b, "async_load"); }

void addSharedGather(Builder &b) {
  Value value = asNumber(anyTile(b));
  size_t axis = b.random.below(value.type.rank());
  ValueType type = tileOf(b, elementNamed("int32"), value.shape());
  b.define({format("{}.gather({} & {}, {})",
                   {allocate(b, value.type, sharedLayout(b, value.type),
                             ", " + value.text),
                    operand(b, type), value.shape()[axis] - 1, axis}),
            type.with(value.element()), value.range});
}

/// Loads a block through the tensor memory accelerator.
void addBulkCopy(Builder &b) {
  if (b.capability() < 90)
    return;
  const Element &element = elementNamed(b.random.pick({"float16", "float32"}));
  auto extent = [&] { return std::clamp<int64_t>(b.pickExtent(), 16, 32); };
  ValueType type{&element, {extent(), extent()}};
  b.reserve(sizeOf(type.shape));
  StringRef module = "tl.nvidia.hopper";
  std::string buffer = allocate(b, type, mmaSharedLayout(type)),
              descriptor = b.newName("d");
  b.emit(format("{} = {}.tma.make_tensor_descriptor({}, {}, [{}, 1], {}, {})",
                {descriptor, module, b.input(element), type.shape,
                 type.shape[1], type.shape, mmaSharedLayout(type)}));
  awaitOnBarrier(b, [&](StringRef barrier) {
    b.emit(format("{}.mbarrier.expect({}, {})",
                  {module, barrier, sizeOf(type.shape) * element.bits / 8}));
    b.emit(format("{}.tma.async_load({}, [0, 0], {}, {})",
                  {module, descriptor, barrier, buffer}));
  });
  loadShared(b, buffer, element, type.shape, element.inputRange());
}

void addInferredLayout(Builder &b) {
  const Element &element = b.pickElement();
  // Such a layout has no slices.
  Shape shape = b.pickShape(1);
  ValueType type = tileOf(b, element, shape);
  bool isCoalesced = b.random.oneIn(2);
  Value pointers = inputPointers(
      b, {&element, shape,
          isCoalesced ? "tl.CoalescedLayout()" : "tl.AutoLayout()"});
  b.define({format(isCoalesced ? "tl.convert_layout(tl.load({}), {})"
                               : "tl.set_auto_layout(tl.load({}), {})",
                   {pointers, type.layout}),
            type, pointers.range});
}

/// Multiplies with Blackwell's instruction, whose result is in tensor memory.
void addTensorMemory(Builder &b) {
  if (b.capability() / 10 != 10 || (b.warps != 4 && b.warps != 8))
    return;
  int64_t m = b.random.pick({64, 128}), n = b.random.pick({16, 32, 64}),
          k = b.random.pick({16, 32});
  const Element &element = elementNamed("float16"),
                &sum = elementNamed("float32");
  Value left = operand(b, tileOf(b, element, {m, k}), Range::within(7)),
        right = operand(b, tileOf(b, element, {k, n}), Range::within(7));
  StringRef module = "tl.nvidia.blackwell";
  std::string operands = format("{}, {}", {share(b, left), share(b, right)}),
              result = b.newName("t");
  b.emit(format("{} = {}.allocate_tensor_memory({}, [{}, {}], "
                "{}.TensorMemoryLayout([{}, {}], 1))",
                {result, module, sum, m, n, module, m, n}));
  b.emit(format("{}.fence_async_shared()", {module}));
  awaitOnBarrier(b, [&](StringRef barrier) {
    b.emit(format("{}.tcgen05_mma({}, {}, use_acc=False, mbarriers=[{}])",
                  {module, operands, result, barrier}));
  });
  b.define(withKnownLayout(b, {result + ".load()",
                               {&sum, {m, n}},
                               left.range * right.range * Range{1, k}}));
}

void addMma(Builder &b) {
  auto extent = [&] { return std::clamp<int64_t>(b.pickExtent(), 16, 32); };
  int64_t m = extent(), n = extent(), k = extent();
  bool isLarge = b.random.oneIn(2),
       isWarpGroup = isLarge && b.capability() == 90 && b.warps % 4 == 0;
  if (isWarpGroup)
    m = 16 * b.warps;
  ValueType type{&elementNamed("float32"), {m, n}, matrixLayout(b, isLarge)};
  bool usesFma = type.layout.empty() || b.random.oneIn(6);
  k = usesFma ? 16 : k;
  const Element &element = elementNamed(usesFma ? "float32" : "float16");
  Value left = operand(b, tileOf(b, element, {m, k}), Range::within(7)),
        right = operand(b, tileOf(b, element, {k, n}), Range::within(7));
  Range range = left.range * right.range * Range{1, k};
  if (isWarpGroup && !usesFma)
    return addWarpGroupMma(b, left, right, type, range);
  if (usesFma)
    type.layout = blockedLayout(b, type.shape);
  int64_t width = usesFma ? 0 : b.isFor("cuda:") ? 2 : 4;
  b.define(
      {format("tl.{}({}, {}, {})",
              {usesFma            ? "dot_fma"
               : b.isFor("cuda:") ? "nvidia.hopper.mma_v2"
                                  : "amd.cdna3.mfma",
               asOperand(left, 0, type.layout, width),
               asOperand(right, 1, type.layout, width), constant(type, 0)}),
       type, range});
}

} // namespace trireduce::generate
