#include "oracles/devices/simt/emulator/Integers.h"

namespace trireduce::simt {
namespace {

using Op = IntegerOp;

template <typename T>
constexpr T widthOf = 8 * sizeof(T);

template <typename T>
auto asSigned(T value) {
  return static_cast<std::make_signed_t<T>>(value);
}

/// Applies `op` to the whole lanes of two registers.
template <typename T>
Reg applyToLanes(Emitter &emitter, Op op, Reg a, Reg b) {
  auto map = [&](auto function) {
    return emitter.map<T, T>(ScalarType::integer(widthOf<T>), function, a, b);
  };
  switch (op) {
  case Op::Add:
    return map(std::plus<T>());
  case Op::Sub:
    return map(std::minus<T>());
  case Op::Mul:
    return map(std::multiplies<T>());
  case Op::And:
    return map(std::bit_and<T>());
  case Op::Or:
    return map(std::bit_or<T>());
  case Op::DisjointOr:
    return map([](T x, T y) -> T { return (x ^ y) - (x & y); });
  case Op::Xor:
    return map(std::bit_xor<T>());
  case Op::Shl:
    return map(
        [](T x, T y) -> T { return x << (y % widthOf<T>)&-T(y < widthOf<T>); });
  case Op::LShr:
    return map(
        [](T x, T y) -> T { return x >> (y % widthOf<T>)&-T(y < widthOf<T>); });
  case Op::AShr:
    return map([](T x, T y) -> T {
      return asSigned(x) >> std::min<T>(y, widthOf<T> - 1);
    });
  case Op::UDiv:
    return map([](T x, T y) -> T { return y == 0 ? ~T() : x / y; });
  case Op::SDiv:
    return map([](T x, T y) -> T {
      return y == 0 ? ~T() : y == ~T() ? -x : T(asSigned(x) / asSigned(y));
    });
  case Op::URem:
    return map([](T x, T y) -> T { return y == 0 ? x : x % y; });
  case Op::SRem:
    return map([](T x, T y) -> T {
      return y == 0 ? x : y == ~T() ? 0 : T(asSigned(x) % asSigned(y));
    });
  case Op::UMin:
    return map([](T x, T y) { return x < y ? x : y; });
  case Op::UMax:
    return map([](T x, T y) { return x > y ? x : y; });
  case Op::SMin:
    return map([](T x, T y) { return asSigned(x) < asSigned(y) ? x : y; });
  case Op::SMax:
    return map([](T x, T y) { return asSigned(x) > asSigned(y) ? x : y; });
  case Op::UMulHigh:
    return map([](T x, T y) -> T {
      using Wide = std::conditional_t<sizeof(T) == 8, __uint128_t, uint64_t>;
      return Wide(x) * y >> widthOf<T>;
    });
  case Op::SMulHigh:
    break;
  }
  return map([](T x, T y) -> T {
    using Wide = std::conditional_t<sizeof(T) == 8, __int128_t, int64_t>;
    return Wide(asSigned(x)) * asSigned(y) >> widthOf<T>;
  });
}

ScalarType laneTypeOf(Reg value) { return value.type.isWide() ? i64 : i32; }

/// Returns `value` with its sign in all the upper bits of its lanes.
Reg withSignSpread(Emitter &emitter, Reg value) {
  ScalarType lane = laneTypeOf(value);
  unsigned spare = lane.bits - value.bits();
  return integerOp(emitter, Op::AShr,
                   integerOp(emitter, Op::Shl, value.as(lane), spare), spare);
}

/// Triton's lowering leaves many ops that do nothing for LLVM to fold.
std::optional<Reg> simplify(Emitter &emitter, Op op, Reg a, uint64_t b) {
  if (b == 0 && (op == Op::Mul || op == Op::And))
    return emitter.constant(a.type, 0);
  if (b == 0 ? llvm::is_contained({Op::Add, Op::Sub, Op::Or, Op::DisjointOr,
                                   Op::Xor, Op::Shl, Op::LShr, Op::AShr},
                                  op)
             : op == Op::And && b == llvm::maxUIntN(a.bits()))
    return a;
  if (!std::has_single_bit(b))
    return std::nullopt;
  if (op == Op::Mul || op == Op::UDiv)
    return integerOp(emitter, op == Op::Mul ? Op::Shl : Op::LShr, a,
                     std::countr_zero(b));
  if (op == Op::URem)
    return integerOp(emitter, Op::And, a, b - 1);
  return std::nullopt;
}

template <typename T>
Reg compareLanes(Emitter &emitter, unsigned outcomes, Reg a, Reg b) {
  if (outcomes == Equal)
    return emitter.map<T, T>(i1, std::equal_to<T>(), a, b);
  if (outcomes == (Less | Greater))
    return emitter.map<T, T>(i1, std::not_equal_to<T>(), a, b);
  if (outcomes & Greater)
    std::swap(a, b);
  return outcomes & Equal ? emitter.map<T, T>(i1, std::less_equal<T>(), a, b)
                          : emitter.map<T, T>(i1, std::less<T>(), a, b);
}

/// Returns the register that `parts` were extracted from, if they are all of
/// it.
std::optional<Reg> wholeOf(const Emitter &emitter,
                           ArrayRef<Emitter::Slice> parts, ScalarType type) {
  std::optional<Reg> whole;
  unsigned shift = 0;
  for (const Emitter::Slice &part : parts) {
    auto origin = emitter.slices.find(part.whole.id);
    if (origin == emitter.slices.end() || part.shift != 0 ||
        origin->second.shift != shift || origin->second.bits != part.bits ||
        (whole && whole->id != origin->second.whole.id))
      return std::nullopt;
    whole = origin->second.whole;
    shift += part.bits;
  }
  if (whole && whole->bits() == shift && shift == type.bits)
    return whole->as(type);
  return std::nullopt;
}

} // namespace

Reg integerOp(Emitter &emitter, Op op, Reg a, Reg b) {
  ScalarType type = a.type;
  if (emitter.constantOf(a) && op <= Op::Xor && op != Op::Sub)
    std::swap(a, b);
  if (std::optional<uint64_t> known = emitter.constantOf(b))
    if (std::optional<Reg> simpler = simplify(emitter, op, a, *known))
      return simpler->as(type);
  bool isSigned = llvm::is_contained(
      {Op::AShr, Op::SDiv, Op::SRem, Op::SMin, Op::SMax, Op::SMulHigh}, op);
  ScalarType lane = laneTypeOf(a);
  if (a.bits() != lane.bits && isSigned) {
    a = withSignSpread(emitter, a);
    b = op == Op::AShr ? b : withSignSpread(emitter, b);
  }
  if (type.bits != lane.bits && op >= Op::UMulHigh)
    return extractBits(emitter,
                       integerOp(emitter, Op::Mul, a.as(lane), b.as(lane)),
                       type.bits, type);
  Reg result = type.isWide() ? applyToLanes<uint64_t>(emitter, op, a, b)
                             : applyToLanes<uint32_t>(emitter, op, a, b);
  bool mayOverflow =
      isSigned ||
      llvm::is_contained(
          {Op::Add, Op::Sub, Op::Mul, Op::DisjointOr, Op::Shl, Op::UDiv}, op);
  return mayOverflow ? resize(emitter, result, type) : result.as(type);
}

Reg integerOp(Emitter &emitter, Op op, Reg a, uint64_t b) {
  return integerOp(emitter, op, a, emitter.constant(a.type, b));
}

Reg compareIntegers(Emitter &emitter, unsigned outcomes, bool isSigned, Reg a,
                    Reg b) {
  if (!isSigned)
    return a.type.isWide() ? compareLanes<uint64_t>(emitter, outcomes, a, b)
                           : compareLanes<uint32_t>(emitter, outcomes, a, b);
  a = withSignSpread(emitter, a);
  b = withSignSpread(emitter, b);
  return a.type.isWide() ? compareLanes<int64_t>(emitter, outcomes, a, b)
                         : compareLanes<int32_t>(emitter, outcomes, a, b);
}

Reg resize(Emitter &emitter, Reg value, ScalarType type, bool isSigned) {
  isSigned &= type.bits > value.bits();
  unsigned used = value.bits();
  if (isSigned) {
    value = withSignSpread(emitter, value);
    used = 64;
  }
  if (value.type.isWide() && !type.isWide())
    value = emitter.map<uint64_t>(
        i32, [](uint64_t x) { return static_cast<uint32_t>(x); }, value);
  else if (!value.type.isWide() && type.isWide())
    value = isSigned ? emitter.map<int32_t>(
                           i64, [](int32_t x) { return int64_t{x}; }, value)
                     : emitter.map<uint32_t>(
                           i64, [](uint32_t x) { return uint64_t{x}; }, value);
  if (used > type.bits)
    value = integerOp(emitter, Op::And, value.as(laneTypeOf(value)),
                      llvm::maxUIntN(type.bits));
  return value.as(type);
}

Reg extractBits(Emitter &emitter, Reg value, unsigned shift, ScalarType type) {
  Reg shifted =
      integerOp(emitter, Op::LShr, value.as(laneTypeOf(value)), shift);
  // The bits that were shifted in are zero already, and need no mask.
  if (!value.type.isWide())
    shifted.type = ScalarType::integer(value.bits() - shift);
  Reg part = resize(emitter, shifted, type);
  if (part.id != value.id && !emitter.constantOf(part))
    emitter.slices[part.id] = {value, shift, type.bits};
  return part;
}

unsigned countBits(ArrayRef<Reg> parts) {
  unsigned bits = 0;
  for (Reg part : parts)
    bits += part.bits();
  return bits;
}

Regs repack(Emitter &emitter, ArrayRef<Reg> parts, ArrayRef<ScalarType> types) {
  Regs results;
  unsigned used = 0;
  for (ScalarType type : types) {
    SmallVector<Emitter::Slice, 8> pieces;
    for (unsigned have = 0; have < type.bits && !parts.empty();) {
      unsigned bits = std::min(type.bits - have, parts[0].bits() - used);
      pieces.push_back({parts[0], used, bits});
      have += bits;
      used = (used + bits) % parts[0].bits();
      parts = parts.drop_front(used == 0);
    }
    if (std::optional<Reg> whole = wholeOf(emitter, pieces, type)) {
      results.push_back(*whole);
      continue;
    }
    ScalarType lane = type.isWide() ? i64 : i32;
    Reg result = emitter.constant(lane, 0);
    unsigned shift = 0;
    for (const Emitter::Slice &piece : pieces) {
      Reg bits = piece.bits == piece.whole.bits()
                     ? piece.whole
                     : extractBits(emitter, piece.whole, piece.shift,
                                   ScalarType::integer(piece.bits));
      result = integerOp(
          emitter, Op::Or, result,
          integerOp(emitter, Op::Shl, resize(emitter, bits, lane), shift));
      shift += piece.bits;
    }
    results.push_back(result.as(type));
  }
  return results;
}

Regs repack(Emitter &emitter, ArrayRef<Reg> parts, ScalarType type) {
  return repack(emitter, parts,
                SmallVector<ScalarType, 32>(
                    llvm::divideCeil(countBits(parts), type.bits), type));
}

} // namespace trireduce::simt
