#include "tests/stand_in/ptx/program.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"

namespace libacc::stand_in::ptx {
namespace {

bool IsSystemCall(std::string_view name) {
  return name == "vprintf" || name == "malloc" || name == "free" ||
         name == "__assertfail";
}

bool IsDynamicShared(const Variable& variable) {
  return variable.declaration.space == Space::kShared &&
         variable.declaration.length == 0;
}

bool IsDefinition(const Variable& variable) {
  return variable.linkage != Linkage::kExtern || IsDynamicShared(variable);
}

absl::Status CheckUnused(const Object& object, std::string_view name) {
  for (const Function& function : object.functions) {
    if (function.Mentions(name)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "undefined reference to '", name, "' in '", function.name, "'"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Program>> Program::Link(
    std::vector<std::unique_ptr<Object>> objects) {
  std::unique_ptr<Program> program(new Program);
  program->objects_ = std::move(objects);
  absl::Status status;
  for (const auto& object : program->objects_) {
    status.Update(program->DefineAll(*object));
  }
  for (const auto& object : program->objects_) {
    status.Update(program->CheckImports(*object));
  }
  if (!status.ok()) return status;
  return program;
}

Program::~Program() {
  for (const uint64_t address : allocations_) memory_->Free(address);
}

absl::Status Program::DefineAll(Object& object) {
  absl::Status status;
  for (Variable& variable : object.variables) {
    if (!IsDefinition(variable)) continue;
    status.Update(
        Define(object, variable.declaration.name, {.variable = &variable}));
  }
  for (Function& function : object.functions) {
    if (!function.body) continue;
    status.Update(Define(object, function.name, NewFunction(function)));
  }
  return status;
}

Program::Symbol Program::NewFunction(Function& function) {
  functions_.push_back(&function);
  return {.function = &function,
          .code_address = kCodeWindow + functions_.size() - 1};
}

absl::Status Program::Define(const Object& object, std::string_view name,
                             Symbol symbol) {
  const Linkage linkage = symbol.linkage();
  const bool shared = linkage == Linkage::kWeak || linkage == Linkage::kVisible;
  const auto [it, added] =
      symbols_.emplace(Key(shared ? nullptr : &object, name), symbol);
  if (added || linkage == Linkage::kWeak) return absl::OkStatus();
  if (it->second.linkage() != Linkage::kWeak) {
    return absl::InvalidArgumentError(
        absl::StrCat("multiple definition of '", name, "'"));
  }
  it->second = symbol;
  return absl::OkStatus();
}

absl::Status Program::CheckImports(Object& object) {
  absl::Status status;
  for (const Variable& variable : object.variables) {
    if (Resolve(object, variable.declaration.name) != nullptr) continue;
    status.Update(CheckUnused(object, variable.declaration.name));
  }
  for (Function& function : object.functions) {
    if (Resolve(object, function.name) != nullptr) continue;
    if (IsSystemCall(function.name)) {
      symbols_.emplace(Key(nullptr, function.name), NewFunction(function));
    } else if (function.linkage == Linkage::kWeak) {
      symbols_.emplace(Key(&object, function.name),
                       Symbol{.function = &function});
    } else {
      status.Update(CheckUnused(object, function.name));
    }
  }
  return status;
}

absl::Status Program::Load(AddressSpace& memory, int device) {
  memory_ = &memory;
  device_ = device;
  for (const auto& object : objects_) {
    for (Variable& variable : object->variables) {
      if (!IsDefinition(variable)) continue;
      if (IsDynamicShared(variable)) {
        variable.address = kDynamicShared;
      } else if (variable.declaration.space == Space::kShared) {
        variable.address = PlaceShared(variable.declaration);
      } else {
        // newlib's strlen reads the whole of a string's last word.
        const size_t unit = SizeOf(variable.declaration.type) == 1 ? 8 : 1;
        variable.address =
            Allocate((variable.declaration.bytes() + unit - 1) / unit * unit);
        if (variable.address == 0) {
          return absl::ResourceExhaustedError(variable.declaration.name);
        }
      }
    }
  }
  absl::Status status;
  for (const auto& object : objects_) {
    for (const Variable& variable : object->variables) {
      if (allocations_.contains(variable.address)) {
        status.Update(Initialise(*object, variable));
      }
    }
  }
  return status;
}

absl::Status Program::Initialise(const Object& object,
                                 const Variable& variable) {
  const Declaration& declaration = variable.declaration;
  std::byte* const bytes = memory_->Find(variable.address)
                               ->Bytes(variable.address, declaration.bytes());
  std::memset(bytes, 0, declaration.bytes());
  const uint32_t size = SizeOf(declaration.type);
  Cursor cursor(declaration.initialiser);
  for (uint64_t at = 0; !cursor.done(); at += size) {
    const uint64_t value = InitialValue(cursor, object, declaration.type);
    if (at + size > declaration.bytes()) {
      cursor.Fail("too many initial values");
      break;
    }
    std::memcpy(bytes + at, &value, size);
    if (!cursor.done()) cursor.Expect(",");
  }
  return cursor.error().empty() ? absl::OkStatus()
                                : absl::InvalidArgumentError(cursor.error());
}

uint64_t Program::InitialValue(Cursor& cursor, const Object& object,
                               Type type) const {
  if (const std::optional<Literal> literal = cursor.AcceptLiteral()) {
    return BitsAs(*literal, type);
  }
  const bool generic = cursor.Accept("generic");
  if (generic) cursor.Expect("(");
  const std::string_view name = cursor.Next();
  if (generic) cursor.Expect(")");
  const Symbol* symbol = Resolve(object, name);
  if (symbol == nullptr) {
    cursor.Fail(absl::StrCat("undefined reference to '", name, "'"));
    return 0;
  }
  return symbol->address() + (cursor.Accept("+") ? cursor.ExpectInteger() : 0);
}

const Program::Symbol* Program::Resolve(const Object& object,
                                        std::string_view name) const {
  auto it = symbols_.find({&object, name});
  if (it == symbols_.end()) it = symbols_.find({nullptr, name});
  return it == symbols_.end() ? nullptr : &it->second;
}

const Program::Symbol* Program::Find(std::string_view name) const {
  for (const auto& object : objects_) {
    if (const Symbol* symbol = Resolve(*object, name)) return symbol;
  }
  return nullptr;
}

Function* Program::FunctionAt(uint64_t address) const {
  const uint64_t index = address - kCodeWindow;
  return index < functions_.size() ? functions_[index] : nullptr;
}

uint64_t Program::SharedBytesOf(const Function& kernel) const {
  uint64_t bytes = 0;
  for (const Variable& variable : kernel.object->variables) {
    const Declaration& declaration = variable.declaration;
    if (declaration.space == Space::kShared &&
        kernel.Mentions(declaration.name)) {
      Place(declaration, bytes);
    }
  }
  return bytes;
}

uint64_t Program::Allocate(uint64_t bytes) {
  const Allocation* allocation = memory_->AllocateOnDevice(
      MemoryKind::kInternal, device_, std::max<uint64_t>(bytes, 1));
  if (allocation == nullptr) return 0;
  allocations_.insert(allocation->base());
  return allocation->base();
}

bool Program::Free(uint64_t address) {
  if (allocations_.erase(address) == 0) return false;
  memory_->Free(address);
  return true;
}

}  // namespace libacc::stand_in::ptx
