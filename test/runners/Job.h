//===- Job.h - What a host is asked to run ----------------------*- C++ -*-===//
//
// The command line that both hosts share:
//
//   HOST MODULE ENTRY INVOCATIONS LOCAL_SIZE [ARGUMENT...]
//
// Files hold raw bytes. For OpenCL, the two sizes may list up to three numbers,
// with commas. The hosts use nothing from LLVM, because each driver loads a
// libLLVM of its own.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_TEST_RUNNERS_JOB_H
#define GISEL_TEST_RUNNERS_JOB_H

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace runner {

enum class Exit : uint8_t { Failure = 1, Usage = 2, NoDevice = 77 };

enum class Kind : uint8_t { In, Out, InOut, Uniform, Push, Value, Local };

struct Argument {
  Kind kind;
  /// For local memory, only the size counts.
  std::vector<char> bytes;
  /// Empty unless the bytes are written back.
  std::string outPath;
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
