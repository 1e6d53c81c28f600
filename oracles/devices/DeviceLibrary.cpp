/// Implements each device function on the host. A function that is approximate
/// on a GPU is as exact here as the host's libm.

#include "oracles/devices/DeviceLibrary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

#include <boost/math/special_functions/erf.hpp>

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <functional>
#include <numbers>

namespace trireduce::compiler {
namespace {

using Patterns = std::array<uint64_t, maxDeviceOperands>;
using std::numbers::pi;
using std::numbers::sqrt2;

template <typename T>
constexpr StringRef typeName =
    std::is_floating_point_v<T> ? (sizeof(T) == 4 ? "f32" : "f64")
                                : (sizeof(T) == 8 ? "i64" : "i32");

template <typename T>
T fromPattern(uint64_t pattern) {
  T value;
  std::memcpy(&value, &pattern, sizeof(T));
  return value;
}

template <typename T>
uint64_t toPattern(T value) {
  uint64_t pattern = 0;
  std::memcpy(&pattern, &value, sizeof(T));
  return pattern;
}

class Library {
public:
  struct Entry {
    std::function<uint64_t(const Patterns &)> call;
    StringRef result;
    /// The rounding mode under which it runs, if its name sets one.
    std::optional<int> rounding;
  };

  Library();

  /// Adds `function` under each of `names`, which are separated by spaces.
  template <typename Result, typename... Operands>
  void add(const llvm::Twine &names, Result (*function)(Operands...),
           std::optional<int> rounding = {}) {
    addEntry(names.str(), {typeName<Operands>...},
             {[function](const Patterns &x) {
                return [&]<size_t... I>(std::index_sequence<I...>) {
                  return toPattern(function(fromPattern<Operands>(x[I])...));
                }(std::index_sequence_for<Operands...>());
              },
              typeName<Result>, rounding});
  }

  /// Adds the four forms of a libdevice function that name a rounding mode.
  template <typename Function>
  void addRounded(const llvm::Twine &stem, Function *function) {
    for (auto [suffix, mode] : {std::pair("_rn", FE_TONEAREST),
                                {"_rz", FE_TOWARDZERO},
                                {"_rd", FE_DOWNWARD},
                                {"_ru", FE_UPWARD}})
      add("__nv_" + stem + suffix, function, mode);
  }

  std::vector<Entry> entries;
  /// Maps a name and its operand types, separated by spaces, to an entry.
  llvm::StringMap<int64_t> numbers;

private:
  void addEntry(StringRef names, ArrayRef<StringRef> operands, Entry entry) {
    for (StringRef name : llvm::split(names, ' '))
      numbers[name.str() + " " + llvm::join(operands, " ")] =
          std::ssize(entries);
    entries.push_back(std::move(entry));
  }
};

/// Converts as GPUs do: the result saturates, and NaN gives `ifNan`.
template <typename Integer>
Integer saturate(double whole, Integer ifNan = 0) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(whole)                        ? ifNan
         : whole >= std::ldexp(1, Limits::digits) ? Limits::max()
         : whole <= static_cast<double>(Limits::min())
             ? Limits::min()
             : static_cast<Integer>(whole);
}

/// Converts in the current rounding mode. On NVIDIA's GPUs, NaN gives 0 from
/// f32 to 32 bits, and otherwise the pattern with only its top bit set.
template <typename Integer, typename Real>
Integer toInteger(Real x) {
  constexpr bool isNarrow = sizeof(Integer) == 4 && sizeof(Real) == 4;
  return saturate<Integer>(
      std::nearbyint(x),
      isNarrow ? 0 : static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1)));
}

template <typename To, typename From>
To convert(From x) {
  return static_cast<To>(x);
}

/// Reducing the argument first keeps the zeros at the integers exact.
double sinPi(double x) {
  double turn = std::remainder(x, 2);
  return std::sin(
      pi * (std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn));
}

double cosPi(double x) { return sinPi(0.5 - std::abs(std::remainder(x, 2))); }

/// Makes Boost.Math return NaN or infinity where it would throw.
namespace policies = boost::math::policies;
using Quiet =
    policies::policy<policies::domain_error<policies::ignore_error>,
                     policies::overflow_error<policies::ignore_error>>;

double erfInverse(double x) {
  return std::isnan(x) ? x : boost::math::erf_inv(x, Quiet());
}

double erfcInverse(double x) {
  return std::isnan(x) ? x : boost::math::erfc_inv(x, Quiet());
}

