//===- Interfaces.td - Op interfaces of gmir ---------------*- tablegen -*-===//

#ifndef GMIR_INTERFACES_TD
#define GMIR_INTERFACES_TD

include "mlir/IR/Interfaces.td"

def GenericOpInterface : OpInterface<"GenericOp"> {
  let cppNamespace = "::mlir::gmir";
  let description = [{
    An op that is fully described by an opcode, flags, at most one attribute
    (its payload), operands and result types. Import, export, the legalizer and
    the interpreter handle all such ops alike.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::gmir::Opcode", "getOpcode">,
    InterfaceMethod<"", "::mlir::gmir::Flags", "getFlags">,
    InterfaceMethod<"", "void", "setFlags", (ins "::mlir::gmir::Flags":$flags)>,
    InterfaceMethod<"", "::mlir::Attribute", "getPayload">,
    InterfaceMethod<"", "void", "setPayload",
                    (ins "::mlir::Attribute":$payload)>
  ];
}

#endif // GMIR_INTERFACES_TD
