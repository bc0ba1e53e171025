//===- CodeObject.cpp - Loads an AMDGPU ELF file --------------------------===//

#include "mlir-gisel/execute/CodeObject.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace gisel::execute;
using ELFT = object::ELF64LE;

/// A relocatable section gets this much room, and the whole of a linked file.
constexpr u64 sectionRoom = 1 << 26;

namespace {
class Loader {
public:
  Loader(const object::ELFFile<ELFT> &file, ArrayRef<ELFT::Shdr> sections,
         Memory &memory)
      : file(file), sections(sections), memory(memory),
        isLinked(file.getHeader().e_type != ELF::ET_REL) {}

  Expected<CodeObject> load();

private:
  u64 getAddress(size_t section) const {
    return codeBase +
           (isLinked ? u64(sections[section].sh_addr) : section * sectionRoom);
  }
  /// A region for what the file refers to and does not hold.
  u64 addExtra(std::string name, std::vector<u8> bytes);

  Error mapSection(const ELFT::Shdr &section);
  Error readSymbols(const ELFT::Shdr &table);
  Error relocate(const ELFT::Shdr &table);
  Error apply(const ELFT::Rela &relocation, u64 place, u64 symbol);
  Error readNotes(const ELFT::Shdr &section);
  Error readKernel(msgpack::MapDocNode &metadata);

  const object::ELFFile<ELFT> &file;
  ArrayRef<ELFT::Shdr> sections;
  Memory &memory;
  bool isLinked;
  u64 nextExtra = codeBase;
  /// The addresses in each symbol table.
  std::map<size_t, std::vector<u64>> tables;
  StringMap<u64> symbols;
  CodeObject result;
};
} // namespace

u64 Loader::addExtra(std::string name, std::vector<u8> bytes) {
  nextExtra -= 4096;
  memory.map(nextExtra, {std::move(name), std::move(bytes), false});
  return nextExtra;
}

Error Loader::mapSection(const ELFT::Shdr &section) {
  if (!(section.sh_flags & ELF::SHF_ALLOC) || !section.sh_size)
    return Error::success();
  Expected<StringRef> name = file.getSectionName(section);
  if (!name)
    return name.takeError();
  if (section.sh_size > sectionRoom)
    return createStringError("the section " + *name + " is over 64 MiB");
  ArrayRef<u8> contents;
  if (section.sh_type != ELF::SHT_NOBITS)
    if (Error error = file.getSectionContents(section).moveInto(contents))
      return error;
  memory
      .map(getAddress(&section - sections.begin()),
           {"the section " + name->str(), contents.vec(),
            (section.sh_flags & ELF::SHF_WRITE) != 0})
      .bytes.resize(section.sh_size);
  return Error::success();
}

Error Loader::readSymbols(const ELFT::Shdr &table) {
  if (table.sh_type != ELF::SHT_SYMTAB && table.sh_type != ELF::SHT_DYNSYM)
    return Error::success();
  StringRef names;
  ELFT::SymRange entries;
  if (Error error =
          joinErrors(file.getStringTableForSymtab(table).moveInto(names),
                     file.symbols(&table).moveInto(entries)))
    return error;
  for (const ELFT::Sym &symbol : entries) {
    Expected<StringRef> name = symbol.getName(names);
    if (!name)
      return name.takeError();
    u64 address = symbol.st_value;
    if (symbol.isUndefined() && !name->empty())
      address = addExtra("the undefined symbol '" + name->str() + "'", {});
    else if (!symbol.isUndefined() && symbol.st_shndx < sections.size())
      address += isLinked ? codeBase : getAddress(symbol.st_shndx);
    tables[&table - sections.begin()].push_back(address);
    symbols[*name] = address;
    if (symbol.getType() == ELF::STT_FUNC)
      result.functions[address] = *name;
  }
  return Error::success();
}

