//===- Job.h - What a host is asked to run ----------------------*- C++ -*-===//
//
// The command line that both hosts share:
//
//   HOST MODULE ENTRY INVOCATIONS LOCAL_SIZE [ARGUMENT...]
//
// Files hold raw bytes. For OpenCL, the two sizes may list up to three numbers,
// with commas. docs/testing.md lists the arguments. The hosts use nothing from
// LLVM, because each driver loads a libLLVM of its own.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_TEST_RUNNERS_JOB_H
#define GISEL_TEST_RUNNERS_JOB_H

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace runner {

enum class Exit : uint8_t { Failure = 1, Usage = 2, NoDevice = 77 };

enum class Kind : uint8_t {
  In,
  Out,
  InOut,
  Uniform,
  Push,
  Value,
  Local,
  Texels,
  RWTexels,
  Image,
  Sampler,
  Spec,
  Draw,
  Target
};

/// Spelled as in GLSL: r32f, rg16i, rgba64ui or rgba8.
struct Format {
  enum Number : uint8_t { Unsigned, Signed, Float, Normalized };
  unsigned channels = 0, bits = 0;
  Number number = Normalized;

  size_t getBytes() const { return size_t{channels} * bits / 8; }
};

struct Argument {
  Kind kind;
  /// For local memory, only the size counts.
  std::vector<char> bytes = {};
  /// Empty unless the bytes are written back.
  std::string outPath = {};
  Format format = {};
  /// The width of an image, the ID of a constant, the filter of a sampler, or
  /// the attributes of a vertex.
  uint32_t number = 0;
  /// The vertex shader of a drawing.
  std::vector<uint32_t> module = {};
  /// From the prefix `SET.BINDING=`. Those with the same one form an array.
  std::optional<std::pair<uint32_t, uint32_t>> binding = {};

  size_t getHeight() const { return bytes.size() / format.getBytes() / number; }
};

struct Job {
  std::vector<uint32_t> module;
  /// OpenCL C in place of the module, from a file that ends in `.cl`.
  std::string source;
  std::string entry;
  /// Of equal length, with one number for each dimension.
  std::vector<size_t> invocations;
  std::vector<size_t> localSize;
  std::vector<Argument> arguments;
};

[[noreturn]] void die(Exit status, const std::string &message);

/// Reads the command line and its files. `kinds` are those the host takes.
Job parseJob(int argc, char **argv, std::initializer_list<Kind> kinds);

void writeOutputs(const Job &job);

} // namespace runner

#endif // GISEL_TEST_RUNNERS_JOB_H
