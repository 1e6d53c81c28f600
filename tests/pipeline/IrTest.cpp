#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"
#include "pipeline/ir/Types.h"
#include "support/Files.h"
#include "tests/Testing.h"

#include <filesystem>

namespace trireduce {
namespace {

std::string printedBy(Compiler &compiler, StringRef ir, Form form) {
  Outcome outcome =
      must(compiler.run({.input = {std::string(ir)}, .print = form}, {}));
  EXPECT_TRUE(outcome.passed()) << outcome.messages;
  return outcome.output;
}

TEST(Ir, EveryCaseComesBackAsTheCompilerPrintedIt) {
  unsigned checked = 0;
  for (const auto &entry :
       std::filesystem::directory_iterator(sourcePath("corpus/cases"))) {
    std::string name = entry.path().filename();
    // These were written by other versions than the two compilers at hand.
    if (name.starts_with("newest-") || name == "nbody-integrator")
      continue;
    SCOPED_TRACE(name);
    std::string ir =
        must(Reproducer::parse(
                 must(readFile((entry.path() / "crash.mlir").string()))))
            .ir;
    Compiler &compiler = compilerFor(ir);
    std::string generic = printedBy(compiler, ir, Form::Generic);
    ir::Module module = must(ir::parse(generic));
    for (bool aliasTypes : {false, true})
      EXPECT_EQ(printedBy(compiler,
                          ir::print(module, {.aliasTypes = aliasTypes}),
                          Form::Generic),
                generic);
    ++checked;
  }
  EXPECT_GE(checked, 12U);
}

TEST(Ir, AliasesInsideOpaqueAttributesAreExpanded) {
  ir::Module module = must(
      ir::parse("#b = #x.blocked<{a = 1}>\n#b1 = #x.slice<{parent = #b}>\n"
                "%0 = \"x.op\"() {s = \"#b\"} : () -> tensor<4xf32, #b1>\n"));
  const ir::Op &op = module[module.root];
  EXPECT_EQ(module.typeOf(op.results[0]).str(),
            "tensor<4xf32, #x.slice<{parent = #x.blocked<{a = 1}>}>>");
  EXPECT_EQ(op.get("s"), "\"#b\"");
}

TEST(Ir, DamagedTextIsAnError) {
  for (const char *text : {"\"x.op\"(%9) : (i32) -> ()", "\"x.op\"() ({",
                           "\"x.op\"() : (", "module {}"})
    EXPECT_THAT(errorOf(ir::parse(text)), Not(IsEmpty())) << text;
}

TEST(Types, PartsAreReadAndWrittenBack) {
  ir::TypeParts parts(
      "tensor<4x?x!tt.ptr<f16>, #ttg.blocked<{order = [1, 0]}>>");
  EXPECT_THAT(parts.extents, ElementsAre(4, ir::dynamicExtent));
  EXPECT_EQ(parts.scalar(), "f16");
  parts.extents[0] = 2;
  parts.setScalar("f32");
  EXPECT_EQ(parts.str(),
            "tensor<2x?x!tt.ptr<f32>, #ttg.blocked<{order = [1, 0]}>>");
}

} // namespace
} // namespace trireduce
