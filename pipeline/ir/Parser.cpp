#include "pipeline/ir/Parser.h"

#include "pipeline/Syntax.h"
#include "pipeline/ir/Aliases.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce::ir {
namespace {

/// This is deeper than MLIR's own recursive parser and printer can go.
constexpr unsigned maxNesting = 2000;

/// A recursive-descent parser for the generic form. The `parse` methods that
/// return bool return false on an error, and only the first error is recorded.
class Parser {
public:
  explicit Parser(StringRef text) : text(text), aliases(text) {}

  Expected<Module> run() {
    scopes.emplace_back();
    while (skipSpace(), at < text.size() && errorMessage.empty()) {
      if (rest().starts_with("{-#"))
        parseResources();
      else if (text[at] == '#' || text[at] == '!')
        at = std::min(text.find('\n', at), text.size());
      else if (module.root)
        fail("one top op");
      else
        parseOp({});
    }
    if (!module.root)
      fail("an op");
    if (errorMessage.empty() && closeScope() && !undefined.empty())
      fail("a definition of " + undefined.begin()->first.first);
    if (!errorMessage.empty())
      return badInput(errorMessage);
    module.aliases = aliases.unexpanded();
    return std::move(module);
  }

private:
  /// The two parts of a reference such as `%name#number`.
  using ValueName = std::pair<StringRef, unsigned>;

  struct Scope {
    std::vector<ValueName> values;
    llvm::SmallDenseMap<StringRef, BlockId> blocks;
  };

  StringRef rest() const { return text.substr(at); }

  bool fail(const Twine &expected) {
    if (errorMessage.empty())
      errorMessage = ("line " + Twine(text.substr(0, at).count('\n') + 1) +
                      " of the generic form: expected " + expected)
                         .str();
    return false;
  }

  void skipSpace() {
    while (at < text.size()) {
      if (llvm::isSpace(text[at]))
        ++at;
      else if (rest().starts_with("//"))
        at = std::min(text.find('\n', at), text.size());
      else
        break;
    }
  }

  bool peek(StringRef token) {
    skipSpace();
    return rest().starts_with(token);
  }

  bool consume(StringRef token) {
    bool found = peek(token);
    at += found ? token.size() : 0;
    return found;
  }

  bool expect(StringRef token) {
    return consume(token) || fail("'" + token + "'");
  }

  StringRef takeUntil(size_t end) {
    if (end == syntax::npos) {
      fail("a closing bracket or quote");
      end = text.size();
    }
    return text.slice(std::exchange(at, end), end);
  }

  StringRef takeGroup() { return takeUntil(syntax::skipGroup(text, at)); }

  /// Consumes the name of a value or block, including its sigil.
  StringRef takeName() {
    size_t end = at + 1;
    while (end < text.size() &&
           (syntax::isNameChar(text[end]) || text[end] == '-'))
      ++end;
    return takeUntil(end);
  }

  unsigned takeNumber() {
    StringRef digits = rest().take_while(llvm::isDigit);
    at += digits.size();
    unsigned number = 0;
    digits.getAsInteger(10, number);
    return number;
  }

  Text takeType() {
    skipSpace();
    size_t start = at;
    takeUntil(syntax::findOutside(text, " \r\n,)}", at));
    if (text.substr(start).starts_with("(") && consume("->"))
      takeType();
    return aliases.expand(text.slice(start, at));
  }

  Text takeLocation() {
    if (!peek("loc("))
      return {};
    size_t start = std::exchange(at, at + 3);
    takeGroup();
    module.hasLocations = module.showsLocations = true;
    return aliases.expand(text.slice(start, at));
  }

  ValueId use(ValueName name) {
    if (auto found = visible.find(name); found != visible.end())
      return found->second;
    auto [entry, isNew] = undefined.try_emplace(name);
    if (isNew)
      entry->second = module.createValue({});
    return entry->second;
  }

  ValueId define(ValueName name, Text type) {
    ValueId value;
    if (auto found = undefined.find(name); found != undefined.end()) {
      value = found->second;
      undefined.erase(found);
      module[value].type = std::move(type);
    } else {
      value = module.createValue(std::move(type));
    }
    visible[name] = value;
    scopes.back().values.push_back(name);
    return value;
  }

  BlockId blockNamed(StringRef name) {
    auto [entry, isNew] = scopes.back().blocks.try_emplace(name);
    if (isNew)
      entry->second = module.createBlock();
    return entry->second;
  }

  bool closeScope() {
    for (ValueName name : scopes.back().values)
      visible.erase(name);
    for (auto [name, block] : scopes.back().blocks)
      if (!module[block].parent)
        return fail("a block " + name);
    scopes.pop_back();
    return true;
  }

  /// Parses a comma-separated list, up to and including `closer`.
  bool parseList(StringRef closer, llvm::function_ref<bool()> parseItem) {
    if (consume(closer))
      return true;
    do {
      if (!parseItem() || !errorMessage.empty())
        return false;
    } while (consume(","));
    return expect(closer);
  }

