/// What the device `simt` and its worker send each other.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_MESSAGES_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_MESSAGES_H

#include "oracles/devices/Packet.h"
#include "oracles/devices/ThreadEvent.h"

namespace trireduce::simt {

/// An op of the TTGIR that was lowered. The debug line of an instruction is the
/// number of its site, and site 0 stands for an unknown op.
struct Site {
  void mapJson(auto &map) {
    map.required("op", op);
    map.required("location", location);
    map.optional("from", from);
    map.optional("to", to);
    map.optional("toward_zero", roundsTowardZero);
  }

  /// Returns a phrase such as "tt.reduce at kernel.py:12".
  std::string str() const {
    return location.empty() ? op : op + " at " + location;
  }

  std::string op, location;
  /// These describe a conversion that is checked. The types are named as in
  /// Numbers.h, except that an unsigned integer starts with a "u".
  std::string from, to;
  bool roundsTowardZero = false;
};

/// Global memory that a kernel may access.
struct Region {
  void mapJson(auto &map) {
    map.required("address", address);
    map.required("name", name);
  }

  uint64_t address = 0;
  /// What messages call it, such as "argument 2".
  std::string name;
};

/// The GPU that the code was lowered for, and the size of a block on it.
struct Machine {
  void mapJson(auto &map) {
    map.required("target", target);
    map.required("warps", warps);
    map.required("warp_size", warpSize);
    map.required("shared", sharedBytes);
    map.optional("ptx_version", ptxVersion);
  }

  bool isAmd() const { return StringRef(target).starts_with("hip:"); }
  /// Of AMD's targets, only CDNA's have waves of 64 lanes.
  bool isCdna() const { return warpSize == 64; }
  unsigned threads() const { return static_cast<unsigned>(warps * warpSize); }

  std::string target;
  int64_t warps = 0, warpSize = 0, sharedBytes = 0;
  /// The version of PTX that the assembler takes, such as 87, or else 0.
  int64_t ptxVersion = 0;
};

/// The first blob is the LLVM IR, and the bytes of each region follow.
struct Request {
  void mapJson(auto &map) {
    map.required("kernel", kernel);
    map.required("machine", machine);
    map.required("grid", grid);
    map.required("arguments", arguments);
    map.required("regions", regions);
    map.optional("sites", sites);
    map.optional("max_loop_steps", maxLoopSteps);
    map.optional("watched_address", watchedAddress);
    map.optional("probed_block", probedBlock);
    map.optional("copies_may_differ", copiesMayDiffer);
    map.optional("last_lane_wins", lastLaneWins);
  }

  Site siteAt(uint32_t number) const {
    return number > 0 && number <= sites.size() ? sites[number - 1]
                                                : Site{"an unknown op"};
  }

  std::string kernel;
  Machine machine;
  std::vector<int64_t> grid;
  /// The bits of each argument. Further parameters get 0.
  std::vector<uint64_t> arguments;
  std::vector<Region> regions;
  /// Site 1 is the first.
  std::vector<Site> sites;
  int64_t maxLoopSteps = INT64_MAX;
  /// The reply names the last thread that writes the byte at this address.
  std::optional<uint64_t> watchedAddress;
  /// The ids of the block whose probes are recorded, if any are.
  std::vector<int64_t> probedBlock;
  /// With this, lanes of one op that store different values to one byte of
  /// shared memory do not stop the run. In global memory, they never do.
  bool copiesMayDiffer = false;
  /// Says whether the last of such lanes wins, or an earlier one. Of the lanes
  /// of an atomic, the last then comes first.
  bool lastLaneWins = false;
};

/// Instrumented kernels call functions whose names start like these. The first
/// takes the operand and the result of a conversion. The second starts another
/// execution of a probed op, and the third takes an element of its result and
/// that element's index.
constexpr StringRef checkConversionSymbol = "tri_check_conversion",
                    startProbeSymbol = "tri_start_probe",
                    probeSymbol = "tri_probe";

/// What ended a run early.
struct Stop {
  void mapJson(auto &map) {
    map.required("kind", kind);
    map.required("message", message);
    map.required("event", event);
  }

  static constexpr const char *race = "race", *fault = "fault", *hang = "hang";
  /// This is the race between the lanes of one store.
  static constexpr const char *disagreement = "disagreement";

  std::string kind;
  /// It names ops but no numbers, so it stays the same as the IR is reduced.
  std::string message;
  ThreadEvent event;
};

/// After a clean run, the blobs are the regions, then what the kernel printed,
/// and then its `ProbeRecord`s.
struct Reply {
  void mapJson(auto &map) {
    map.required("refusal", refusal);
    map.required("stop", stop);
    map.required("disagreement", disagreement);
    map.required("collision", collision);
    map.required("atomics_collide", atomicsCollide);
    map.required("wrong_conversion", wrongConversion);
    map.required("writer", writer);
    map.required("steps", steps);
    map.required("seconds_to_parse", secondsToParse);
    map.required("seconds", seconds);
  }

  /// Names what the emulator does not know. It is empty if the kernel ran.
  std::string refusal;
  std::optional<Stop> stop;
  /// The first race that `Request::copiesMayDiffer` has let pass.
  std::optional<Stop> disagreement;
  /// The first lane of a store to global memory that another lane of it
  /// overwrites with a different value.
  std::optional<ThreadEvent> collision;
  /// Lanes of one atomic that is no sum have met at an address in global
  /// memory.
  bool atomicsCollide = false;
  /// These are as in an `Emulation`.
  std::optional<ThreadEvent> wrongConversion, writer;
  /// The steps that were executed, each for all threads that are at it.
  int64_t steps = 0;
  /// The second includes the first.
  double secondsToParse = 0, seconds = 0;
};

/// With this argument, the worker prints the pattern of each row of its tables.
constexpr StringRef listRowsArgument = "--list-rows";
/// With this one, it answers the one request on its stdin, and ends.
constexpr StringRef runOnceArgument = "--once";

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_MESSAGES_H
