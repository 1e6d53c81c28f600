/// MFMA and gfx11's WMMA. The layouts are those of AMD's matrix instruction
/// calculator, and for the scaled forms those of Composable Kernel's tests.

#include "oracles/devices/simt/amd/Rows.h"
#include "oracles/devices/simt/emulator/Matrices.h"
#include "oracles/devices/simt/emulator/Reals.h"
#include "oracles/devices/simt/emulator/Warps.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce::simt::gcn {
namespace {

using Place = MatrixLayout::Place;

constexpr unsigned waveSize = 64;

Regs widenAll(Emitter &emitter, ArrayRef<Reg> operand, const Format &format) {
  Regs elements =
      repack(emitter, operand,
             ScalarType::integer(&format == &tf32Format ? 32 : format.bits()));
  for (Reg &element : elements)
    element = fromFormat(emitter, element, format);
  return elements;
}

Regs widenBytes(Emitter &emitter, ArrayRef<Reg> operand, bool isSigned) {
  Regs elements = repack(emitter, operand, i8);
  for (Reg &element : elements)
    element = resize(emitter, element, i32, isSigned);
  return elements;
}

/// Returns the elements of an operand of the type `name`, as f32, f64 or i32.
Regs elementsOf(Emitter &emitter, ArrayRef<Reg> operand, StringRef name) {
  if (name == "f32" || name == "f64")
    return Regs(operand);
  if (name == "i8")
    return widenBytes(emitter, operand, /*isSigned=*/true);
  return widenAll(emitter, operand,
                  name == "f16"    ? halfFormat
                  : name == "bf16" ? bfloatFormat
                  : name == "xf32" ? tf32Format
                                   : formatNamed(emitter.machine, name));
}

/// The shape of an MFMA, which multiplies `blocks` pairs of matrices.
struct Mfma {
  Mfma(unsigned size, unsigned depth, ArrayRef<Reg> sums)
      : size(size), depth(depth), held(sums.size()),
        blocks(held * waveSize / (size * size)),
        height(sums[0].type == f64 ? 1 : 4) {
    if (blocks == 0 || blocks * size > waveSize)
      refuse("operands that do not fit its shape");
  }

  /// Returns the number of groups of lanes that each hold a part of K.
  unsigned groups() const { return waveSize / (size * blocks); }

  /// A lane holds runs of `run` neighbours in K. A and B are alike.
  Place placeInA(unsigned lane, unsigned element, unsigned run) const {
    return {lane % size,
            (element / run * groups() + lane / (size * blocks)) * run +
                element % run,
            lane / size % blocks};
  }

  /// A lane holds one column, in pieces of `height` rows.
  Place placeInResult(unsigned lane, unsigned element) const {
    unsigned pieces = size / height,
             sideBySide = std::max(waveSize / size / pieces, 1U),
             piece = element / height * (waveSize / size / sideBySide) +
                     lane / size / sideBySide;
    return {piece % pieces * height + element % height, lane % size,
            piece / pieces * sideBySide + lane / size % sideBySide};
  }

  const MatrixLayout &layout(unsigned runOfA, unsigned runOfB) const {
    std::string name = llvm::formatv("mfma {0} {1} {2} {3} {4} {5}", size,
                                     depth, blocks, height, runOfA, runOfB);
    return layoutNamed(name, [&] {
      return MatrixLayout(
          {size, size, depth}, waveSize,
          {depth / groups(), depth / groups(), held},
          [&](unsigned lane, unsigned i) { return placeInA(lane, i, runOfA); },
          [&](unsigned lane, unsigned i) {
            Place place = placeInA(lane, i, runOfB);
            return Place{place.column, place.row, place.batch};
          },
          [&](unsigned lane, unsigned i) { return placeInResult(lane, i); });
    });
  }

  unsigned size, depth, held, blocks, height;
};

} // namespace

Regs multiplyMfma(const Call &call) {
  Emitter &emitter = call.emitter;
  unsigned size = 0, depth = 0;
  call.name[1].split('x').first.getAsInteger(10, size);
  call.name[2].getAsInteger(10, depth);
  Mfma shape(size, depth, call.all(2));
  uint64_t broadcast = call.immediate(3), chosen = call.immediate(4);
  if (call.immediate(5) != 0 || broadcast > 4 ||
      1U << broadcast > shape.blocks || chosen >> broadcast != 0)
    refuse("these modifiers");
  if (call.name[3] == "f64" && size == 4)
    refuse("several blocks of f64");
  // Each group of 2^cbsz blocks takes its A from the one that `abid` chooses.
  Regs left(call.all(0));
  for (Reg &part : left)
    if (unsigned span = size << broadcast; broadcast != 0)
      part = readLanes(
          emitter, part,
          perLane(emitter,
                  llvm::formatv("broadcast {0} {1} {2}", size, span, chosen),
                  [=](uint64_t lane) {
                    return lane / span * span + uint64_t(chosen) * size +
                           lane % size;
                  }));
  unsigned run = std::max(depth / shape.groups(), 1U);
  return multiplyMatrices(
      emitter, shape.layout(run, run), elementsOf(emitter, left, call.name[3]),
      elementsOf(emitter, call.all(1), call.name[call.name[4].empty() ? 3 : 4]),
      call.all(2));
}