/// Returns exp(x * x) * erfc(x). For a large x, the factors leave the range of
/// a double, so it sums the asymptotic series.
double scaledErfc(double x) {
  if (!(x > 20))
    return std::exp(x * x) * std::erfc(x);
  double sum = 1, term = 1;
  for (int n = 1; n < 12; ++n)
    sum += term *= (0.5 - n) / x / x;
  return sum * std::numbers::inv_sqrtpi / x;
}

/// Returns the modified Bessel function of order 0 or 1, by its power series,
/// whose terms all have one sign. A sum that takes 1000 terms has overflowed.
double besselI(int order, double x) {
  double term = order == 0 ? 1 : x / 2, sum = term;
  for (int n = 1; n < 1000 && std::abs(term) > std::abs(sum) * 1e-18; ++n)
    sum += term *= x / 2 / n * (x / 2 / (n + order));
  return sum;
}

float flushed(float x) {
  return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
}

/// Adds the functions that exist for both f32 and f64.
template <typename T>
void addRealFunctions(Library &library) {
  constexpr bool isSingle = sizeof(T) == 4;
  // Each library decorates a name in its own way. Halves are computed as f32.
  auto add = [&](StringRef stems, auto lambda,
                 std::optional<int> rounding = {}) {
    std::vector<std::string> names;
    for (StringRef part : llvm::split(stems, ' ')) {
      std::string stem = part.str();
      names.push_back("__nv_" + stem + (isSingle ? "f" : ""));
      if (isSingle)
        names.push_back("__nv_fast_" + stem + "f");
      for (const char *type : {"f16", "f32", "f64"})
        names.insert(names.end(), {"__ocml_" + stem + "_" + type,
                                   "__ocml_native_" + stem + "_" + type,
                                   "llvm." + stem + "." + type});
    }
    library.add(llvm::join(names, " "), +lambda, rounding);
  };
  using Unary = T (*)(T);
  using Binary = T (*)(T, T);
  for (auto [stem, function] :
       std::initializer_list<std::pair<StringRef, Unary>>{
           {"acos", std::acos},   {"acosh", std::acosh},
           {"asin", std::asin},   {"asinh", std::asinh},
           {"atan", std::atan},   {"atanh", std::atanh},
           {"cbrt", std::cbrt},   {"ceil", std::ceil},
           {"cos", std::cos},     {"cosh", std::cosh},
           {"erf", std::erf},     {"erfc", std::erfc},
           {"exp", std::exp},     {"exp2", std::exp2},
           {"expm1", std::expm1}, {"fabs", std::fabs},
           {"floor", std::floor}, {"lgamma", std::lgamma},
           {"log", std::log},     {"log10", std::log10},
           {"log1p", std::log1p}, {"log2", std::log2},
           {"logb", std::logb},   {"round", std::round},
           {"sin", std::sin},     {"sinh", std::sinh},
           {"sqrt", std::sqrt},   {"tan", std::tan},
           {"tanh", std::tanh},   {"tgamma", std::tgamma},
           {"trunc", std::trunc}})
    add(stem, function);
  for (auto [stem, function] :
       std::initializer_list<std::pair<StringRef, Binary>>{
           {"atan2", std::atan2},
           {"copysign", std::copysign},
           {"fdim", std::fdim},
           {"fmax maxnum", std::fmax},
           {"fmin minnum", std::fmin},
           {"fmod", std::fmod},
           {"hypot", std::hypot},
           {"nextafter", std::nextafter},
           {"pow", std::pow},
           {"remainder", std::remainder}})
    add(stem, function);

  add("rint nearbyint roundeven", Unary(std::nearbyint), FE_TONEAREST);
  add("llrint", toInteger<int64_t, T>, FE_TONEAREST);
  add("llround", [](T x) { return toInteger<int64_t>(std::round(x)); });
  add("fma fmuladd", [](T x, T y, T z) -> T { return std::fma(x, y, z); });
  add("ldexp scalbn", [](T x, int32_t n) -> T { return std::ldexp(x, n); });
  add("powi pown", [](T x, int32_t n) -> T { return std::pow(x, n); });
  add("ilogb", [](T x) -> int32_t { return std::ilogb(x); });
  add("exp10", [](T x) -> T { return std::pow(10.0, x); });
  add("rsqrt", [](T x) -> T { return 1 / std::sqrt(double(x)); });
  add("rcbrt", [](T x) -> T { return 1 / std::cbrt(double(x)); });
  add("rhypot", [](T x, T y) -> T { return 1 / std::hypot(double(x), y); });
  add("norm3d len3", [](T x, T y, T z) -> T {
    return std::hypot(std::hypot(double(x), y), z);
  });
  add("rnorm3d rlen3", [](T x, T y, T z) -> T {
    return 1 / std::hypot(std::hypot(double(x), y), z);
  });
  add("norm4d len4", [](T x, T y, T z, T w) -> T {
    return std::hypot(std::hypot(double(x), y), std::hypot(double(z), w));
  });
  add("rnorm4d rlen4", [](T x, T y, T z, T w) -> T {
    return 1 / std::hypot(std::hypot(double(x), y), std::hypot(double(z), w));
  });
  add("sinpi", [](T x) -> T { return sinPi(x); });
  add("cospi", [](T x) -> T { return cosPi(x); });
  add("erfinv", [](T x) -> T { return erfInverse(x); });
  add("erfcinv", [](T x) -> T { return erfcInverse(x); });
  add("erfcx", [](T x) -> T { return scaledErfc(x); });
  add("normcdf ncdf", [](T x) -> T { return std::erfc(-x / sqrt2) / 2; });
  add("normcdfinv ncdfinv",
      [](T x) -> T { return -sqrt2 * erfcInverse(2.0 * x); });
  add("cyl_bessel_i0 i0", [](T x) -> T { return besselI(0, x); });
  add("cyl_bessel_i1 i1", [](T x) -> T { return besselI(1, x); });
  add("j0", [](T x) -> T { return j0(x); });
  add("j1", [](T x) -> T { return j1(x); });
  add("y0", [](T x) -> T { return y0(x); });
  add("y1", [](T x) -> T { return y1(x); });
  // Unlike the host's, these two have no negative orders.
  add("jn", [](int32_t n, T x) -> T { return n < 0 ? NAN : jn(n, x); });
  add("yn", [](int32_t n, T x) -> T { return n < 0 ? NAN : yn(n, x); });

  // For f64, libdevice gives the tests of a class the suffix `d`.
  auto addTest = [&](StringRef stems, int32_t (*test)(T)) {
    add(stems, test);
    if (!isSingle)
      library.add("__nv_" + stems.split(' ').first + "d", test);
  };
  addTest("isfinite finite", [](T x) -> int32_t { return std::isfinite(x); });
  addTest("isinf", [](T x) -> int32_t { return std::isinf(x); });
  addTest("isnan", [](T x) -> int32_t { return std::isnan(x); });
  addTest("signbit", [](T x) -> int32_t { return std::signbit(x); });

  std::string letter = isSingle ? "f" : "d",
              type = isSingle ? "float" : "double";
  library.addRounded(letter + "add", +[](T x, T y) { return x + y; });
  library.addRounded(letter + "sub", +[](T x, T y) { return x - y; });
  library.addRounded(letter + "mul", +[](T x, T y) { return x * y; });
  library.addRounded(letter + "div", +[](T x, T y) { return x / y; });
  library.addRounded(letter + "rcp", +[](T x) { return 1 / x; });
  library.addRounded(letter + "sqrt", Unary(std::sqrt));
  library.addRounded(
      isSingle ? "fmaf" : "fma",
      +[](T x, T y, T z) -> T { return std::fma(x, y, z); });
  library.addRounded(type + "2int", toInteger<int32_t, T>);
  library.addRounded(type + "2uint", toInteger<uint32_t, T>);
  library.addRounded(type + "2ll", toInteger<int64_t, T>);
  library.addRounded(type + "2ull", toInteger<uint64_t, T>);
  library.addRounded("int2" + type, convert<T, int32_t>);
  library.addRounded("uint2" + type, convert<T, uint32_t>);
  library.addRounded("ll2" + type, convert<T, int64_t>);
  library.addRounded("ull2" + type, convert<T, uint64_t>);

  library.add("__triton_hip_fabs", Unary(std::fabs));
  library.add("__triton_hip_rint", Unary(std::nearbyint), FE_TONEAREST);
  library.add("__triton_hip_llrint", toInteger<int64_t, T>, FE_TONEAREST);
}

