//===- Process.cpp - Child processes --------------------------------------===//

#include "tools/gisel-compare/Process.h"
#include "mlir-gisel/support/Output.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <cstdlib>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gisel;
using namespace gisel::compare;
namespace sys = llvm::sys;

// A request to the helper is one packet: the time limit, the path of the log
// and the command, separated by NULs. The answer is an Exit.
static constexpr size_t maxRequestBytes = 1 << 16;
static constexpr StringRef separator("\0", 1);

static std::atomic<bool> wasInterrupted = false;

static Exit execute(ArrayRef<StringRef> command, StringRef logPath,
                    unsigned timeoutSeconds, unsigned memoryMiB) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  std::optional<sys::ProcessStatistics> statistics;
  auto start = std::chrono::steady_clock::now();
  int status = sys::ExecuteAndWait(
      command.front(), command, std::nullopt, {StringRef(), logPath, logPath},
      timeoutSeconds, memoryMiB, nullptr, nullptr, &statistics);
  Milliseconds elapsed = std::chrono::steady_clock::now() - start;

  // LLVM gives -2 for both a signal and a timeout, but only the first has
  // statistics.
  Exit exit;
  exit.status = status;
  exit.kind = status >= 0    ? Exit::Returned
              : status == -1 ? Exit::NotStarted
              : statistics   ? Exit::Signalled
                             : Exit::TimedOut;
  exit.wallMilliseconds = elapsed.count();
  if (statistics) {
    exit.cpuMilliseconds = Milliseconds(statistics->TotalTime).count();
    exit.peakMiB = statistics->PeakMemory / 1024.0;
  }
  return exit;
}

[[noreturn]] static void serve(int channel, unsigned memoryMiB) {
  // A peer's crash is routine, and should not take seconds.
  sys::Process::PreventCoreFiles();
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/1);

  std::vector<char> packet(maxRequestBytes);
  ssize_t size = 0;
  while ((size = recv(channel, packet.data(), packet.size(), 0)) > 0) {
    llvm::SmallVector<StringRef> words;
    StringRef(packet.data(), size).split(words, separator);
    unsigned timeoutSeconds = 0;
    llvm::to_integer(words[0], timeoutSeconds);
    Exit exit = execute(ArrayRef(words).drop_front(2), words[1], timeoutSeconds,
                        memoryMiB);
    send(channel, &exit, sizeof exit, MSG_NOSIGNAL);
  }
  _exit(0);
}

Expected<std::unique_ptr<Launcher>> Launcher::create(unsigned memoryMiB) {
  std::unique_ptr<Launcher> launcher(new Launcher);
  llvm::SmallString<128> folder;
  if (std::error_code code =
          sys::fs::createUniqueDirectory("gisel-compare", folder))
    return llvm::createStringError("cannot make a temporary folder: " +
                                   code.message());
  launcher->folder = folder.str();

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
    launcher->channel = ends[0];
    launcher->helper = fork();
    if (launcher->helper == 0) {
      close(ends[0]);
      serve(ends[1], memoryMiB);
    }
    close(ends[1]);
  }
  if (launcher->helper < 0)
    return llvm::createStringError("cannot start a process: " +
                                   sys::StrError());
  return launcher;
}

Launcher::~Launcher() {
  if (channel >= 0) {
    // Later helpers have inherited this end, so closing it is not enough.
    shutdown(channel, SHUT_RDWR);
    close(channel);
  }
  if (helper > 0)
    waitpid(helper, nullptr, 0);
  if (!folder.empty())
    std::ignore = sys::fs::remove_directories(folder);
}

Execution Launcher::run(ArrayRef<std::string> command,
                        unsigned timeoutSeconds) {
  if (!fault.empty())
    return {};
  std::string logPath = getFreshPath("log");
  std::string request =
      llvm::join_items(separator, std::to_string(timeoutSeconds), logPath,
                       llvm::join(command, separator));
  Exit exit;
  if (request.size() > maxRequestBytes)
    fault = "a command line is too long";
  else if (send(channel, request.data(), request.size(), MSG_NOSIGNAL) < 0 ||
           sys::RetryAfterSignal(-1, recv, channel, &exit, sizeof exit, 0) !=
               sizeof exit)
    fault = "a helper process was interrupted or killed";
  if (wasInterrupted)
    fault = "interrupted";
  return {exit, readFile(logPath)};
}

std::string Launcher::getFreshPath(StringRef name) const {
  std::string path = (folder + "/" + name).str();
  // It is as well if there was none.
  std::ignore = sys::fs::remove(path);
  return path;
}

std::string Launcher::store(StringRef name, StringRef contents) {
  std::string path = getFreshPath(name);
  if (Error error = mlir::gmir::writeOutput(
          path, [&](raw_ostream &os) { os << contents; }))
    fault = "cannot write " + llvm::toString(std::move(error));
  return path;
}

void Launcher::catchInterrupts() {
  sys::SetInterruptFunction([] { wasInterrupted = true; });
}

std::string compare::readFile(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : std::string();
}
