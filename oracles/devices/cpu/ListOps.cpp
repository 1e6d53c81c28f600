#include "oracles/devices/cpu/ListOps.h"

#include "pipeline/backends/Runtime.h"
#include "support/Json.h"
#include "support/Process.h"

namespace trireduce {

Expected<OpList> askForOpList() {
  auto worker = workerFile("tri-reduce-cpu");
  if (!worker)
    return worker.takeError();
  auto result = runToEnd({{*worker, listOpsArgument.str()}}, "", Limits());
  if (!result)
    return result.takeError();
  auto list = parseJsonAs<OpList>(result->output);
  if (!list)
    return missing("the CPU worker did not list its ops: " +
                   toString(list.takeError()) + ". Run `tri-reduce doctor`.");
  return list;
}

} // namespace trireduce