/// Adds the functions that exist for one float type only.
void addOtherFloatFunctions(Library &library) {
  library.addRounded("double2float", convert<float, double>);
  library.add(
      "__nv_frsqrt_rn",
      +[](float x) -> float {
        return static_cast<float>(1 / std::sqrt(double(x)));
      },
      FE_TONEAREST);
  library.add(
      "__nv_fast_fdividef __nv_fdividef __triton_hip_fast_fdividef",
      +[](float x, float y) { return x / y; });
  library.add("__triton_hip_fast_expf", expf);
  library.add("__triton_hip_fast_tanhf", tanhf);
  library.add(
      "__nv_saturatef",
      +[](float x) { return std::fmin(std::fmax(x, 0.0F), 1.0F); });
  // It reads and writes only the upper halves of the numbers.
  library.add(
      "__nv_rcp64h", +[](double x) {
        auto upper = [](double whole) {
          return fromPattern<double>(toPattern(whole) >> 32 << 32);
        };
        return upper(1 / upper(x));
      });
  library.add(
      "__nv_float_as_int __nv_float_as_uint",
      +[](float x) { return std::bit_cast<uint32_t>(x); });
  library.add(
      "__nv_int_as_float __nv_uint_as_float",
      +[](uint32_t x) { return fromPattern<float>(x); });
  library.add("__nv_double_as_longlong", toPattern<double>);
  library.add("__nv_longlong_as_double", fromPattern<double>);
  library.add(
      "__nv_double2hiint", +[](double x) { return llvm::Hi_32(toPattern(x)); });
  library.add(
      "__nv_double2loint", +[](double x) { return llvm::Lo_32(toPattern(x)); });
  library.add(
      "__nv_hiloint2double", +[](uint32_t high, uint32_t low) {
        return fromPattern<double>(llvm::Make_64(high, low));
      });
}

