#include "oracles/devices/simt/LaunchRequest.h"

#include "oracles/devices/simt/emulator/TensorMap.h"
#include "pipeline/Numbers.h"

namespace trireduce::simt {
namespace {

Expected<std::string> encodeDescriptor(const Argument &argument,
                                       uint64_t address,
                                       const DescriptorFormat &format) {
  std::vector<int64_t> geometry = geometryOf(argument);
  size_t rank = geometry.size() / 2;
  if (format.isPadded || rank > TensorMap::maxRank || format.box.size() != rank)
    return asRejection(
        missing("the emulator does not know descriptors of padded fp4, for "
                "im2col, or of more than five dimensions"));
  const auto *view = std::get_if<StorageView>(&argument);
  TensorMap map{.address = address,
                .rankMinusOne = static_cast<uint32_t>(rank - 1),
                .elementType = static_cast<uint32_t>(format.elementType),
                .swizzle = static_cast<uint32_t>(format.swizzle),
                .fillsWithNan = view && view->padsWithNan};
  for (size_t axis = 0; axis < rank; ++axis) {
    size_t given = rank - 1 - axis;
    map.extents[axis] = geometry[given];
    map.box[axis] = format.box[given];
    map.elementStrides[axis] = 1;
    if (axis > 0)
      map.strides[axis - 1] = geometry[rank + given] * format.elementBytes;
  }
  std::string bytes(reinterpret_cast<const char *>(&map), sizeof map);
  bytes.resize(TensorMap::size);
  return bytes;
}

} // namespace

Expected<LaunchRequest> LaunchRequest::of(const LoweredKernel &kernel,
                                          const Launch &launch,
                                          ArrayRef<Parameter> parameters) {
  const LoweredMetadata &metadata = kernel.metadata;
  if (metadata.ctas > 1)
    return asRejection(missing("the emulator does not know clusters of more "
                               "than one CTA. Compile with num_ctas=1."));
  LaunchRequest request{{{.kernel = kernel.name,
                          .machine = metadata.machine,
                          .grid = {launch.grid.begin(), launch.grid.end()},
                          .sites = kernel.sites},
                         {kernel.text}},
                        launch.countBuffers()};
  Request &header = request.packet.header;
  auto addRegion = [&](std::string name, std::string bytes,
                       std::optional<uint64_t> address = std::nullopt) {
    header.regions.push_back(
        {address.value_or(addressOfBuffer(header.regions.size())),
         std::move(name)});
    request.packet.blobs.push_back(std::move(bytes));
    return header.regions.back().address;
  };
  for (size_t index = 0; index < launch.countBuffers(); ++index) {
    const Array *array = launch.arrayOf(index);
    size_t storage = index - parameters.size();
    if (index < parameters.size())
      addRegion("argument " + std::to_string(index),
                array ? array->bytes().str() : "");
    else
      addRegion("storage " + std::to_string(storage),
                array ? array->bytes().str() : "",
                launch.storages[storage].address);
  }

  auto [adapted, origins] =
      AdaptedLaunch::of(launch, parameters, kernel.parameters);
  if (adapted.arguments.size() != kernel.parameters.size())
    return asRejection(
        missing("the emulator does not know how Triton has changed the "
                "parameters of this kernel"));
  ArrayRef<DescriptorFormat> formats = metadata.descriptors;
  for (auto [argument, origin, parameter] :
       llvm::zip(adapted.arguments, origins, kernel.parameters)) {
    if (isNumber(argument)) {
      header.arguments.push_back(patternOf(argument, parameter.type.element));
      continue;
    }
    const auto *view = std::get_if<StorageView>(&argument);
    uint64_t address =
        header.regions[launch.bufferOf(origin).value()].address +
        (view ? view->offset * bytesOf(parameters[origin].elementType()) : 0);
    if (parameter.isDescriptor()) {
      if (formats.empty())
        return asRejection(missing("the emulator does not know this release's "
                                   "descriptors from the host"));
      auto bytes = encodeDescriptor(argument, address, formats.consume_front());
      if (!bytes)
        return bytes.takeError();
      address =
          addRegion("the descriptor of argument " + std::to_string(origin),
                    std::move(*bytes));
    }
    header.arguments.push_back(address);
  }
  for (int64_t bytes : metadata.scratchBytes)
    header.arguments.push_back(addRegion(
        "the scratch memory",
        std::string(bytes * launch.grid[0] * launch.grid[1] * launch.grid[2],
                    0)));
  return request;
}

} // namespace trireduce::simt
