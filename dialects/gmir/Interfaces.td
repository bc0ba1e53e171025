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
    InterfaceMethod<"", "::mlir::gmir::Flags", "getFlags">,
    InterfaceMethod<"", "void", "setFlags", (ins "::mlir::gmir::Flags":$flags)>,
    InterfaceMethod<"", "::mlir::Attribute", "getPayload">,
    InterfaceMethod<"", "void", "setPayload",
                    (ins "::mlir::Attribute":$payload)>
  ];
  let extraClassDeclaration = [{
    Opcode getOpcode() { return static_cast<Entry *>(getImpl())->opcode; }

    /// Hides MLIR's search of each op's interfaces, which would take a tenth of
    /// the legalizer's time.
    static Concept *getInterfaceFor(Operation *op) {
      Entry &entry = findEntry(op->getName().getTypeID());
      return entry.id ? &entry : nullptr;
    }

  private:
    friend class GMIRDialect;

    struct Entry : Concept {
      const void *id;
      Opcode opcode;
    };
    static constexpr size_t numEntries = 2048;
    /// A hash table for all contexts. It is filled once, and then only read.
    static Entry entries[numEntries];

    static Entry &findEntry(TypeID op) {
      const void *id = op.getAsOpaquePointer();
      size_t slot = reinterpret_cast<uintptr_t>(id) / alignof(void *);
      while (entries[slot %= numEntries].id && entries[slot].id != id)
        slot += numEntries / 2 + 1;
      return entries[slot];
    }

  public:
  }];
}

#endif // GMIR_INTERFACES_TD