/// Adds the functions that exist for integers of both 32 and 64 bits.
template <typename U>
void addBitFunctions(Library &library) {
  constexpr int bits = 8 * sizeof(U);
  std::string ll = bits == 64 ? "ll" : "", width = std::to_string(bits);
  library.add(
      "__nv_" + ll + "abs __triton_hip_iabs",
      +[](U x) -> U { return x >> (bits - 1) ? -x : x; });
  library.add(
      "__nv_brev" + ll + " llvm.bitreverse.i" + width,
      +[](U x) { return llvm::reverseBits(x); });
  library.add(
      "__nv_clz" + ll + " __ockl_clz_u" + width,
      +[](U x) { return std::countl_zero(x); });
  library.add(
      "__nv_popc" + ll + " __ockl_popcount_u" + width + " llvm.ctpop.i" + width,
      +[](U x) { return std::popcount(x); });
  library.add(
      "__nv_ffs" + ll,
      +[](U x) { return x == 0 ? 0 : std::countr_zero(x) + 1; });
}

/// Adds the functions that exist for both signed and unsigned integers. `Wide`
/// has 64 bits and the sign of `T`.
template <typename T, typename Wide>
void addIntegerFunctions(Library &library) {
  std::string prefix = std::is_signed_v<T> ? "__nv_" : "__nv_u";
  library.add(
      prefix + "hadd", +[](T x, T y) -> T { return (Wide(x) + y) >> 1; });
  library.add(
      prefix + "rhadd", +[](T x, T y) -> T { return (Wide(x) + y + 1) >> 1; });
  library.add(
      prefix + "mulhi", +[](T x, T y) -> T { return Wide(x) * y >> 32; });
  library.add(
      prefix + "mul24",
      +[](T x, T y) -> T { return Wide(x << 8 >> 8) * (y << 8 >> 8); });
  library.add(
      prefix + "sad", +[](T x, T y, uint32_t sum) -> uint32_t {
        return Wide(std::max(x, y)) - std::min(x, y) + sum;
      });
  library.add(
      prefix + "mul64hi", +[](Wide x, Wide y) -> Wide {
        using Widest =
            std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
        return Widest(x) * y >> 64;
      });
}

/// Picks four of the eight bytes of `low` and `high`, one for each hexadecimal
/// digit of `selector`. A digit of 8 or more spreads its byte's sign.
uint32_t permuteBytes(uint32_t low, uint32_t high, uint32_t selector) {
  uint32_t result = 0;
  for (int place = 0; place < 4; ++place, selector >>= 4) {
    uint32_t byte = llvm::Make_64(high, low) >> (8 * (selector & 7)) & 0xFF;
    result |= (selector & 8 ? (byte >> 7) * 0xFF : byte) << (8 * place);
  }
  return result;
}

