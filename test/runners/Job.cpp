//===- Job.cpp - What a host is asked to run ------------------------------===//

#include "test/runners/Job.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <string_view>
#include <tuple>
#include <utility>

using namespace runner;

void runner::die(Exit status, const std::string &message) {
  std::fprintf(stderr, "error: %s\n", message.c_str());
  std::exit(static_cast<int>(status));
}

[[noreturn]] static void dieOfFile(const std::string &path) {
  const char *reason = std::strerror(errno);
  die(Exit::Failure, path + ": " + reason);
}

static std::string syntaxOf(Kind kind) {
  static constexpr const char *syntax[] = {"in:FILE",
                                           "out:BYTES:TO",
                                           "inout:FROM:TO",
                                           "uniform:FILE",
                                           "push:FILE",
                                           "value:FILE",
                                           "local:BYTES",
                                           "texels:FORMAT:FILE",
                                           "rwtexels:FORMAT:FROM:TO",
                                           "image:FORMAT:WIDTH:FROM:TO",
                                           "sampler:LINEAR",
                                           "spec:ID:FILE",
                                           "draw:SHADER:ATTRIBUTES:FILE",
                                           "target:FORMAT:WIDTH:FROM:TO"};
  return syntax[static_cast<size_t>(kind)];
}

static std::string syntaxOf(std::initializer_list<Kind> kinds) {
  std::string text;
  for (Kind kind : kinds)
    text += (text.empty() ? "" : " | ") + syntaxOf(kind);
  return text;
}

static uint32_t parseNumber(const std::string &text, uint32_t least) {
  uint32_t value = 0;
  const char *end = text.data() + text.size();
  auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || error != std::errc() || value < least)
    die(Exit::Usage, "'" + text + "' is not a " + (least ? "positive " : "") +
                         "32-bit number");
  return value;
}

static Format parseFormat(const std::string &text) {
  static constexpr const char *suffixes[] = {"ui", "i", "f", ""};
  for (unsigned channels : {1, 2, 4})
    for (unsigned bits : {8, 16, 32, 64})
      for (auto number : {Format::Unsigned, Format::Signed, Format::Float,
                          Format::Normalized})
        if (text == std::string("rgba", channels) + std::to_string(bits) +
                        suffixes[number] &&
            (bits == 8) == (number == Format::Normalized))
          return {channels, bits, number};
  die(Exit::Usage, "'" + text + "' is no format");
}

static std::vector<size_t> parseSizes(const std::string &text) {
  std::vector<size_t> sizes;
  std::istringstream list(text + ",");
  for (std::string each; std::getline(list, each, ',');)
    sizes.push_back(parseNumber(each, 1));
  return sizes;
}

static std::pair<std::string, std::string> split(const std::string &text) {
  size_t colon = text.find(':');
  if (colon == std::string::npos || colon + 1 == text.size())
    die(Exit::Usage, "expected ':' and a value in '" + text + "'");
  return {text.substr(0, colon), text.substr(colon + 1)};
}

static std::vector<char> readFile(const std::string &path) {
  std::FILE *file = std::fopen(path.c_str(), "rb");
  if (!file)
    dieOfFile(path);
  std::vector<char> bytes;
  char chunk[4096];
  while (size_t size = std::fread(chunk, 1, sizeof(chunk), file))
    bytes.insert(bytes.end(), chunk, chunk + size);
  if (std::ferror(file) || std::fclose(file))
    dieOfFile(path);
  if (bytes.empty())
    die(Exit::Failure, path + ": the file is empty");
  return bytes;
}

