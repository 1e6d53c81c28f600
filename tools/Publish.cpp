#include "tools/Publish.h"

#include "corpus/Pages.h"
#include "support/Files.h"
#include "tools/Output.h"

namespace trireduce {

Expected<Store> openStore(const Options &options, bool create) {
  for (const std::string &path : {options.junit, options.summary, options.html})
    if (Error error = checkResultPath(options, path))
      return error;
  return Store::open(options.store, create);
}

std::vector<Bucket> bucketsOf(const Store &store) {
  return store.buckets([](StringRef path) {
    printWarning(path +
                 " is damaged, and is passed over. Restore or delete it.");
  });
}

Expected<ExitCode> publish(const Options &options, const Store &store,
                           json::Object &object, bool changed) {
  std::vector<Bucket> buckets = bucketsOf(store);
  if (changed)
    if (Error error = store.summarize(buckets))
      return error;
  bool usesStdout = options.json;
  for (const auto &[path, render] : {std::pair(options.junit, &asJunit),
                                     {options.summary, asMarkdown},
                                     {options.html, asHtml}}) {
    usesStdout |= path == "-";
    if (!path.empty())
      if (Error error = writeFile(path, render(store, buckets)))
        return error;
  }

  json::Array all, news;
  std::vector<std::vector<std::string>> rows = {
      {"state", "bucket", "count", "ops", "cause"}};
  for (const Bucket &bucket : buckets) {
    all.push_back(bucket.toJson());
    if (bucket.isNews())
      news.push_back(bucket.id);
    rows.push_back({nameOf(bucket.state()).str() + (bucket.isNews() ? "*" : ""),
                    bucket.id, std::to_string(bucket.count),
                    bucket.reduced.fields.empty()
                        ? "-"
                        : std::to_string(bucket.reduced.number("ops")),
                    printable(bucket.headline(), 120)});
  }
  bool hasNews = !news.empty();
  if (!usesStdout)
    llvm::outs() << (buckets.empty() ? "" : formatTable(rows)) << tally(buckets)
                 << (hasNews ? "; * marks those since the last run" : "")
                 << "\n";
  object["buckets"] = std::move(all);
  object["news"] = std::move(news);
  llvm::outs().flush();
  for (const Bucket &bucket : buckets)
    if (changed && bucket.isNews())
      if (Error error = store.addNote(Event::now("reported", bucket.id)))
        return error;
  return options.failOnNew && hasNews ? ExitCode::Negative : ExitCode::Success;
}

Expected<ExitCode> finish(const Options &options, const Store &store,
                          bool changed, json::Object object) {
  auto code = publish(options, store, object, changed);
  if (code && options.json)
    printJson(std::move(object));
  return code;
}

} // namespace trireduce