Regs multiplyScaledMfma(const Call &call) {
  Emitter &emitter = call.emitter;
  unsigned size = call.all(2).size() == 4 ? 16 : 32;
  Mfma shape(size, 2048 / size, call.all(2));
  // With both scales a constant 0, the back end takes the form that has none.
  bool isScaled =
      emitter.constantOf(call[6]) != 0 || emitter.constantOf(call[8]) != 0;
  std::array<Regs, 2> factors;
  std::array<unsigned, 2> runs = {};
  for (size_t side = 0; side < 2; ++side) {
    uint64_t code = call.immediate(3 + side);
    if (code != 0 && code != 1 && code != 4)
      refuse("the format " + Twine(code));
    const Format &format = code == 0 ? e4m3 : code == 1 ? e5m2 : e2m1;
    // A lane has 32 elements. Those of a byte each lie in two runs.
    unsigned run = runs[side] = 128 / format.bits();
    factors[side] =
        widenAll(emitter, call.all(side).take_front(format.bits()), format);
    if (!isScaled)
      continue;
    Reg scale =
        decodeScale(emitter, repack(emitter, call[6 + 2 * side],
                                    i8)[call.immediate(5 + 2 * side) % 4]);
    // The lanes of group g have the scales of the 32 elements from K = 32g.
    Reg factor = scale;
    for (auto [index, element] : llvm::enumerate(factors[side])) {
      if (unsigned i = index; i % run == 0)
        factor = readLanes(
            emitter, scale,
            perLane(emitter, llvm::formatv("scale {0} {1} {2}", size, run, i),
                    [=](unsigned lane) {
                      return shape.placeInA(lane, i, run).column / 32 * size +
                             lane % size;
                    }));
      element = floatOp(emitter, FloatOp::Mul, element, factor);
    }
  }
  return multiplyMatrices(emitter, shape.layout(runs[0], runs[1]), factors[0],
                          factors[1], call.all(2));
}

Regs multiplyWmma(const Call &call) {
  Emitter &emitter = call.emitter;
  if (emitter.machine.warpSize != 32)
    refuse("a wave of 64 lanes");
  // Both halves of the wave hold all of A and B.
  const MatrixLayout &layout = layoutNamed("wmma", [] {
    return MatrixLayout(
        {16, 16, 16}, 32, {16, 16, 8},
        [](unsigned lane, unsigned i) { return Place{lane % 16, i}; },
        [](unsigned lane, unsigned i) { return Place{i, lane % 16}; },
        [](unsigned lane, unsigned i) {
          return Place{2 * i + lane / 16, lane % 16};
        });
  });
  if (call.name[2] == "iu8") {
    if (call.immediate(5) != 0)
      refuse("clamping");
    return multiplyMatrices(
        emitter, layout,
        widenBytes(emitter, call.all(1), call.immediate(0) != 0),
        widenBytes(emitter, call.all(3), call.immediate(2) != 0), call.all(4));
  }
  Regs a = elementsOf(emitter, call.all(0), call.name[2]),
       b = elementsOf(emitter, call.all(1), call.name[2]);
  if (call.name[1] == "f32")
    return multiplyMatrices(emitter, layout, a, b, call.all(2));
  // A result of 16 bits takes the half of each register that `opsel` chooses.
  ScalarType type = call.name[1] == "f16" ? f16 : bf16;
  // The other half is undefined, and gets NaN.
  Regs results(call.all(2).size(), emitter.constant(type, 0x7FFF)), sums;
  size_t half = call.immediate(3);
  for (size_t index = half; index < results.size(); index += 2)
    sums.push_back(convertFloat(emitter, call.all(2)[index].as(type), f32));
  for (auto [index, sum] :
       llvm::enumerate(multiplyMatrices(emitter, layout, a, b, sums)))
    results[2 * index + half] = convertFloat(emitter, sum, type);
  return results;
}

} // namespace trireduce::simt::gcn
