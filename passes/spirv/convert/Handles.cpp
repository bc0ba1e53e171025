//===- Handles.cpp - The types of opaque objects --------------------------===//

#include "passes/spirv/Images.h"
#include "passes/spirv/convert/Convert.h"
#include "passes/spirv/convert/Emitter.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::Capability;

Type Emitter::escapeType(StringRef name, Type member,
                         ArrayRef<unsigned> literals) {
  const InstructionInfo *info = findInstruction(name);
  require(info->needs, "Op" + name);
  std::string text = (rawPrefix + "." + name).str();
  for (unsigned literal : literals)
    text += "." + std::to_string(literal);
  // A name may have only one body.
  if (auto image = dyn_cast_if_present<spirv::StructType>(member))
    text += ".of" + llvm::join(llvm::split(image.getIdentifier(), '.'), "_");
  else if (member)
    text += "." + llvm::to_string(member);
  auto type = spirv::StructType::getIdentified(getContext(), text);
  (void)type.trySetBody(member ? ArrayRef(member) : ArrayRef<Type>());
  return type;
}

Type Emitter::getSampledImage(Type image) {
  return escapeType("TypeSampledImage", image, {});
}

bool Emitter::hasSignedTexels(Type image) {
  auto structure = dyn_cast<spirv::StructType>(image);
  return structure && structure.isIdentified() &&
         structure.getNumElements() == 1 &&
         (structure.getElementType(0).isSignedInteger() ||
          hasSignedTexels(structure.getElementType(0)));
}

Type Emitter::convertImage(HandleType handle) {
  using spirv::Dim;
  constexpr unsigned readWrite = 2;
  SmallVector<unsigned> numbers(handle.getNumbers());
  ImageShape image(handle.getNumbers());
  bool isStorage = image.isStorage(),
       isCubeArray = image.getDim() == Dim::Cube && image.isArrayed();
  if (image.getDim() == Dim::Dim1D)
    require(isStorage ? Capability::Image1D : Capability::Sampled1D);
  else if (image.getDim() == Dim::Buffer)
    require(isStorage ? Capability::ImageBuffer : Capability::SampledBuffer);
  else if (image.getDim() == Dim::Rect)
    require(isStorage ? Capability::ImageRect : Capability::SampledRect);
  else if (isCubeArray)
    require(isStorage ? Capability::ImageCubeArray
                      : Capability::SampledCubeArray);
  else
    requireEnumerant("Dim", llvm::to_underlying(image.getDim()));
  if (isStorage && image.isMultisampled()) {
    require(Capability::StorageImageMultisample);
    if (image.isArrayed())
      require(Capability::ImageMSArray);
  }
  requireEnumerant("ImageFormat", llvm::to_underlying(image.getFormat()));

  // Only a kernel's image has an access qualifier, and it must.
  numbers.resize(ImageShape::numNumbers + !features.isShader);
  if (!features.isShader)
    require(Capability::ImageBasic);
  if (!features.isShader && numbers.back() == readWrite)
    require(Capability::ImageReadWrite);

  Type texel = handle.getTypes().front();
  if (features.isShader && texel.isInteger(64))
    require(Capability::Int64ImageEXT);
  else if (features.isShader && !texel.isInteger(32) && !texel.isF32())
    refuse("the texels of a shader's image must be i32, i64 or f32");
  texel = isa<NoneType>(texel) ? Type() : convertType(texel);
  if (texel && texel.isInteger() && features.isShader &&
      handle.getKind() == "spirv.SignedImage")
    texel = getIntegerType(getSizeInBits(texel), /*isSigned=*/true);
  return escapeType("TypeImage", texel, numbers);
}

Type Emitter::convertHandle(HandleType handle) {
  StringRef kind = handle.getKind();
  ArrayRef<Type> types = handle.getTypes();
  ArrayRef<unsigned> numbers = handle.getNumbers();
  bool isOurs = kind.consume_front("spirv.");
  if (isOurs && kind.ends_with("Image") && types.size() == 1 &&
      numbers.size() >= ImageShape::numNumbers) {
    Type image = convertImage(handle);
    return kind == "SampledImage" ? getSampledImage(image) : image;
  }
  if (isOurs && kind == "CooperativeMatrixKHR" && types.size() == 1 &&
      features.hasLanes(types.front()) && numbers.size() == 4 &&
      spirv::symbolizeScope(numbers[0]) && numbers[1] && numbers[2] &&
      spirv::symbolizeCooperativeMatrixUseKHR(numbers[3])) {
    require(Capability::CooperativeMatrixKHR);
    if (types.front().isBF16())
      require(Capability::BFloat16CooperativeMatrixKHR);
    return spirv::CooperativeMatrixType::get(
        convertType(types.front()), numbers[1], numbers[2],
        spirv::Scope{numbers[0]}, spirv::CooperativeMatrixUseKHR{numbers[3]});
  }
  std::string name = ("Type" + kind).str();
  if (const InstructionInfo *info = findInstruction(name);
      isOurs && info && types.empty() &&
      !llvm::is_contained({"Void", "Bool"}, kind) &&
      info->operands == (numbers.empty() ? "" : "AccessQualifier") &&
      numbers.size() <= 1) {
    if (kind == "Sampler" && !features.isShader)
      require(Capability::ImageBasic);
    return escapeType(name, {}, numbers);
  }
  refuse("SPIR-V has no type " + llvm::to_string(handle));
  return getI32Type();
}
