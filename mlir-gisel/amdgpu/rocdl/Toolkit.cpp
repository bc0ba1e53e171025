//===- Toolkit.cpp - AMDGPU's device libraries and linker -----------------===//

#include "mlir-gisel/amdgpu/rocdl/Toolkit.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::gmir;
namespace fs = llvm::sys::fs;

std::string amdgpu::findDeviceLibraries() {
  for (StringRef folder :
       {ROCDL::getROCMPath(), StringRef(GISEL_SYSTEM_LIBRARY_DIR)})
    if (fs::is_directory(folder + "/amdgcn/bitcode"))
      return folder.str();
  return ROCDL::getROCMPath().str();
}

static llvm::ErrorOr<std::string> findLinker(StringRef toolkit) {
  std::string own = (toolkit + "/llvm/bin").str();
  SmallVector<StringRef> folders = {GISEL_LLVM_TOOLS_DIR};
  if (!toolkit.empty())
    folders.insert(folders.begin(), own);
  llvm::ErrorOr<std::string> linker =
      llvm::sys::findProgramByName("ld.lld", folders);
  return linker ? linker : llvm::sys::findProgramByName("ld.lld");
}

// MLIR's own function knows only the layout of a ROCm installation.
FailureOr<SmallVector<char, 0>>
amdgpu::linkCodeObject(ArrayRef<char> object, StringRef toolkit, Location loc) {
  auto refuse = [&](const Twine &reason) -> LogicalResult {
    return emitError(loc, "cannot link the code object: " + reason);
  };
  llvm::ErrorOr<std::string> linker = findLinker(toolkit);
  if (!linker)
    return refuse("there is no ld.lld");

  SmallString<128> input, output, log;
  llvm::FileRemover removers[3];
  for (auto [path, remover] :
       llvm::zip_equal(std::array{&input, &output, &log}, removers)) {
    if (std::error_code error = fs::createTemporaryFile("gmir", "", *path))
      return refuse(error.message());
    remover.setFile(*path);
  }
  if (llvm::Error error = llvm::writeToOutput(input, [&](raw_ostream &os) {
        os.write(object.data(), object.size());
        return llvm::Error::success();
      }))
    return refuse(llvm::toString(std::move(error)));

  int status = llvm::sys::ExecuteAndWait(
      *linker, {"ld.lld", "-shared", input, "-o", output}, /*Env=*/std::nullopt,
      /*Redirects=*/{std::nullopt, log.str(), log.str()});
  auto result = llvm::MemoryBuffer::getFile(status ? log : output);
  if (!result)
    return refuse(result.getError().message());
  StringRef bytes = (*result)->getBuffer();
  if (status)
    return refuse(*linker + " failed: " + bytes.rtrim());
  return SmallVector<char, 0>(bytes.begin(), bytes.end());
}
