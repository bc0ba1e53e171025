//===- MergeObjects.cpp - One object out of several -----------------------===//
//
// `ld.lld -r` would leave one note of metadata for each part, and a runtime
// reads only one. Sections may share a name, so they are only numbered anew.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/parts/Parallel.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/MC/StringTableBuilder.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace llvm::ELF;
using File = object::ELF64LEFile;
using Format = object::ELF64LE;

template <typename T>
static StringRef getBytes(ArrayRef<T> items) {
  return {reinterpret_cast<const char *>(items.data()),
          items.size() * sizeof(T)};
}

template <typename T>
static MutableArrayRef<T> getItems(std::string &bytes) {
  return {reinterpret_cast<T *>(bytes.data()), bytes.size() / sizeof(T)};
}

namespace {
/// LLVM has just written the parts, so nothing in them is malformed.
class Merger {
public:
  explicit Merger(ArrayRef<StringRef> parts);
  Error write(raw_ostream &output);

private:
  struct Section {
    Format::Shdr header = {};
    std::string bytes = {};
  };
  struct Part {
    File file;
    const Format::Shdr *symbolTable = nullptr;
    /// The new index of each; zero for a section that is left out.
    SmallVector<uint32_t, 0> sections = {}, symbols = {};
  };
  /// These come first, behind the null section.
  enum : uint8_t { NamesIndex = 1, SymbolsIndex, NoteIndex, NumOwnSections };

  void addSections(Part &part);
  void addMetadata(const Part &part, const Format::Shdr &header);
  void addSymbols(Part &part, bool local);
  void renumber(const Part &part);
  void setOwn(unsigned index, StringRef name, uint32_t type, StringRef bytes);

  SmallVector<Part, 0> parts;
  std::vector<Section> sections{NumOwnSections};
  std::vector<Format::Sym> symbols{1};
  StringMap<uint32_t> globals;
  StringTableBuilder names{StringTableBuilder::ELF};
  msgpack::Document metadata;
  /// Each part numbers its unnamed globals anew.
  bool definesTwice = false;
};
} // namespace

void Merger::addMetadata(const Part &part, const Format::Shdr &header) {
  // All but the kernels is the same in each part.
  auto merge = [](msgpack::DocNode *own, msgpack::DocNode,
                  msgpack::DocNode key) {
    return key.isString() && key.getString() == "amdhsa.kernels"
               ? static_cast<int>(own->getArray().size())
               : 0;
  };
  Error error = Error::success();
  for (const Format::Note &note : part.file.notes(header, error))
    metadata.readFromBlob(note.getDescAsStringRef(header.sh_addralign),
                          /*Multi=*/false, merge);
  cantFail(std::move(error));
}

void Merger::addSections(Part &part) {
  for (const Format::Shdr &header : cantFail(part.file.sections())) {
    uint32_t &index = part.sections.emplace_back(0);
    StringRef name = cantFail(part.file.getSectionName(header));
    if (header.sh_type == SHT_SYMTAB) {
      part.symbolTable = &header;
      index = SymbolsIndex;
    } else if (name == ".note") {
      addMetadata(part, header);
    } else if (!is_contained<uint32_t>({SHT_NULL, SHT_STRTAB, SHT_LLVM_ADDRSIG},
                                       header.sh_type)) {
      index = sections.size();
      Section &section = sections.emplace_back(Section{header});
      section.header.sh_name = names.add(name);
      if (header.sh_type != SHT_NOBITS)
        section.bytes =
            getBytes(cantFail(part.file.getSectionContents(header)));
    }
  }
}

void Merger::addSymbols(Part &part, bool local) {
  StringRef table =
      cantFail(part.file.getStringTableForSymtab(*part.symbolTable));
  Format::SymRange own = cantFail(part.file.symbols(part.symbolTable));
  part.symbols.resize(own.size());
  for (size_t i = 1; i < own.size(); ++i) {
    Format::Sym symbol = own[i];
    if ((symbol.getBinding() == STB_LOCAL) != local)
      continue;
    StringRef name = cantFail(symbol.getName(table));
    symbol.st_name = name.empty() ? 0 : names.add(name);
    if (symbol.st_shndx < SHN_LORESERVE)
      symbol.st_shndx = part.sections[symbol.st_shndx];
    uint32_t index =
        local ? symbols.size()
              : globals.try_emplace(name, symbols.size()).first->second;
    if (index == symbols.size()) {
      symbols.push_back(symbol);
    } else if (symbol.isDefined()) {
      definesTwice |= symbols[index].isDefined();
      symbols[index] = symbol;
    }
    part.symbols[i] = index;
  }
}

