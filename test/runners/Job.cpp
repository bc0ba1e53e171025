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
  static constexpr const char *syntax[] = {
      "in:FILE",   "out:BYTES:FILE", "inout:FROM:TO", "uniform:FILE",
      "push:FILE", "value:FILE",     "local:BYTES"};
  return syntax[static_cast<size_t>(kind)];
}

static std::string syntaxOf(std::initializer_list<Kind> kinds) {
  std::string text;
  for (Kind kind : kinds)
    text += (text.empty() ? "" : " | ") + syntaxOf(kind);
  return text;
}

static uint32_t parsePositive(const std::string &text) {
  uint32_t value = 0;
  const char *end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || !value)
    die(Exit::Usage, "'" + text + "' is not a positive 32-bit number");
  return value;
}

static std::vector<size_t> parseSizes(const std::string &text) {
  std::vector<size_t> sizes;
  std::istringstream list(text + ",");
  for (std::string each; std::getline(list, each, ',');)
    sizes.push_back(parsePositive(each));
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

static Argument readArgument(Kind kind, const std::string &text) {
  if (kind == Kind::Local)
    return {kind, std::vector<char>(parsePositive(text)), ""};
  if (kind != Kind::Out && kind != Kind::InOut)
    return {kind, readFile(text), ""};
  auto [source, outPath] = split(text);
  if (kind == Kind::InOut)
    return {kind, readFile(source), outPath};
  // With this filling, a missing store cannot pass for a zero.
  return {kind, std::vector<char>(parsePositive(source), '\xCD'), outPath};
}

static Argument parseArgument(const std::string &text,
                              std::initializer_list<Kind> kinds) {
  auto [name, rest] = split(text);
  for (Kind kind : kinds)
    if (split(syntaxOf(kind)).first == name)
      return readArgument(kind, rest);
  die(Exit::Usage, "'" + text + "' is none of " + syntaxOf(kinds));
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
    job.arguments.push_back(parseArgument(argv[i], kinds));
  if (std::filesystem::path(argv[1]).extension() == ".cl") {
    std::vector<char> text = readFile(argv[1]);
    job.source.assign(text.begin(), text.end());
  } else {
    job.module = readModule(argv[1], job.entry);
  }
  return job;
}

void runner::writeOutputs(const Job &job) {
  for (const auto &[kind, bytes, path] : job.arguments) {
    if (path.empty())
      continue;
    std::FILE *file = std::fopen(path.c_str(), "wb");
    if (!file ||
        std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() ||
        std::fclose(file))
      dieOfFile(path);
  }
}
