#include "pipeline/Syntax.h"
#include "pipeline/backends/Backends.h"
#include "pipeline/backends/Runtime.h"
#include "pipeline/backends/WorkerPool.h"
#include "support/Files.h"

#include <re2/re2.h>

namespace trireduce {
namespace {

/// "gfx942" or "90", from the module's attributes or the passes' options.
std::string archOf(const Pipeline &pipeline, StringRef ir) {
  static const RE2 inPipeline(R"((?:hip:|cuda:)(\w+)|=(gfx\w+))");
  std::string arch, bare;
  for (StringRef prefix : {"\"hip:", "\"cuda:"})
    if (size_t at = ir.find(prefix); at != StringRef::npos)
      return ir.substr(at + prefix.size()).take_while(syntax::isNameChar).str();
  RE2::PartialMatch(pipeline.str(), inPipeline, &arch, &bare);
  return arch + bare;
}

json::Object describe(const Pipeline &pipeline, StringRef ir) {
  json::Array passes;
  for (const Pass &pass : pipeline.passes()) {
    json::Object options;
    for (const PassOption &option : pass.options)
      options[printable(option.name)] = jsonText(option.value.value_or("true"));
    passes.push_back(
        json::Object{{"name", pass.name}, {"options", std::move(options)}});
  }
  return json::Object{{"passes", std::move(passes)},
                      {"arch", archOf(pipeline, ir)}};
}

/// For the releases whose bindings cannot print without locations.
std::string stripLocations(StringRef text) {
  std::string stripped;
  for (StringRef line : linesOf(text)) {
    if (line.starts_with("#loc") && line.contains(" = loc("))
      continue;
    for (size_t at = 0; at < line.size();) {
      size_t end = at + 1;
      if (line.substr(at).starts_with(" loc(")) {
        at = syntax::skipGroup(line, line.find('(', at));
        continue;
      }
      if (line[at] == '"')
        end = syntax::skipGroup(line, at);
      stripped += line.slice(at, end);
      at = end;
    }
    stripped += '\n';
  }
  return stripped;
}

class TritonCompiler : public Compiler {
public:
  TritonCompiler(const std::string &python, const std::string &script)
      : pool({{python, script}}) {
    about.path = python;
    about.flags = {"--python", python};
    about.optCommand = {"triton-opt", "--run-reproducer"};
    about.knowsDefaults = false;
    about.runsPassesApart = true;
  }

  Error connect() {
    auto hello = pool.query(json::Object{{"op", "hello"}});
    if (!hello)
      return hello.takeError();
    about.name = ("Triton " + hello->getString("version").value_or("")).str();
    return Error::success();
  }

  const Info &info() const override { return about; }

  Expected<Built> build(const Pipeline &pipeline, StringRef ir) override {
    return pool.build(describe(pipeline, ir));
  }

  Expected<Outcome> run(const Job &job, const Limits &limits) override {
    json::Object fields = describe(job.pipeline, job.ir);
    fields["together"] = job.together;
    auto outcome = pool.run(job, std::move(fields), limits);
    if (outcome && !job.printLocations && hasLocations(outcome->output))
      outcome->output = stripLocations(outcome->output);
    return outcome;
  }

  void prepareFresh() override { pool.prepareFresh(); }

private:
  WorkerPool pool;
  Info about;
};

} // namespace

Expected<std::unique_ptr<Compiler>> openTriton(StringRef python,
                                               bool prepareFresh) {
  std::optional<std::string> path = findProgram(python);
  if (!path)
    return missing("there is no Python interpreter at " + python +
                   ". Give --python the path of one that has Triton, such as "
                   ".venv/bin/python.");
  auto script = workerFile("tri_worker.py");
  if (!script)
    return script.takeError();
  auto compiler = std::make_unique<TritonCompiler>(*path, *script);
  if (prepareFresh)
    compiler->prepareFresh();
  if (Error error = compiler->connect()) {
    ErrorReport report = takeReport(std::move(error));
    return makeError(report.code,
                     *path + " has no working Triton (" + report.message +
                         "). Install it with `" +
                         shellJoin({*path, "-m", "pip", "install", "triton"}) +
                         "`, or choose another interpreter with --python.");
  }
  return compiler;
}

} // namespace trireduce
