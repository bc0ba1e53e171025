//===- Objects.cpp - Events, pipes and generic pointers -------------------===//

#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/builtins/Call.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

constexpr auto workgroup = llvm::to_underlying(spirv::Scope::Workgroup),
               subgroup = llvm::to_underlying(spirv::Scope::Subgroup);

static Term copyAsynchronously(const Call &call) {
  Type element = call.parameters.front().type;
  // A vector of three is copied as one of four.
  if (getNumLanes(element) == 3)
    element = getLanesOf(getLaneType(element), 4);
  Term stride = call.arguments.size() > 4 ? call[3] : Arg(1).as(call[2]);
  if (!call.features.hasLanes(element))
    return {};
  return call.emit(
      "GroupAsyncCopy", call.type,
      {workgroup, call[0], call[1], call[2], stride, call.arguments.back()},
      Traits::convergent, {element, element});
}

/// clang has added the size and the alignment of a packet.
static Term usePipe(const Call &call) {
  StringRef name = call.name.drop_front(2);
  SmallVector<Arg, 1> scope;
  if (name.consume_front("work_group_"))
    scope.push_back(workgroup);
  else if (name.consume_front("sub_group_"))
    scope.push_back(subgroup);
  std::string instruction = name.ends_with("_4")          ? "Reserved"
                            : name.starts_with("reserve") ? "Reserve"
                            : name.starts_with("commit")  ? "Commit"
                                                          : "";
  instruction += name.contains("read") ? "ReadPipe" : "WritePipe";
  if (name.starts_with("reserve"))
    instruction += "Packets";
  if (name.starts_with("get"))
    instruction =
        name.contains("max") ? "GetMaxPipePackets" : "GetNumPipePackets";
  return call.forward((scope.empty() ? "" : "Group") + instruction, scope);
}

static Term isValid(const Call &call) { return call.ask(call.name, {call[0]}); }

Term spv::castExplicitly(const Call &call) {
  using spirv::StorageClass;
  unsigned space = cast<PointerType>(call.type).getAddressSpace();
  if (!llvm::is_contained({Function, CrossWorkgroup, Workgroup}, space) ||
      cast<PointerType>(call[0].getType()).getAddressSpace() != Generic)
    return {};
  StorageClass storage = space == Function    ? StorageClass::Function
                         : space == Workgroup ? StorageClass::Workgroup
                                              : StorageClass::CrossWorkgroup;
  return call.emit("GenericCastToPtrExplicit", call.type,
                   {call[0], llvm::to_underlying(storage)}, Traits::pure);
}

/// The bits of workgroup and global memory are OpenCL's flags, one byte higher.
static Term getFence(const Call &call) {
  return lshr(
      call.emit("GenericPtrMemSemantics", call.type, {call[0]}, Traits::pure),
      8);
}

static Term readClock(const Call &call) {
  uint32_t scope = call.name.ends_with("device")
                       ? llvm::to_underlying(spirv::Scope::Device)
                   : call.name.contains("work") ? workgroup
                                                : subgroup;
  return call.emit("ReadClockKHR", call.type, {scope});
}

constexpr Builtin builtins[] = {
    {"async_work_group_copy", "h=ppbh", copyAsynchronously},
    {"async_work_group_strided_copy", "h=ppbbh", copyAsynchronously},
    {"wait_group_events", "v=bp",
     [](const Call &call) {
       return call.forward("GroupWaitEvents", {workgroup},
                           call.getHandle("spirv.Event"));
     }},
    {"__(read|write)_pipe_2", "i=hpbb", usePipe},
    {"__(read|write)_pipe_4", "i=hhbpbb", usePipe},
    {"__(work_group_|sub_group_)?reserve_(read|write)_pipe", "h=hbbb", usePipe},
    {"__(work_group_|sub_group_)?commit_(read|write)_pipe", "v=hhbb", usePipe},
    {"__get_pipe_(num|max)_packets_(ro|wo)", "i=hbb", usePipe},
    {"is_valid_event", "i=h", isValid, "IsValidEvent"},
    {"is_valid_reserve_id", "i=h", isValid, "IsValidReserveId"},
    {"create_user_event", "h=", forwardCall, "CreateUserEvent"},
    {"get_default_queue", "h=", forwardCall, "GetDefaultQueue"},
    {"retain_event", "v=h", forwardCall, "RetainEvent"},
    {"release_event", "v=h", forwardCall, "ReleaseEvent"},
    {"set_user_event_status", "v=hb", forwardCall, "SetUserEventStatus"},
    {"capture_event_profiling_info", "v=hbp", forwardCall,
     "CaptureEventProfilingInfo"},
    {"enqueue_marker", "i=hbpp",
     [](const Call &call) {
       Type event = call.getHandle("spirv.DeviceEvent");
       return call.forward("EnqueueMarker", {}, {event, event});
     }},
    {"__to_(global|local|private) to_(global|local|private)", "p=p",
     castExplicitly},
    {"get_fence", "i=p", getFence},
    {"clock_read_(hilo_)?(device|work_group|sub_group)", "i=", readClock},
};

ArrayRef<Builtin> spv::getObjectBuiltins() { return builtins; }
