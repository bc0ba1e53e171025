//===- Images.h - The parameters of an image --------------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_IMAGES_H
#define GISEL_PASSES_SPIRV_IMAGES_H

#include "dialects/gmir/Ops.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"

namespace mlir::gmir::spv {

/// Reads the numbers of an image's type, which are those of `OpTypeImage`.
class ImageShape {
public:
  /// The access qualifier may follow.
  static constexpr unsigned numNumbers = 6;

  explicit ImageShape(ArrayRef<unsigned> numbers) : numbers(numbers) {}

  spirv::Dim getDim() const { return spirv::Dim{numbers[0]}; }
  bool isArrayed() const { return numbers[2]; }
  bool isMultisampled() const { return numbers[3]; }
  /// Whether a shader reads and writes it, and does not sample it.
  bool isStorage() const { return numbers[4] == 2; }
  spirv::ImageFormat getFormat() const {
    return spirv::ImageFormat{numbers[5]};
  }

  /// How many sizes a layer has.
  unsigned getNumDimensions() const {
    using spirv::Dim;
    return getDim() == Dim::Dim3D                              ? 3
           : getDim() == Dim::Dim1D || getDim() == Dim::Buffer ? 1
                                                               : 2;
  }
  /// Whether its size must be asked of a level.
  bool hasLevels() const {
    return getDim() <= spirv::Dim::Cube && !isMultisampled() && !isStorage();
  }

private:
  ArrayRef<unsigned> numbers;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_IMAGES_H