Error Loader::apply(const ELFT::Rela &relocation, u64 place, u64 symbol) {
  using namespace ELF;
  auto write = [&](auto value) -> Error {
    Expected<MutableArrayRef<u8>> bytes = memory.view(place, sizeof(value));
    if (!bytes)
      return bytes.takeError();
    support::endian::write(bytes->data(), value, endianness::little);
    return Error::success();
  };
  u32 type = relocation.getType(/*isMips64EL=*/false);
  if (is_contained(
          {R_AMDGPU_GOTPCREL, R_AMDGPU_GOTPCREL32_LO, R_AMDGPU_GOTPCREL32_HI},
          type)) {
    std::vector<u8> entry(sizeof(u64));
    support::endian::write64le(entry.data(), symbol);
    // Both halves of an address must name one entry.
    auto [known, isNew] = symbols.try_emplace(formatv("@{0}", symbol).str());
    if (isNew)
      known->second = addExtra("an entry of the offset table", entry);
    symbol = known->second;
  }
  u64 value = symbol + relocation.r_addend;
  switch (type) {
  case R_AMDGPU_NONE:
    return Error::success();
  case R_AMDGPU_ABS32:
  case R_AMDGPU_ABS32_LO:
    return write(Lo_32(value));
  case R_AMDGPU_ABS32_HI:
    return write(Hi_32(value));
  case R_AMDGPU_ABS64:
    return write(value);
  case R_AMDGPU_REL32:
  case R_AMDGPU_REL32_LO:
  case R_AMDGPU_GOTPCREL:
  case R_AMDGPU_GOTPCREL32_LO:
    return write(Lo_32(value - place));
  case R_AMDGPU_REL32_HI:
  case R_AMDGPU_GOTPCREL32_HI:
    return write(Hi_32(value - place));
  case R_AMDGPU_REL64:
    return write(value - place);
  case R_AMDGPU_RELATIVE64:
    return write(codeBase + relocation.r_addend);
  default:
    return createStringError("the relocation " +
                             file.getRelocationTypeName(type) +
                             " is not supported");
  }
}

Error Loader::relocate(const ELFT::Shdr &table) {
  if (table.sh_type != ELF::SHT_RELA || table.sh_info >= sections.size() ||
      !((isLinked ? table : sections[table.sh_info]).sh_flags & ELF::SHF_ALLOC))
    return Error::success();
  Expected<ELFT::RelaRange> relocations = file.relas(table);
  if (!relocations)
    return relocations.takeError();
  u64 base = isLinked ? codeBase : getAddress(table.sh_info);
  ArrayRef<u64> addresses = tables[table.sh_link];
  for (const ELFT::Rela &relocation : *relocations) {
    u32 symbol = relocation.getSymbol(/*isMips64EL=*/false);
    if (symbol >= addresses.size())
      return createStringError("a relocation names no symbol");
    if (Error error =
            apply(relocation, base + relocation.r_offset, addresses[symbol]))
      return error;
  }
  return Error::success();
}

static StringRef getString(msgpack::MapDocNode &map, StringRef key) {
  return map[key].isEmpty() || !map[key].isString() ? "" : map[key].getString();
}

static u64 getNumber(msgpack::MapDocNode &map, StringRef key) {
  return map[key].isEmpty() || map[key].getKind() != msgpack::Type::UInt
             ? 0
             : map[key].getUInt();
}

Error Loader::readKernel(msgpack::MapDocNode &metadata) {
  Kernel &kernel = result.kernels[getString(metadata, ".name")];
  u64 address = symbols.lookup(getString(metadata, ".symbol"));
  Expected<MutableArrayRef<u8>> bytes =
      memory.view(address, sizeof(kernel.descriptor));
  if (!bytes)
    return createStringError("a kernel has no descriptor: " +
                             toString(bytes.takeError()));
  std::memcpy(&kernel.descriptor, bytes->data(), sizeof(kernel.descriptor));
  kernel.entry = address + kernel.descriptor.kernel_code_entry_byte_offset;
  kernel.maxGroupSize = getNumber(metadata, ".max_flat_workgroup_size");
  for (msgpack::DocNode &size :
       metadata[".reqd_workgroup_size"].getArray(/*Convert=*/true))
    if (size.getKind() == msgpack::Type::UInt)
      kernel.requiredGroupSize.push_back(size.getUInt());
  for (msgpack::DocNode &node : metadata[".args"].getArray(/*Convert=*/true)) {
    msgpack::MapDocNode &map = node.getMap(/*Convert=*/true);
    kernel.parameters.push_back({getString(map, ".value_kind").str(),
                                 getNumber(map, ".offset"),
                                 getNumber(map, ".size")});
  }
  return Error::success();
}

