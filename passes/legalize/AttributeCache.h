//===- AttributeCache.h - Attributes that recur -----------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_ATTRIBUTECACHE_H
#define GISEL_PASSES_LEGALIZE_ATTRIBUTECACHE_H

#include "dialects/gmir/Runs.h"

namespace mlir::gmir {

/// Stands in front of the context, where finding an attribute takes longer than
/// creating the op that holds it.
class AttributeCache {
public:
  explicit AttributeCache(MLIRContext *context) : context(context) {}

  /// `Attr::get`, for parameters that are numbers, enums, types, attributes, or
  /// lists of those.
  template <typename Attr, typename... Parameters>
  Attr get(const Parameters &...parameters) {
    return find<Attr>([&] { return Attr::get(context, parameters...); },
                      parameters...);
  }

  IntegerAttr getInteger(const APInt &bits);
  FloatAttr getFloat(Type type, const APInt &bits);
  DenseI32ArrayAttr getRuns(ArrayRef<Run> runs);

private:
  using Words = SmallVector<uint64_t, 32>;

  struct WordsInfo : DenseMapInfo<ArrayRef<uint64_t>> {
    static unsigned getHashValue(ArrayRef<uint64_t> words);
  };

  template <typename T>
  static void append(Words &words, const T &part) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      words.push_back(static_cast<uint64_t>(part));
    else
      words.push_back(reinterpret_cast<uintptr_t>(part.getAsOpaquePointer()));
  }
  template <typename T>
  static void append(Words &words, ArrayRef<T> list) {
    words.push_back(list.size());
    for (const T &part : list)
      append(words, part);
  }
  static void append(Words &words, const Run &run) {
    words.push_back(run.source);
    words.push_back(uint64_t{run.offset} << 32 | run.length);
  }

  /// `parts` must determine which `Attr` it is that `create` returns.
  template <typename Attr, typename Create, typename... Parts>
  Attr find(Create create, const Parts &...parts) {
    Words words;
    append(words, TypeID::get<Attr>());
    (append(words, parts), ...);
    Attribute &known = findSlot(words);
    if (!known)
      known = create();
    return Attr(known.getImpl());
  }
  Attribute &findSlot(ArrayRef<uint64_t> words);

  MLIRContext *context;
  llvm::BumpPtrAllocator keys;
  DenseMap<ArrayRef<uint64_t>, Attribute, WordsInfo> attributes;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_ATTRIBUTECACHE_H
