#include "runtime/launch/loaded_objects.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "runtime/base/link_map.h"

namespace libacc {
namespace {

// The values of the dynamic section's standard entries, by tag.
std::array<uintptr_t, DT_NUM> DynamicEntries(const dl_phdr_info& object) {
  std::array<uintptr_t, DT_NUM> values = {};
  for (const Elf64_Phdr& header :
       absl::MakeSpan(object.dlpi_phdr, object.dlpi_phnum)) {
    if (header.p_type != PT_DYNAMIC) continue;
    for (const auto* entry = reinterpret_cast<const Elf64_Dyn*>(
             object.dlpi_addr + header.p_vaddr);
         entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag < DT_NUM) values[entry->d_tag] = entry->d_un.d_val;
    }
  }
  return values;
}

// Whether the object calls a function of another whose name starts so.
bool Imports(const dl_phdr_info& object, std::string_view prefix) {
  const std::array<uintptr_t, DT_NUM> entries = DynamicEntries(object);
  // The loader relocates these entries unless the section is read-only.
  const auto address = [&](int tag) {
    return entries[tag] +
           (entries[tag] < object.dlpi_addr ? object.dlpi_addr : 0);
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(address(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(address(DT_STRTAB));
  for (const auto& [table, size] :
       {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    for (const Elf64_Rela& relocation :
         absl::MakeSpan(reinterpret_cast<const Elf64_Rela*>(address(table)),
                        entries[size] / sizeof(Elf64_Rela))) {
      const size_t index = ELF64_R_SYM(relocation.r_info);
      if (index != 0 && symbols[index].st_shndx == SHN_UNDEF &&
          std::string_view(names + symbols[index].st_name)
              .starts_with(prefix)) {
        return true;
      }
    }
  }
  return false;
}

bool RegistersImage(const dl_phdr_info& object) {
  return Imports(object, "GOMP_offload_register");
}

// Empty if the file is too short.
template <typename T>
std::vector<T> ReadArray(int file, size_t offset, size_t count) {
  std::vector<T> items(count);
  const auto bytes = static_cast<ssize_t>(count * sizeof(T));
  if (pread(file, items.data(), bytes, static_cast<off_t>(offset)) != bytes) {
    items.clear();
  }
  return items;
}

// Section headers are not loaded, so they are read from the file.
absl::Span<const uintptr_t> FindSection(const dl_phdr_info& object,
                                        std::string_view name) {
  const int file =
      open(*object.dlpi_name != '\0' ? object.dlpi_name : "/proc/self/exe",
           O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const absl::Cleanup close_file = [file] { close(file); };

  const auto header = ReadArray<Elf64_Ehdr>(file, 0, 1);
  if (header.empty()) return {};
  const auto sections =
      ReadArray<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum);
  if (header[0].e_shstrndx >= sections.size()) return {};
  const Elf64_Shdr& table = sections[header[0].e_shstrndx];
  auto names = ReadArray<char>(file, table.sh_offset, table.sh_size);
  names.push_back('\0');
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_name < names.size() && &names[section.sh_name] == name) {
      return {reinterpret_cast<const uintptr_t*>(object.dlpi_addr +
                                                 section.sh_addr),
              section.sh_size / sizeof(uintptr_t)};
    }
  }
  return {};
}

// Other threads may be writing the words around them.
__attribute__((no_sanitize("address", "thread"))) std::vector<void*>
FindSelfPointers(const dl_phdr_info& object) {
  std::vector<void*> found;
  for (const Elf64_Phdr& segment :
       absl::MakeSpan(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const uintptr_t begin = object.dlpi_addr + segment.p_vaddr;
    for (uintptr_t word = RoundUp(begin, sizeof(void*));
         word + sizeof(void*) <= begin + segment.p_filesz;
         word += sizeof(void*)) {
      if (*reinterpret_cast<const volatile uintptr_t*>(word) == word) {
        found.push_back(HostAddress(word).pointer());
      }
    }
  }
  return found;
}

bool IsRelocated(HostRange variable) { return IsLoaded(variable, PF_R); }

}  // namespace

bool HasOnlyHostKernels() {
  bool has_host_kernels = false;
  bool has_device_kernels = false;
  ForEachLoadedObject([&](const dl_phdr_info& object) {
    if (!Imports(object, "GOACC_parallel")) return;
    (RegistersImage(object) ? has_device_kernels : has_host_kernels) = true;
  });
  return has_host_kernels && !has_device_kernels;
}

std::optional<HostOnlyObject> ReadHostOnlyObject(const dl_phdr_info& object) {
  if (RegistersImage(object)) return std::nullopt;
  HostOnlyObject found = {object.dlpi_phdr};
  DecodeVariables(FindSection(object, ".gnu.offload_vars"), found.image);
  const std::vector<Image::Variable>& variables = found.image.variables;
  if ((variables.empty() && !Imports(object, "GOACC_parallel")) ||
      !std::ranges::all_of(variables, IsRelocated, &Image::Variable::host)) {
    return std::nullopt;
  }
  if (*object.dlpi_name == '\0') return found;  // The executable stays.
  found.handles = FindSelfPointers(object);
  if (found.handles.empty()) return std::nullopt;
  return found;
}

absl::Span<const uint8_t* const> ConstructorsAround(HostAddress address) {
  absl::Span<const uint8_t* const> constructors;
  ForEachSegmentAround(
      {address, 1}, [&](const dl_phdr_info& object, const Elf64_Phdr&) {
        const std::array<uintptr_t, DT_NUM> entries = DynamicEntries(object);
        constructors = {reinterpret_cast<const uint8_t* const*>(
                            object.dlpi_addr + entries[DT_INIT_ARRAY]),
                        entries[DT_INIT_ARRAYSZ] / sizeof(void*)};
      });
  return constructors;
}

void DecodeVariables(absl::Span<const uintptr_t> table, Image& image) {
  constexpr uintptr_t kLinkBit = uintptr_t{1} << 63;
  for (size_t i = 0; i + 1 < table.size(); i += 2) {
    image.variables.push_back(
        {.host = {HostAddress(table[i]), table[i + 1] & ~kLinkBit},
         .is_link = (table[i + 1] & kLinkBit) != 0});
  }
}

}  // namespace libacc
