//===- VariableOps.cpp - Typed variables and their members ----------------===//

#include "dialects/gmir/Ops.h"
#include "dialects/gmir/Storage.h"

using namespace mlir;
using namespace mlir::gmir;

LogicalResult ObjectAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type type, uint64_t align) {
  if (!isData(type))
    return emitError() << type << " cannot lie in memory";
  if (!llvm::isPowerOf2_64(align))
    return emitError() << "alignment must be a power of two";
  return success();
}

SmallVector<AddressAttr> GlobalOp::getAddresses() {
  auto all = (*this)->getAttrOfType<ArrayAttr>(GMIRDialect::addressesAttrName);
  return all ? llvm::to_vector(all.getAsRange<AddressAttr>())
             : SmallVector<AddressAttr>();
}

LogicalResult GlobalOp::verify() {
  if (std::optional<ArrayRef<int8_t>> bytes = getBytes()) {
    if (getExternal())
      return emitOpError("cannot be external and have an initial value");
    if (bytes->size() > getStoredBytes(getObject().getType()))
      return emitOpError("has more initial bytes than its type");
  }
  uint64_t end = 0;
  for (AddressAttr address : getAddresses()) {
    if (!getBytes() || address.getPlace() < end ||
        !isa<PointerType, IntegerType>(address.getType()))
      return emitOpError(
          "needs bytes, and pointers or integers in their order");
    end = llvm::SaturatingAdd(address.getPlace(),
                              getStoredBytes(address.getType()));
  }
  if (end > getStoredBytes(getObject().getType()))
    return emitOpError("has an address beyond its type");
  if (std::optional<ArrayRef<int32_t>> binding = getBinding())
    if (binding->size() != 3 || *llvm::min_element(*binding) < 0)
      return emitOpError("needs a set, a binding and a count");
  return success();
}

LogicalResult AddressOfOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto global =
      symbols.lookupNearestSymbolFrom<GlobalOp>(*this, getGlobalAttr());
  if (!global || global.getAddressSpace() != getType().getAddressSpace())
    return emitOpError("names no gmir.global in address space ")
           << getType().getAddressSpace();
  return success();
}
