#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_LOWERER_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_LOWERER_H

#include "oracles/devices/Device.h"
#include "oracles/devices/simt/Instrument.h"

#include <list>
#include <mutex>

namespace trireduce::simt {

/// How the host is to encode a descriptor that a kernel takes. The keys are
/// those of Triton's own metadata.
struct DescriptorFormat {
  void mapJson(auto &map) {
    map.required("swizzle", swizzle);
    map.required("elem_size", elementBytes);
    map.required("elem_type", elementType);
    map.required("block_size", box);
    map.optional("fp4_padded", isPadded);
  }

  int64_t swizzle = 0, elementBytes = 0, elementType = 0;
  std::vector<int64_t> box;
  bool isPadded = false;
};

/// What Triton says of a kernel that it has lowered. The one blob is LLVM IR.
struct LoweredMetadata {
  void mapJson(auto &map) {
    map.required("num_warps", machine.warps);
    map.required("warp_size", machine.warpSize);
    map.required("shared", machine.sharedBytes);
    map.required("descriptors", descriptors);
    // Not every release and back end has these.
    map.optional("ptx_version", machine.ptxVersion);
    map.optional("num_ctas", ctas);
    map.optional("global_scratch_size", scratchBytes[0]);
    map.optional("profile_scratch_size", scratchBytes[1]);
  }

  Machine machine;
  std::vector<DescriptorFormat> descriptors;
  int64_t ctas = 1;
  /// What each block needs behind the two pointers after the arguments.
  std::array<int64_t, 2> scratchBytes = {};
};

struct LoweredKernel {
  /// If it is set, Triton failed, and nothing else is.
  Failure failure;
  std::string name, text;
  LoweredMetadata metadata;
  /// The stages may have changed them, as for `AdaptedLaunch`.
  std::vector<Parameter> parameters;
  std::vector<Site> sites;
  /// A reduction has a combiner that is not plain. The threads that hold copies
  /// of its result may then rightly differ, in rounding or in which tie they
  /// take.
  bool copiesMayDiffer = false;
};

/// Has Triton's own stages lower kernels. It remembers the latest, since a
/// kernel is often run several times. Any thread may call it.
class Lowerer {
public:
  explicit Lowerer(Compiler &triton) : triton(triton) {}

  /// This is as for `Emulator`. A target that is not emulated is a `Rejection`.
  Expected<std::variant<Program, Failure>> withLayouts(const Program &program,
                                                       const Limits &limits);

  Expected<std::shared_ptr<const LoweredKernel>> lower(const Program &program,
                                                       Instrumentation added,
                                                       bool optimizes,
                                                       const Limits &limits);

private:
  using Key = std::tuple<std::pair<uint64_t, uint64_t>, int, bool>;

  /// Returns what is remembered under `key`, or else what `create` makes.
  Expected<std::shared_ptr<const LoweredKernel>>
  remembered(const Key &key,
             llvm::function_ref<Expected<LoweredKernel>()> create);
  /// Returns the output of a job as the `text`, or its failure.
  Expected<LoweredKernel> compile(const Job &job, const Limits &limits);

  Compiler &triton;
  std::mutex mutex;
  /// The one that was used last comes first.
  std::list<std::pair<Key, std::shared_ptr<const LoweredKernel>>> recent;
};

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_LOWERER_H
