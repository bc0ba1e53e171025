//===- Images.cpp - OpenCL's images and samplers --------------------------===//

#include "passes/spirv/Images.h"
#include "passes/spirv/builtins/Call.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

using spirv::ImageOperands;

/// From the bits of an OpenCL C `sampler_t`.
static Term makeSampler(const Call &call, unsigned index) {
  std::optional<uint64_t> bits = call.getNumber(index);
  if (!bits)
    return {};
  return call.emit("ConstantSampler", call.getHandle("spirv.Sampler"),
                   {*bits >> 1 & 7, *bits & 1, *bits >> 5 & 1}, Traits::pure);
}

namespace {
/// The optional operands of an access, which must come in the order of their
/// bits.
struct Options {
  void add(ImageOperands bit, ArrayRef<Term> own = {}) {
    mask |= bit;
    llvm::append_range(operands, own);
  }

  void appendTo(SmallVectorImpl<Arg> &all, const Call &call) {
    // An image does not say which of the two its integers are.
    if (call.name.ends_with("i") && call.features.minorVersion >= 4)
      add(call.name.ends_with("ui") ? ImageOperands::ZeroExtend
                                    : ImageOperands::SignExtend);
    if (mask == ImageOperands::None)
      return;
    all.push_back(llvm::to_underlying(mask));
    llvm::append_range(all, operands);
  }

  ImageOperands mask = ImageOperands::None;
  Terms operands;
};
} // namespace

/// Halves pass as floats, which every device can do.
static Type getTexelType(Type type) {
  return isIntLike(type)
             ? type
             : withLaneType(type, Float32Type::get(type.getContext()));
}

static Term readImage(const Call &call) {
  auto handle = cast<HandleType>(call[0].getType());
  ImageShape image(handle.getNumbers());
  ArrayRef<Term> rest = ArrayRef(call.arguments).drop_front();
  // Old front ends pass a sampler as its bits.
  bool hasSampler = isa<NoneType>(call.parameters[1].type);
  Type texel = getTexelType(call.type);
  Options options;
  Term result;
  if (hasSampler) {
    Term sampler =
        isa<HandleType>(call[1].getType()) ? call[1] : makeSampler(call, 1);
    if (!sampler || rest.size() < 2)
      return {};
    Terms levels(rest.drop_front(2));
    // OpenCL C pads the gradients of three dimensions to four lanes.
    for (Term &level : levels)
      level = getLanes(
          level, 0,
          std::min(getNumLanes(level.getType()), image.getNumDimensions()));
    if (levels.empty())
      options.add(
          ImageOperands::Lod,
          call.expander.fconstant(Float32Type::get(texel.getContext()), 0));
    else
      options.add(levels.size() == 1 ? ImageOperands::Lod : ImageOperands::Grad,
                  levels);
    SmallVector<Arg> operands = {
        call.emit("SampledImage",
                  HandleType::get(handle.getContext(), "spirv.SampledImage",
                                  handle.getWidth(), handle.getTypes(),
                                  handle.getNumbers()),
                  {call[0], sampler}, Traits::pure),
        call[2]};
    options.appendTo(operands, call);
    result =
        call.emit("ImageSampleExplicitLod", getLanesOf(getLaneType(texel), 4),
                  operands, Traits::removable);
    result = getLanes(result, 0, std::min(4U, getNumLanes(texel)));
  } else {
    if (rest.size() > 1)
      options.add(image.isMultisampled() ? ImageOperands::Sample
                                         : ImageOperands::Lod,
                  rest[1]);
    SmallVector<Arg> operands = {call[0], call[1]};
    options.appendTo(operands, call);
    result = call.emit("ImageRead", texel, operands, Traits::removable);
  }
  return fpcast(result, call.type);
}

static Term writeImage(const Call &call) {
  Term color = call.arguments.back();
  Options options;
  if (call.arguments.size() > 3 && call.getNumber(2) != 0)
    options.add(ImageOperands::Lod, call[2]);
  SmallVector<Arg> operands = {call[0], call[1],
                               fpcast(color, getTexelType(color.getType()))};
  options.appendTo(operands, call);
  return call.emit("ImageWrite", {}, operands, Traits::none);
}

static Term getSize(const Call &call) {
  auto handle = cast<HandleType>(call[0].getType());
  ImageShape image(handle.getNumbers());
  unsigned dimensions = image.getNumDimensions(),
           count = dimensions + image.isArrayed();
  Type type = getLanesOf(call.expander.getIntType(wordBits), count);
  Term sizes =
      image.hasLevels()
          ? call.emit("ImageQuerySizeLod", type, {call[0], 0}, Traits::pure)
          : call.emit("ImageQuerySize", type, {call[0]}, Traits::pure);
  if (call.name == "get_image_dim") {
    Terms lanes(getNumLanes(call.type), call.word(0));
    for (unsigned i = 0; i < std::min<size_t>(dimensions, lanes.size()); ++i)
      lanes[i] = getLanes(sizes, i);
    return join(withLaneBits(call.type, wordBits), lanes);
  }
  unsigned lane = call.name.ends_with("width")    ? 0
                  : call.name.ends_with("height") ? 1
                  : call.name.ends_with("depth")  ? 2
                                                  : count - 1;
  return lane < count ? zext(getLanes(sizes, lane), getLaneBits(call.type))
                      : Term();
}

static Term getProperty(const Call &call) {
  // SPIR-V counts from zero where OpenCL's constants start.
  constexpr int firstOrder = 0x10b0, firstDataType = 0x10d0;
  auto query = [&](StringRef what) {
    return call.emit("ImageQuery" + what, call.type, {call[0]}, Traits::pure);
  };
  return call.name.ends_with("order") ? query("Order") + firstOrder
         : call.name.ends_with("type")
             ? query("Format") + firstDataType
             : query(call.name.ends_with("levels") ? "Levels" : "Samples");
}

constexpr Builtin builtins[] = {
    {"__translate_sampler_initializer", "h=b",
     [](const Call &call) { return makeSampler(call, 0); }},
    {"read_image(f|h|i|ui)", "n=Ix|nnn", readImage},
    {"write_image(f|h|i|ui)", "v=Iin|n", writeImage},
    {"get_image_(width|height|depth|dim|array_size)", "i=I", getSize},
    {"get_image_channel_(order|data_type) get_image_num_(mip_levels|samples)",
     "i=I", getProperty},
};

ArrayRef<Builtin> spv::getImageBuiltins() { return builtins; }
