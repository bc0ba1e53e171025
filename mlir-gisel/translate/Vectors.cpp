//===- Vectors.cpp - Translates the intrinsics on vectors and matrices ----===//

#include "mlir-gisel/translate/InstructionTranslator.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
namespace ID = llvm::Intrinsic;

Value InstructionTranslator::getLaneNumbers(Type type) {
  return create(
      BuildVector, type,
      llvm::map_to_vector(llvm::seq(getNumLanes(type)), [&](unsigned i) {
        return getInteger(getLaneType(type),
                          APInt(32, i).zextOrTrunc(getLaneBits(type)));
      }));
}

/// Sums one product of whole matrices for each inner index, in that order.
Value InstructionTranslator::multiplyMatrices(llvm::IntrinsicInst &call,
                                              Type type) {
  Value lhs = get(call.getArgOperand(0)), rhs = get(call.getArgOperand(1)), sum;
  unsigned rows = getImmediate(call, 2), inner = getImmediate(call, 3),
           length = getNumLanes(type);
  bool isInteger = isIntLike(type);
  for (unsigned k = 0; k < inner; ++k) {
    Value column = shuffle(lhs, lhs, length,
                           [&](unsigned i) { return k * rows + i % rows; });
    Value row = shuffle(rhs, rhs, length,
                        [&](unsigned i) { return i / rows * inner + k; });
    Value product =
        create(isInteger ? Mul : FMul, type, {column, row}, {}, getFlags(call));
    sum = sum ? create(isInteger ? Add : FAdd, type, {sum, product}, {},
                       getFlags(call))
              : product;
  }
  return sum;
}

/// A load or a store, column by column.
Value InstructionTranslator::accessMatrix(llvm::IntrinsicInst &call,
                                          Type type) {
  bool isStore = !type;
  unsigned first = isStore, rows = getImmediate(call, first + 3),
           columns = getImmediate(call, first + 4);
  llvm::Type *lane =
      (isStore ? call.getArgOperand(0) : &call)->getType()->getScalarType();
  llvm::Type *column = llvm::FixedVectorType::get(lane, rows);
  uint64_t laneBytes = types.layout.getTypeAllocSize(lane);
  llvm::Align align =
      call.getParamAlign(first).value_or(types.layout.getABITypeAlign(lane));
  MemoryAttr memory = getAccess(
      isStore ? MemoryFlags::store : MemoryFlags::load, column,
      llvm::commonAlignment(align, laneBytes), getImmediate(call, first + 2));
  SmallVector<Value> loaded;
  for (unsigned i = 0; i < columns; ++i) {
    Value address = get(call.getArgOperand(first));
    if (i)
      address = addScaled(address, get(call.getArgOperand(first + 1)),
                          i * laneBytes, Flags::none);
    if (!isStore) {
      loaded.push_back(create(Load, getType(column), address, memory));
      continue;
    }
    Value matrix = get(call.getArgOperand(0));
    createOp(Store, {},
             {shuffle(matrix, matrix, rows,
                      [&](unsigned row) { return i * rows + row; }),
              address},
             memory);
  }
  return isStore ? Value() : create(ConcatVectors, type, loaded);
}

std::optional<Value>
InstructionTranslator::translateVectorIntrinsic(llvm::IntrinsicInst &call,
                                                Type type) {
  auto argument = [&](unsigned index) {
    return get(call.getArgOperand(index));
  };
  unsigned length = type ? getNumLanes(type) : 0;
  ID::ID intrinsic = call.getIntrinsicID();
  switch (intrinsic) {
  case ID::vector_reduce_fadd:
  case ID::vector_reduce_fmul: {
    bool isSum = intrinsic == ID::vector_reduce_fadd;
    Flags flags = getFlags(call);
    if (!has(flags, Flags::reassoc))
      return create(isSum ? VecReduceSeqFAdd : VecReduceSeqFMul, type,
                    get(call.args()), {}, flags);
    Value lanes = create(isSum ? VecReduceFAdd : VecReduceFMul, type,
                         argument(1), {}, flags);
    return create(isSum ? FAdd : FMul, type, {argument(0), lanes}, {}, flags);
  }
  case ID::vector_reverse:
    return shuffle(argument(0), argument(0), length,
                   [&](unsigned i) { return length - 1 - i; });
  case ID::vector_splice_left:
  case ID::vector_splice_right: {
    unsigned distance = getImmediate(call, 2);
    unsigned first =
        intrinsic == ID::vector_splice_left ? distance : length - distance;
    return shuffle(argument(0), argument(1), length,
                   [&](unsigned i) { return first + i; });
  }
  case ID::vector_interleave2:
    return shuffle(argument(0), argument(1), length,
                   [&](unsigned i) { return i % 2 * length / 2 + i / 2; });
  case ID::vector_deinterleave2: {
    unsigned half = getNumLanes(getMemberType(type, 0));
    return create(BuildAggregate, type,
                  {shuffle(argument(0), argument(0), half,
                           [](unsigned i) { return 2 * i; }),
                   shuffle(argument(0), argument(0), half,
                           [](unsigned i) { return 2 * i + 1; })});
  }
  case ID::stepvector:
    return getLaneNumbers(type);
  case ID::get_active_lane_mask: {
    // Wide enough that neither a lane's number nor the sum wraps.
    Type wide = withLaneBits(
        type, std::max(64U, getLaneBits(argument(0).getType()) + 1));
    auto widen = [&](Value x) {
      return splat(create(ZExt, getLaneType(wide), x), wide);
    };
    Value numbers = getLaneNumbers(wide);
    Value indices = create(Add, wide, {widen(argument(0)), numbers});
    return compare(llvm::CmpInst::ICMP_ULT, type,
                   {indices, widen(argument(1))});
  }
  case ID::experimental_cttz_elts: {
    Value lanes = argument(0);
    Value zero = getInteger(lanes.getType(),
                            APInt::getZero(getLaneBits(lanes.getType())));
    Value isSet = compare(llvm::CmpInst::ICMP_NE, getBoolsLike(lanes.getType()),
                          {lanes, zero});
    Type mask = builder.getIntegerType(getNumLanes(lanes.getType()));
    return create(Cttz, type, create(Bitcast, mask, isSet));
  }
  case ID::vector_partial_reduce_add: {
    Value sum = argument(0), lanes = argument(1);
    for (unsigned first = 0; first < getNumLanes(lanes.getType());
         first += length)
      sum = create(Add, type,
                   {sum, shuffle(lanes, lanes, length,
                                 [&](unsigned i) { return first + i; })});
    return sum;
  }
  case ID::matrix_transpose: {
    unsigned rows = getImmediate(call, 1), columns = getImmediate(call, 2);
    return shuffle(argument(0), argument(0), length, [&](unsigned i) {
      return i % columns * rows + i / columns;
    });
  }
  case ID::matrix_multiply:
    return multiplyMatrices(call, type);
  case ID::matrix_column_major_load:
  case ID::matrix_column_major_store:
    return accessMatrix(call, type);
  default:
    return std::nullopt;
  }
}
