//===- ReadJSON.cpp - Reads a stored report -------------------------------===//

#include "tools/gisel-compare/Formats.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace gisel;
using namespace gisel::compare;
namespace json = llvm::json;

namespace {
/// A value with its place. One that is missing or of another kind is reported,
/// and reads as empty. Only the first report counts.
class Node {
public:
  Node(const json::Value *value, std::string place, std::string &problem)
      : value(value), place(std::move(place)), problem(&problem) {}

  explicit operator bool() const { return value; }
  Node operator[](StringRef key) const {
    const json::Object *object = value ? value->getAsObject() : nullptr;
    if (!object)
      expect("an object");
    return {object ? object->get(key) : nullptr, place + "." + key.str(),
            *problem};
  }
  std::vector<Node> getElements() const;
  /// In the order of their keys.
  std::vector<std::pair<std::string, std::string>> getTexts() const;

  std::string getText() const {
    return makePrintable(get(&json::Value::getAsString, "a string"));
  }
  bool getFlag() const { return get(&json::Value::getAsBoolean, "a bool"); }
  uint64_t getCount() const {
    return get(&json::Value::getAsUINT64, "a count");
  }
  double getNumber() const {
    double number = get(&json::Value::getAsNumber, "a number");
    if (number < 0)
      expect("a number that is not negative");
    return number;
  }
  template <typename Enum>
  Enum getEnum(Enum last) const {
    std::string name = getText();
    for (uint8_t i = 0; i <= llvm::to_underlying(last); ++i)
      if (getName(static_cast<Enum>(i)) == name)
        return static_cast<Enum>(i);
    expect("a known name");
    return {};
  }

  void expect(const Twine &what) const {
    if (problem->empty())
      *problem = ("expected " + what + " at " + place).str();
  }

private:
  template <typename T>
  T get(std::optional<T> (json::Value::*getter)() const, StringRef what) const {
    std::optional<T> own = value ? (value->*getter)() : std::nullopt;
    if (!own)
      expect(what);
    return own.value_or(T());
  }

  const json::Value *value;
  std::string place;
  std::string *problem;
};
} // namespace

std::vector<Node> Node::getElements() const {
  std::vector<Node> elements;
  if (const json::Array *array = value ? value->getAsArray() : nullptr)
    for (auto [index, element] : llvm::enumerate(*array))
      elements.emplace_back(&element, place + "[" + std::to_string(index) + "]",
                            *problem);
  else
    expect("an array");
  return elements;
}

std::vector<std::pair<std::string, std::string>> Node::getTexts() const {
  std::vector<std::pair<std::string, std::string>> texts;
  if (const json::Object *object = value ? value->getAsObject() : nullptr)
    for (const auto &member : *object)
      texts.emplace_back(makePrintable(member.first),
                         (*this)[member.first].getText());
  else
    expect("an object");
  llvm::sort(texts);
  return texts;
}

static Result readResult(const Node &node) {
  Result result;
  result.ending.outcome = node["outcome"].getEnum(Outcome::Invalid);
  if (!result.ending.compiled()) {
    result.ending.stage = node["stage"].getEnum(Stage::Validation);
    result.ending.message = node["message"].getText();
    return result;
  }
  result.check.verdict = node["verdict"].getEnum(Verdict::DidNotRun);
  if (Node check = node["check"])
    result.check.detail = check.getText();
  for (const MeasureInfo &info : getMeasures())
    if (Node figure = node[info.key])
      for (const Node &sample : info.isTime() ? figure["samples"].getElements()
                                              : std::vector{figure})
        result.figures.add(info.measure, sample.getNumber());
  return result;
}

static void readSubject(const Node &node, const Group &group,
                        Subject &subject) {
  subject.name = node["name"].getText();
  subject.size = node["size"].getCount();
  for (const SideRecord &side : group.sides)
    subject.results.push_back(readResult(node["results"][side.name]));
}

static FileRecord readFile(const Node &node, const Group &group) {
  FileRecord file;
  readSubject(node, group, file);
  file.family = node["family"].getText();
  for (const Node &own : node["functions"].getElements()) {
    FunctionRecord &function = file.functions.emplace_back();
    readSubject(own, group, function);
    function.isIsolated = own["isolated"].getFlag();
    for (const Node &operation : own["operations"].getElements())
      function.operations.insert(
          {operation["opcode"].getText(), operation["element"].getText(),
           static_cast<unsigned>(operation["lanes"].getCount())});
  }
  return file;
}

static Group readGroup(const Node &node) {
  Group group;
  group.folder = node["folder"].getText();
  group.target = node["target"].getText();
  for (const Node &side : node["sides"].getElements())
    group.sides.push_back({side["name"].getText(), side["command"].getText(),
                           group.sides.empty() ||
                               (side["variant"] && side["variant"].getFlag())});
  if (group.sides.empty())
    node["sides"].expect("a side");
  for (const Node &file : node["files"].getElements())
    group.files.push_back(readFile(file, group));
  for (size_t peer = 1; peer < group.sides.size(); ++peer)
    if (Node batch = node["ratios"][group.sides[peer].name]["batch"])
      group.batches.push_back({peer, batch["count"].getCount(),
                               readResult(batch["ours"]),
                               readResult(batch["peer"])});
  return group;
}

Expected<Report> compare::readReport(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> value = json::parse(text);
  if (!value)
    return llvm::createFileError(
        path, llvm::createStringError("not JSON in UTF-8: " +
                                      llvm::toString(value.takeError())));

  std::string problem;
  Node root(&*value, "report", problem);
  if (root["format"].getText() != "gisel-compare")
    problem = "not a report of gisel-compare";
  else if (root["version"].getCount() > formatVersion)
    problem = "a later release of gisel-compare wrote it";
  Report report;
  report.settings = root["settings"].getTexts();
  for (const Node &tool : root["tools"].getElements())
    report.tools.push_back({tool["name"].getText(), tool["path"].getText(),
                            tool["version"].getText()});
  for (const Node &group : root["groups"].getElements())
    report.groups.push_back(readGroup(group));
  if (!problem.empty())
    return llvm::createFileError(path, llvm::createStringError(problem));
  return report;
}
