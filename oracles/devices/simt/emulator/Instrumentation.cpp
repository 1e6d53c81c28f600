#include "oracles/devices/simt/emulator/Instrumentation.h"

#include "oracles/devices/simt/emulator/Floats.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce::simt {
namespace {

/// The type of one side of a conversion.
struct NumberType {
  NumberType(StringRef name, Reg reg)
      : format(llvm::StringSwitch<const Format *>(name)
                   .Case("f32", &singleFormat)
                   .Case("f16", &halfFormat)
                   .Case("bf16", &bfloatFormat)
                   .Case("f8E4M3FN", &e4m3)
                   .Case("f8E4M3FNUZ", &e4m3Fnuz)
                   .Case("f8E5M2", &e5m2)
                   .Case("f8E5M2FNUZ", &e5m2Fnuz)
                   .Default(nullptr)),
        bits(reg.bits()), isInteger(!format && name != "f64"),
        isSigned(!name.starts_with("u")) {}

  double decode(uint64_t pattern) const {
    if (!isInteger)
      return format ? format->decode(pattern) : std::bit_cast<double>(pattern);
    return withStickyBit(isSigned ? llvm::SignExtend64(pattern, bits) : pattern,
                         isSigned);
  }

  /// Returns what a conversion to this type makes of `number`, if that is
  /// defined.
  std::optional<double> convert(double number, Rounding rounding) const {
    if (isInteger) {
      double whole = std::trunc(number);
      return decode(saturateToInteger(whole, bits, isSigned)) == whole
                 ? std::optional(whole)
                 : std::nullopt;
    }
    if (!format)
      return number;
    if (bits == 8 && std::abs(number) > format->decode(format->largest()))
      return std::nullopt;
    return format->decode(format->encode(number, rounding));
  }

  const Format *format;
  unsigned bits;
  bool isInteger, isSigned;
};

std::string show(double number) {
  return llvm::formatv("{0}", llvm::format("%.9g", number));
}

bool isProbed(const Block &block) {
  return block.id == block.request.probedBlock;
}

} // namespace

Regs checkConversion(const Call &call) {
  Site site = call.emitter.request.siteAt(call.emitter.site);
  NumberType from(site.from, call[0]), to(site.to, call[1]);
  Rounding rounding =
      site.roundsTowardZero ? Rounding::TowardZero : Rounding::NearestEven;
  call.emitter.act({}, {call[0], call[1]}, [=](Issue &issue) {
    std::optional<ThreadEvent> &wrong =
        issue.block.observations.wrongConversion;
    issue.active.forEachThread([&](unsigned thread) {
      double given = from.decode(issue.input(0, thread)),
             actual = to.decode(issue.input(1, thread));
      if (given == actual || wrong)
        return;
      std::optional<double> expected = to.convert(given, rounding);
      if (expected && *expected != actual &&
          !(std::isnan(*expected) && std::isnan(actual)))
        wrong = issue.eventOf(
            thread, llvm::formatv("the {0} {1} becomes the {2} {3}, and should "
                                  "become {4}",
                                  site.from, show(given), site.to, show(actual),
                                  show(*expected)));
    });
  });
  return {};
}

Regs startProbe(const Call &call) {
  call.emitter.noteBlockOrderMatters();
  call.emitter.act({}, {}, [](Issue &issue) {
    if (isProbed(issue.block))
      issue.active.forEachThread([&](unsigned thread) {
        ++issue.block.probesStarted[{issue.step.site, thread}];
      });
  });
  return {};
}

Regs recordProbe(const Call &call) {
  call.emitter.act({}, {call[0], call[1]}, [](Issue &issue) {
    std::vector<ProbeRecord> &probes = issue.block.observations.probes;
    if (!isProbed(issue.block) || probes.size() > ProbeRecord::maxCount)
      return;
    issue.active.forEachThread([&](unsigned thread) {
      probes.push_back(
          {issue.step.site,
           issue.block.probesStarted[{issue.step.site, thread}] - 1,
           issue.inputLanes(1)[thread], thread, issue.input(0, thread)});
    });
  });
  return {};
}

} // namespace trireduce::simt