/// Adds AMD's intrinsics. Some differ from the libm function of the same name:
/// the logarithm is to base 2, and angles are in whole turns.
template <typename T>
void addAmdIntrinsics(Library &library) {
  auto add = [&](StringRef stem, auto lambda) {
    for (StringRef type : {"f16", "f32", "f64"})
      library.add("llvm.amdgcn." + stem + "." + type, +lambda);
  };
  add("log", [](T x) -> T { return std::log2(x); });
  add("exp2", [](T x) -> T { return std::exp2(x); });
  add("sin", [](T x) -> T { return sinPi(2.0 * x); });
  add("cos", [](T x) -> T { return cosPi(2.0 * x); });
  add("tanh", [](T x) -> T { return std::tanh(x); });
  add("rcp", [](T x) -> T { return 1 / x; });
  add("sqrt", [](T x) -> T { return std::sqrt(x); });
  add("rsq", [](T x) -> T { return 1 / std::sqrt(double(x)); });
}

/// Adds an approximate instruction, and its form that flushes subnormals.
template <float (*function)(float)>
void addApproximation(Library &library, StringRef stem) {
  library.add(stem + ".approx.f32", function);
  library.add(
      stem + ".approx.ftz.f32",
      +[](float x) { return flushed(function(flushed(x))); });
}

float reciprocal(float x) { return 1 / x; }
float reciprocalRoot(float x) { return 1 / std::sqrt(x); }

void addInstructions(Library &library) {
  addApproximation<exp2f>(library, "ex2");
  addApproximation<log2f>(library, "lg2");
  addApproximation<sinf>(library, "sin");
  addApproximation<cosf>(library, "cos");
  addApproximation<sqrtf>(library, "sqrt");
  addApproximation<reciprocal>(library, "rcp");
  addApproximation<reciprocalRoot>(library, "rsqrt");
  library.add("tanh.approx.f32", tanhf);
  library.add(
      "div.approx.f32 div.full.f32", +[](float x, float y) { return x / y; });
  library.add(
      "div.approx.ftz.f32 div.full.ftz.f32",
      +[](float x, float y) { return flushed(flushed(x) / flushed(y)); });
  // Triton's own passes emit this one, to split an f32 into TF32 numbers.
  library.add(
      "cvt.rna.tf32.f32", +[](float x) {
        return std::isnan(x)
                   ? x
                   : fromPattern<float>((toPattern(x) + 0x1000) & ~0x1FFFU);
      });
  library.add("mov.b32", convert<float, float>);
  library.add("mov.b32 mov.u32", convert<uint32_t, uint32_t>);
  library.add("prmt.b32", permuteBytes);
  library.add(
      "shf.l.wrap.b32", +[](uint32_t low, uint32_t high, uint32_t n) {
        return llvm::Hi_32(llvm::Make_64(high, low) << (n & 31));
      });
  library.add(
      "shf.r.wrap.b32", +[](uint32_t low, uint32_t high, uint32_t n) {
        return llvm::Lo_32(llvm::Make_64(high, low) >> (n & 31));
      });
}

Library::Library() {
  addRealFunctions<float>(*this);
  addRealFunctions<double>(*this);
  addOtherFloatFunctions(*this);
  addBitFunctions<uint32_t>(*this);
  addBitFunctions<uint64_t>(*this);
  addIntegerFunctions<int32_t, int64_t>(*this);
  addIntegerFunctions<uint32_t, uint64_t>(*this);
  add(
      "__nv_byte_perm", +[](uint32_t low, uint32_t high, uint32_t selector) {
        return permuteBytes(low, high, selector & 0x7777);
      });
  addAmdIntrinsics<float>(*this);
  addAmdIntrinsics<double>(*this);
  addInstructions(*this);
}

const Library &library() {
  static const Library all;
  return all;
}

} // namespace

std::optional<DeviceFunction> findDeviceFunction(StringRef name,
                                                 StringRef operands) {
  auto found = library().numbers.find((name + " " + operands).str());
  if (found == library().numbers.end())
    return std::nullopt;
  return DeviceFunction{found->second, library().entries[found->second].result};
}

uint64_t callDeviceFunction(int64_t number, uint64_t a, uint64_t b, uint64_t c,
                            uint64_t d) {
  const Library::Entry &entry = library().entries[number];
  if (!entry.rounding)
    return entry.call({a, b, c, d});
  int outer = std::fegetround();
  std::fesetround(*entry.rounding);
  uint64_t result = entry.call({a, b, c, d});
  std::fesetround(outer);
  return result;
}

} // namespace trireduce::compiler