void Merger::renumber(const Part &part) {
  for (uint32_t index : part.sections) {
    if (index < NumOwnSections)
      continue;
    auto &[header, bytes] = sections[index];
    header.sh_link = part.sections[header.sh_link];
    if (header.sh_type == SHT_RELA) {
      header.sh_info = part.sections[header.sh_info];
      for (Format::Rela &relocation : getItems<Format::Rela>(bytes))
        relocation.setSymbol(
            part.symbols[relocation.getSymbol(/*isMips64EL=*/false)],
            /*IsMips64EL=*/false);
    } else if (header.sh_type == SHT_GROUP) {
      header.sh_info = part.symbols[header.sh_info];
      for (Format::Word &member : getItems<Format::Word>(bytes).drop_front())
        member = part.sections[member];
    }
  }
}

void Merger::setOwn(unsigned index, StringRef name, uint32_t type,
                    StringRef bytes) {
  Format::Shdr &header = sections[index].header;
  header.sh_name = names.add(name);
  header.sh_type = type;
  header.sh_size = bytes.size();
  header.sh_addralign = type == SHT_SYMTAB ? 8 : 4;
  sections[index].bytes = bytes;
}

Merger::Merger(ArrayRef<StringRef> objects) {
  for (StringRef object : objects)
    addSections(parts.emplace_back(Part{cantFail(File::create(object))}));
  for (Part &part : parts)
    addSymbols(part, /*local=*/true);
  Format::Shdr &table = sections[SymbolsIndex].header;
  table.sh_info = symbols.size();
  table.sh_link = NamesIndex;
  table.sh_entsize = sizeof(Format::Sym);
  for (Part &part : parts) {
    addSymbols(part, /*local=*/false);
    renumber(part);
  }
  setOwn(SymbolsIndex, ".symtab", SHT_SYMTAB, getBytes(ArrayRef(symbols)));

  constexpr StringLiteral owner = StringLiteral::withInnerNUL("AMDGPU\0\0");
  std::string description;
  metadata.writeToBlob(description);
  Format::Nhdr start = {};
  start.n_namesz = owner.size() - 1;
  start.n_descsz = description.size();
  start.n_type = NT_AMDGPU_METADATA;
  description.resize(alignTo(description.size(), 4));
  setOwn(NoteIndex, ".note", SHT_NOTE,
         (getBytes(ArrayRef(start)) + owner + description).str());
  sections[NoteIndex].header.sh_flags = SHF_ALLOC;

  constexpr StringLiteral ownName = ".strtab";
  names.add(ownName);
  std::string text(names.getSize(), '\0');
  setOwn(NamesIndex, ownName, SHT_STRTAB, text);
  names.finalizeInOrder();
  names.write(getItems<uint8_t>(sections[NamesIndex].bytes).data());
}

Error Merger::write(raw_ostream &output) {
  if (sections.size() >= SHN_LORESERVE)
    return createStringError("the object has too many sections");
  if (definesTwice)
    return createStringError("two parts define one symbol");
  // The features of any function can narrow the target of its object.
  if (!all_equal(map_range(parts, [](const Part &part) -> uint32_t {
        return part.file.getHeader().e_flags;
      })))
    return createStringError("the parts are for different targets");
  std::string body(sizeof(Format::Ehdr), '\0');
  for (auto &[header, bytes] : drop_begin(sections)) {
    body.resize(
        alignTo(body.size(), std::max<uint64_t>(header.sh_addralign, 1)));
    header.sh_offset = body.size();
    body += bytes;
  }
  body.resize(alignTo(body.size(), 8));
  Format::Ehdr &start = getItems<Format::Ehdr>(body).front();
  start = parts.front().file.getHeader();
  start.e_shoff = body.size();
  start.e_shnum = sections.size();
  start.e_shstrndx = NamesIndex;
  output << body;
  for (const Section &section : sections)
    output << getBytes(ArrayRef(section.header));
  return Error::success();
}

Error mlir::gmir::mergeObjects(ArrayRef<StringRef> parts, raw_ostream &output) {
  return Merger(parts).write(output);
}
