/// `tri-reduce status`, `mark` and `merge`, which need no compiler.

#include "corpus/store/Pages.h"
#include "tools/Publish.h"

namespace trireduce {

Expected<ExitCode> statusCommand(const Options &options) {
  auto store = openStore(options, /*create=*/false);
  if (!store)
    return store.takeError();
  return finish(options, *store, {.tellsNews = false});
}

Expected<ExitCode> markCommand(const Options &options) {
  auto store = openStore(options, /*create=*/false);
  if (!store)
    return store.takeError();
  if (!isWebUrl(options.url))
    return badInput(
        options.url +
        " is no http or https URL. Give that of the bucket's issue.");
  std::vector<Bucket> buckets = bucketsOf(*store);
  auto bucket = llvm::find_if(buckets, [&](const Bucket &one) {
    return one.id == options.bucket || one.aliases.contains(options.bucket);
  });
  if (bucket == buckets.end())
    return badInput("the store has no bucket " + options.bucket +
                    ". `tri-reduce status` lists them.");
  Event event =
      Event::now("marked", bucket->id, json::Object{{"url", options.url}});
  bucket->add(event);
  if (Error error = store->addNote(event))
    return error;
  if (Error error = store->summarize(*bucket))
    return error;
  return finish(options, *store, {.tellsNews = false});
}

Expected<ExitCode> mergeCommand(const Options &options) {
  std::vector<Store> sources;
  for (const std::string &path : options.paths) {
    auto source = Store::open(path, /*create=*/false);
    if (!source)
      return source.takeError();
    sources.push_back(std::move(*source));
  }
  auto store = openStore(options, /*create=*/true);
  if (!store)
    return store.takeError();
  for (const Store &source : sources)
    if (Error error = store->merge(source))
      return error;
  return finish(options, *store);
}

} // namespace trireduce