/// Skips one value. LLVM's parser of documents crashes on some other keys than
/// strings.
static bool skipValue(msgpack::Reader &reader, bool isKey, unsigned depth) {
  msgpack::Object value;
  if (!depth || !expectedToOptional(reader.read(value)).value_or(false) ||
      (isKey && value.Kind != msgpack::Type::String))
    return false;
  bool isMap = value.Kind == msgpack::Type::Map;
  if (!isMap && value.Kind != msgpack::Type::Array)
    return true;
  return all_of(seq(value.Length << isMap), [&](size_t index) {
    return skipValue(reader, isMap && index % 2 == 0, depth - 1);
  });
}

Error Loader::readNotes(const ELFT::Shdr &section) {
  if (section.sh_type != ELF::SHT_NOTE)
    return Error::success();
  SmallVector<StringRef> blobs;
  Error unreadable = Error::success();
  for (ELFT::Note note : file.notes(section, unreadable))
    if (note.getName() == "AMDGPU" && note.getType() == ELF::NT_AMDGPU_METADATA)
      blobs.push_back(note.getDescAsStringRef(4));
  if (unreadable)
    return unreadable;
  for (StringRef blob : blobs) {
    msgpack::Document document;
    msgpack::Reader reader(blob);
    if (!skipValue(reader, /*isKey=*/false, /*depth=*/16) ||
        !document.readFromBlob(blob, /*Multi=*/false))
      return createStringError("its metadata is damaged");
    msgpack::MapDocNode &root = document.getRoot().getMap(/*Convert=*/true);
    Expected<Processor> processor =
        Processor::parse(getString(root, "amdhsa.target"));
    if (!processor)
      return processor.takeError();
    result.processor = std::move(*processor);
    for (msgpack::DocNode &node :
         root["amdhsa.kernels"].getArray(/*Convert=*/true))
      if (Error error = readKernel(node.getMap(/*Convert=*/true)))
        return error;
  }
  return Error::success();
}

Expected<CodeObject> Loader::load() {
  for (auto step : {&Loader::mapSection, &Loader::readSymbols,
                    &Loader::relocate, &Loader::readNotes})
    for (const ELFT::Shdr &section : sections)
      if (Error error = (this->*step)(section))
        return error;
  if (!result.processor.backEnd)
    return createStringError("it has no metadata of a kernel");
  return std::move(result);
}

Expected<CodeObject> CodeObject::load(StringRef bytes, Memory &memory) {
  Expected<object::ELFFile<ELFT>> file = object::ELFFile<ELFT>::create(bytes);
  if (!file)
    return file.takeError();
  if (file->getHeader().e_machine != ELF::EM_AMDGPU ||
      file->getHeader().getFileClass() != ELF::ELFCLASS64)
    return createStringError("this ELF file is not for AMDGPU");
  if (file->getHeader().e_ident[ELF::EI_OSABI] != ELF::ELFOSABI_AMDGPU_HSA)
    return createStringError(
        "only HSA's kernels can be launched; compile for amdgcn-amd-amdhsa");
  Expected<ELFT::ShdrRange> sections = file->sections();
  if (!sections)
    return sections.takeError();
  return Loader(*file, *sections, memory).load();
}

std::string CodeObject::describe(u64 address) const {
  auto above = functions.upper_bound(address);
  if (above == functions.begin() ||
      address - std::prev(above)->first >= sectionRoom)
    return formatv("{0:x}", address);
  const auto &[start, name] = *std::prev(above);
  return formatv("{0}+{1:x}", name, address - start);
}
