#include "corpus/store/Publish.h"

#include "corpus/store/Pages.h"
#include "reducer/driver/Outputs.h"
#include "support/Files.h"

namespace trireduce {
namespace {

Expected<StoreSummary> writePages(const Store &store,
                                  std::vector<Bucket> buckets,
                                  const StoreRequest &request,
                                  Observer &observer,
                                  std::vector<Unread> unread = {}) {
  bool hasPages =
      llvm::any_of(request.pages(), std::not_fn(&std::string::empty));
  for (Bucket &bucket : buckets)
    if (hasPages && (bucket.reduced || bucket.scripted))
      if (Error error =
              store.readReproducer(bucket).moveInto(bucket.reproducer))
        observer.onWarning("the pages lack the reproducer of " + bucket.id +
                           ": " + toString(std::move(error)));
  for (Bucket &bucket : buckets)
    if (!request.html.empty() && bucket.explained)
      if (Error error =
              store.readExplanation(bucket).moveInto(bucket.explanation))
        observer.onWarning("the page lacks the explanation of " + bucket.id +
                           ": " + toString(std::move(error)));
  auto builds = store.coverage(observer);
  if (!builds)
    return builds.takeError();
  std::optional<CoverageReport> coverage = CoverageReport::of(*builds);
  for (const auto &[path, render] :
       {std::pair(request.junit, &asJunit), {request.markdown, asMarkdown}})
    if (!path.empty())
      if (Error error = writeFile(path, render(buckets, unread)))
        return error;
  if (!request.html.empty())
    if (Error error =
            writeFile(request.html, asHtml(buckets, unread, coverage)))
      return error;
  return StoreSummary{store, std::move(buckets), std::move(unread),
                      std::move(coverage)};
}

} // namespace

std::vector<std::string> StoreSummary::news() const {
  std::vector<std::string> ids;
  for (const Bucket &bucket : buckets)
    if (bucket.isNews())
      ids.push_back(bucket.id);
  return ids;
}

ExitCode StoreSummary::codeOfUnread() const {
  return unread.empty() ? ExitCode::Success
                        : std::ranges::max(unread, {}, &Unread::code).code;
}

void StoreSummary::markReported(Observer &observer) const {
  for (const std::string &id : news())
    if (Error error = store.addNote(Event::now(id, Reported())))
      observer.onWarning(toString(std::move(error)) +
                         " The next run will tell the news again.");
}

Expected<Store> openStore(const StoreRequest &request, bool create) {
  if (Error error = checkOutputs(request.pages()))
    return error;
  return Store::open(request.folder, create);
}

Expected<StoreSummary> publish(const Store &store, const StoreRequest &request,
                               Observer &observer, std::vector<Unread> unread) {
  auto buckets = store.buckets(observer);
  if (!buckets)
    return buckets.takeError();
  if (Error error = store.summarize(*buckets))
    return error;
  return writePages(store, std::move(*buckets), request, observer,
                    std::move(unread));
}

Expected<StoreSummary> showStore(const StoreRequest &request,
                                 Observer &observer) {
  auto store = openStore(request, /*create=*/false);
  auto buckets = store ? store->buckets(observer) : store.takeError();
  if (!buckets)
    return buckets.takeError();
  return writePages(*store, std::move(*buckets), request, observer);
}

Expected<StoreSummary> markBucket(const StoreRequest &request, StringRef id,
                                  StringRef url, Observer &observer) {
  auto store = openStore(request, /*create=*/false);
  if (!store)
    return store.takeError();
  if (!isWebUrl(url))
    return badInput(
        url + " is no http or https URL. Give that of the bucket's issue.");
  // Damage is told of when the store is shown.
  Observer silent;
  auto buckets = store->buckets(silent);
  if (!buckets)
    return buckets.takeError();
  auto bucket = llvm::find_if(*buckets, [&](const Bucket &one) {
    return one.id == id || one.aliases.contains(id.str());
  });
  if (bucket == buckets->end())
    return badInput("the store has no bucket " + id +
                    ". `tri-reduce status` lists them.");
  Event event = Event::now(bucket->id, Marked{url.str()});
  bucket->add(event);
  if (Error error = store->addNote(event))
    return error;
  if (Error error = store->summarize(*bucket))
    return error;
  return showStore(request, observer);
}

Expected<StoreSummary> mergeStores(const StoreRequest &request,
                                   ArrayRef<std::string> sources,
                                   Observer &observer) {
  std::vector<Store> others;
  for (const std::string &folder : sources) {
    auto other = Store::open(folder, /*create=*/false);
    if (!other)
      return other.takeError();
    others.push_back(std::move(*other));
  }
  auto store = openStore(request, /*create=*/true);
  if (!store)
    return store.takeError();
  UnreadList unread(observer);
  for (const Store &other : others)
    if (Error error = store->merge(other, unread))
      return error;
  return publish(*store, request, observer, std::move(unread.entries));
}

} // namespace trireduce