  void parseDictionary(OpId op, bool isProperty) {
    StringRef group = takeGroup();
    for (StringRef entry :
         syntax::splitOutside(group.slice(1, group.size() - 1))) {
      size_t equals = syntax::findOutside(entry, "=");
      module[op].attributes.push_back(
          {aliases.expand(entry.substr(0, equals).trim()),
           aliases.expand(entry.substr(equals).ltrim("= ")), isProperty});
    }
  }

  bool parseOperand(OpId op) {
    if (!peek("%"))
      return fail("a value");
    ValueName name = {takeName(), 0};
    if (consume("#"))
      name.second = takeNumber();
    module.insertOperand(op, module[op].operands.size(), use(name));
    return true;
  }

  bool parseSuccessor(OpId op) {
    if (!peek("^"))
      return fail("a block");
    module[op].successors.push_back(blockNamed(takeName()));
    return true;
  }

  bool parseProperties(OpId op) {
    if (peek("{")) {
      parseDictionary(op, /*isProperty=*/true);
      return expect(">");
    }
    // An unregistered op may have any attribute for its properties.
    size_t end = syntax::findOutside(text, ">", at);
    if (end >= text.size())
      return fail("properties that end in '>'");
    module[op].attributes.push_back(
        {{}, aliases.expand(text.slice(std::exchange(at, end), end)), true});
    return expect(">");
  }

  bool parseResultTypes(OpId op, ArrayRef<ValueName> names) {
    if (!expect(":") || !(peek("(") || fail("'('")))
      return false;
    takeGroup();
    auto parseOne = [&] {
      size_t index = module[op].results.size();
      if (index == names.size())
        return fail("a name for each result");
      ValueId result = define(names[index], takeType());
      module[result].op = op;
      module[op].results.push_back(result);
      return true;
    };
    return expect("->") &&
           (consume("(") ? parseList(")", parseOne) : parseOne()) &&
           (module[op].results.size() == names.size() ||
            fail("a type for each result"));
  }

  bool parseOp(BlockId block) {
    SmallVector<ValueName> results;
    auto parseResultName = [&] {
      if (!peek("%"))
        return fail("a value");
      StringRef name = takeName();
      unsigned count = consume(":") ? takeNumber() : 1;
      for (unsigned i = 0; i < count && i < text.size(); ++i)
        results.emplace_back(name, i);
      return true;
    };
    if (peek("%") && !parseList("=", parseResultName))
      return false;
    if (!peek("\""))
      return fail("an op in generic form");
    OpId op = module.createOp(aliases.expand(takeGroup().trim('"')));
    if (block)
      module.place(op, block);
    else
      module.root = op;

    if (!expect("(") || !parseList(")", [&] { return parseOperand(op); }) ||
        (consume("[") && !parseList("]", [&] { return parseSuccessor(op); })) ||
        (consume("<") && !parseProperties(op)) ||
        (consume("(") && !parseList(")", [&] { return parseRegion(op); })))
      return false;
    if (peek("{"))
      parseDictionary(op, /*isProperty=*/false);
    if (!parseResultTypes(op, results))
      return false;
    module[op].location = takeLocation();
    return errorMessage.empty();
  }

  bool parseArgument(BlockId block) {
    if (!peek("%"))
      return fail("a value");
    StringRef name = takeName();
    if (!expect(":"))
      return false;
    ValueId argument = define({name, 0}, takeType());
    module[argument].block = block;
    module[argument].location = takeLocation();
    module[block].arguments.push_back(argument);
    return true;
  }

  bool parseRegion(OpId op) {
    if (scopes.size() > maxNesting)
      return fail("regions at most " + Twine(maxNesting) + " deep");
    if (!expect("{"))
      return false;
    unsigned region = module[op].regions.size();
    module[op].regions.emplace_back();
    scopes.emplace_back();
    BlockId block;
    while (!consume("}")) {
      bool labelled = peek("^");
      if (labelled || !block) {
        block = labelled ? blockNamed(takeName()) : module.createBlock();
        if (module[block].parent)
          return fail("a new name for a block");
        module.appendBlock(op, region, block);
      }
      if (!labelled) {
        if (!parseOp(block))
          return false;
      } else if ((consume("(") &&
                  !parseList(")", [&] { return parseArgument(block); })) ||
                 !expect(":")) {
        return false;
      }
    }
    return closeScope();
  }

  void parseResources() {
    StringRef body = takeGroup().drop_front(3);
    body.consume_back("#-}");
    for (auto [section, dialects] : syntax::entriesOf(body))
      if (section == "dialect_resources")
        for (auto [dialect, blobs] : syntax::entriesOf(dialects))
          for (auto [key, value] : syntax::entriesOf(blobs))
            module.resources.push_back({dialect, key, value});
  }

  StringRef text;
  size_t at = 0;
  std::string errorMessage;
  Aliases aliases;
  Module module;
  std::vector<Scope> scopes;
  llvm::DenseMap<ValueName, ValueId> visible, undefined;
};

} // namespace

Expected<Module> parse(StringRef text) { return Parser(text).run(); }

} // namespace trireduce::ir