/// Also checks for the entry point, since lavapipe crashes without it.
static std::vector<uint32_t> readModule(const std::string &path,
                                        const std::string &entry) {
  constexpr uint32_t magic = 0x07230203, headerWords = 5, opEntryPoint = 15;
  std::vector<char> bytes = readFile(path);
  std::vector<uint32_t> words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (bytes.size() % 4 || words.size() < headerWords || words[0] != magic)
    die(Exit::Failure, path + ": not a SPIR-V module");

  bool found = false;
  for (size_t at = headerWords, size; at < words.size(); at += size) {
    size = words[at] >> 16;
    if (!size || size > words.size() - at)
      die(Exit::Failure, path + ": an instruction has a bad length");
    if ((words[at] & 0xFFFF) == opEntryPoint && size > 3) {
      std::string_view name(&bytes[4 * (at + 3)], 4 * (size - 3));
      found |= name.substr(0, name.find('\0')) == entry;
    }
  }
  if (!found)
    die(Exit::Failure, path + ": no entry point '" + entry + "'");
  return words;
}

static void readField(const std::string &name, const std::string &text,
                      const std::string &entry, Argument &argument) {
  if (name == "FILE" || name == "FROM")
    argument.bytes = readFile(text);
  else if (name == "TO")
    argument.outPath = text;
  // With this filling, a missing store cannot pass for a zero.
  else if (name == "BYTES")
    argument.bytes.assign(parseNumber(text, 1), '\xCD');
  else if (name == "FORMAT")
    argument.format = parseFormat(text);
  else if (name == "SHADER")
    argument.module = readModule(text, entry);
  else
    argument.number =
        parseNumber(text, name == "WIDTH" || name == "ATTRIBUTES");
}

static Argument parseArgument(const std::string &text, const std::string &entry,
                              std::initializer_list<Kind> kinds) {
  auto [name, rest] = split(text);
  Argument argument{};
  if (size_t dot = name.find('.'), equals = name.find('=');
      dot < equals && equals != std::string::npos) {
    argument.binding = {parseNumber(name.substr(0, dot), 0),
                        parseNumber(name.substr(dot + 1, equals - dot - 1), 0)};
    name.erase(0, equals + 1);
  }
  for (Kind kind : kinds) {
    auto [own, fields] = split(syntaxOf(kind));
    if (own != name)
      continue;
    argument.kind = kind;
    for (std::string field, value; fields.find(':') != std::string::npos;) {
      std::tie(field, fields) = split(fields);
      std::tie(value, rest) = split(rest);
      readField(field, value, entry, argument);
    }
    readField(fields, rest, entry, argument);
    if (argument.format.bits &&
        argument.bytes.size() %
            (argument.format.getBytes() * std::max(argument.number, 1U)))
      die(Exit::Failure, "'" + text + "' does not hold whole rows of texels");
    return argument;
  }
  die(Exit::Usage, "'" + text + "' is none of " + syntaxOf(kinds));
}

Job runner::parseJob(int argc, char **argv, std::initializer_list<Kind> kinds) {
  if (argc < 5)
    die(Exit::Usage, std::string("usage: ") + argv[0] +
                         " MODULE ENTRY INVOCATIONS LOCAL_SIZE [" +
                         syntaxOf(kinds) + "]...");
  Job job{{}, {}, argv[2], parseSizes(argv[3]), parseSizes(argv[4]), {}};
  // NOLINTNEXTLINE(llvm-use-ranges): a host must not use LLVM.
  if (!std::equal(job.invocations.begin(), job.invocations.end(),
                  job.localSize.begin(), job.localSize.end(),
                  [](size_t all, size_t group) { return all % group == 0; }))
    die(Exit::Usage, "INVOCATIONS must be a multiple of LOCAL_SIZE");
  for (int i = 5; i < argc; ++i)
    job.arguments.push_back(parseArgument(argv[i], job.entry, kinds));
  if (std::filesystem::path(argv[1]).extension() == ".cl") {
    std::vector<char> text = readFile(argv[1]);
    job.source.assign(text.begin(), text.end());
  } else {
    job.module = readModule(argv[1], job.entry);
  }
  return job;
}

void runner::writeOutputs(const Job &job) {
  for (const Argument &argument : job.arguments) {
    const std::vector<char> &bytes = argument.bytes;
    const std::string &path = argument.outPath;
    if (path.empty())
      continue;
    std::FILE *file = std::fopen(path.c_str(), "wb");
    if (!file ||
        std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() ||
        std::fclose(file))
      dieOfFile(path);
  }
}
