#include "pipeline/Pipeline.h"

#include "pipeline/Syntax.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Node = Pipeline::Node;

constexpr StringRef rootAnchor = "builtin.module";
constexpr unsigned maxNesting = 64;

class PipelineParser {
public:
  explicit PipelineParser(StringRef text) : rest(text) {}

  Error parseAll(std::vector<Node> &nodes) {
    if (Error error = parseList(nodes, 0))
      return error;
    return rest.empty() ? Error::success() : expected("','");
  }

private:
  Error parseList(std::vector<Node> &nodes, unsigned depth) {
    if (depth > maxNesting)
      return badInput("the pipeline is nested more than " + Twine(maxNesting) +
                      " deep");
    rest = rest.ltrim();
    if (rest.empty() || rest.starts_with(")"))
      return Error::success();
    do {
      if (Error error = parseNode(nodes, depth))
        return error;
    } while (consume(","));
    return Error::success();
  }

  Error parseNode(std::vector<Node> &nodes, unsigned depth) {
    rest = rest.ltrim();
    Node node;
    node.name = rest.take_while(
        [](char c) { return syntax::isNameChar(c) || c == '-'; });
    if (node.name.empty() || node.name[0] == '-')
      return expected("a pass name");
    rest = rest.drop_front(node.name.size()).ltrim();
    if (consume("(")) {
      if (Error error = parseList(node.children, depth + 1))
        return error;
      if (!consume(")"))
        return expected("',' or ')'");
      if (node.children.empty())
        return Error::success();
    } else if (rest.starts_with("{")) {
      size_t end = skipOptionGroup(rest, 0);
      if (end == StringRef::npos)
        return expected("options that end in '}'");
      node.options = parsePassOptions(rest.slice(1, end - 1));
      rest = rest.drop_front(end).ltrim();
    }
    nodes.push_back(std::move(node));
    return Error::success();
  }

  bool consume(StringRef token) {
    bool found = rest.consume_front(token);
    rest = rest.ltrim();
    return found;
  }

  Error expected(StringRef what) const {
    std::string place =
        rest.empty() ? "at its end" : "at '" + printable(rest, 40) + "'";
    return badInput(
        "the pipeline does not parse: expected " + what + " " + place +
        ". A pipeline looks like "
        "builtin.module(cse,func.func(canonicalize{top-down=true}))");
  }

  StringRef rest;
};

std::string print(ArrayRef<Node> nodes) {
  std::vector<std::string> parts;
  for (const Node &node : nodes)
    parts.push_back(node.children.empty()
                        ? Pass{node.name, node.options}.str()
                        : node.name + "(" + print(node.children) + ")");
  return llvm::join(parts, ",");
}

void flatten(ArrayRef<Node> nodes, std::vector<std::string> &anchors,
             std::vector<Pass> &passes) {
  for (const Node &node : nodes) {
    if (node.children.empty()) {
      passes.push_back({node.name, node.options, anchors});
      continue;
    }
    anchors.push_back(node.name);
    flatten(node.children, anchors, passes);
    anchors.pop_back();
  }
}

/// If `nodes` is a single nest named `name`, replaces it with its contents.
bool unwrap(std::vector<Node> &nodes, StringRef name) {
  if (nodes.size() != 1 || nodes[0].name != name || nodes[0].children.empty())
    return false;
  std::vector<Node> children = std::move(nodes[0].children);
  nodes = std::move(children);
  return true;
}

} // namespace

size_t skipOptionGroup(StringRef text, size_t at) {
  unsigned depth = 0;
  for (; at < text.size(); ++at) {
    char c = text[at];
    if (c == '"' || c == '\'')
      at = text.find(c, at + 1);
    if (at == StringRef::npos)
      break;
    depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    if (depth == 0)
      return at + 1;
  }
  return StringRef::npos;
}

std::vector<PassOption> parsePassOptions(StringRef text) {
  std::vector<PassOption> options;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    size_t end = 0;
    while (end < text.size() && !llvm::isSpace(text[end]))
      end = StringRef("{\"'").contains(text[end]) ? skipOptionGroup(text, end)
                                                  : end + 1;
    StringRef option = text.substr(0, end);
    auto [name, value] = option.split('=');
    options.push_back({name.str()});
    if (option.contains('='))
      options.back().value = value.str();
    text = text.substr(end);
  }
  return options;
}

const PassOption *Pass::findOption(StringRef option) const {
  auto found = llvm::find_if(
      options, [&](const PassOption &own) { return own.name == option; });
  return found == options.end() ? nullptr : &*found;
}

std::string Pass::str() const {
  if (options.empty())
    return name;
  std::vector<std::string> parts;
  parts.reserve(options.size());
  for (const PassOption &option : options)
    parts.push_back(option.str());
  return name + "{" + llvm::join(parts, " ") + "}";
}

Expected<Pipeline> Pipeline::parse(StringRef text) {
  Pipeline pipeline;
  if (Error error = PipelineParser(text).parseAll(pipeline.nodes))
    return error;
  if (!unwrap(pipeline.nodes, rootAnchor))
    unwrap(pipeline.nodes, "any");
  return pipeline;
}

std::optional<Pipeline> Pipeline::tryParse(StringRef text) {
  return llvm::expectedToOptional(parse(text));
}

std::string Pipeline::str() const {
  return (rootAnchor + "(" + print(nodes) + ")").str();
}

std::vector<Pass> Pipeline::passes() const {
  std::vector<std::string> anchors;
  std::vector<Pass> passes;
  flatten(nodes, anchors, passes);
  return passes;
}

std::vector<std::string> Pipeline::passNames() const {
  std::vector<std::string> names;
  for (Pass &pass : passes())
    names.push_back(std::move(pass.name));
  return names;
}

bool Pipeline::lowersToLlvm() const {
  return llvm::any_of(passNames(), [](StringRef name) {
    return name.ends_with("gpu-to-llvm");
  });
}

Pipeline Pipeline::withPasses(ArrayRef<Pass> passes) const {
  Pipeline pipeline;
  pipeline.verifyEach = verifyEach;
  pipeline.disableThreading = disableThreading;
  for (const Pass &pass : passes) {
    // Neighbours under one anchor share a nest, as the pass manager has them.
    std::vector<Node> *level = &pipeline.nodes;
    for (const std::string &anchor : pass.anchors) {
      if (level->empty() || level->back().name != anchor ||
          level->back().children.empty())
        level->push_back({anchor});
      level = &level->back().children;
    }
    level->push_back({pass.name, pass.options});
  }
  return pipeline;
}

Pipeline Pipeline::withoutOuterAny() const {
  Pipeline pipeline = *this;
  unwrap(pipeline.nodes, "any");
  return pipeline;
}

} // namespace trireduce
