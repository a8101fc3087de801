#include "runtime/launch/program.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "runtime/base/status.h"
#include "runtime/base/status_details.h"
#include "runtime/data/declared.h"
#include "runtime/ptx/heap.h"
#include "runtime/trace/symbols.h"

namespace libacc {

Program::Unit& Program::AddUnit(std::shared_ptr<const Image> image) {
  Unit& unit = units_.emplace_back(Unit{std::move(image)});
  for (size_t i = 0; i < unit.image->functions.size(); ++i) {
    kernels_[unit.image->functions[i].host] = {&unit, i};
  }
  return unit;
}

absl::Status Program::Load(Unit& unit) {
  if (unit.module != nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(unit.module,
                   environment_.services().device.Load(*unit.image));
  for (size_t i = 0; i < unit.image->variables.size(); ++i) {
    ASSIGN_OR_RETURN(const DeviceAddress device, unit.module->GetVariable(i));
    RETURN_IF_ERROR(Declare(environment_, unit.image->variables[i], device));
  }
  return absl::OkStatus();
}

absl::Status Program::Add(std::shared_ptr<const Image> image) {
  const std::lock_guard lock(mutex_);
  Unit& unit = AddUnit(std::move(image));
  if (unit.image->variables.empty()) return absl::OkStatus();
  has_globals_ = true;
  ForgetGuesses();
  return Load(unit);
}

absl::Status Program::Remove(const Image& image) {
  Queues& queues = environment_.services().queues;
  RETURN_IF_ERROR(queues.WaitAll());
  RETURN_IF_ERROR(queues.Flush());

  const std::lock_guard lock(mutex_);
  const auto unit = std::ranges::find(
      units_, &image, [](const Unit& unit) { return unit.image.get(); });
  if (unit == units_.end()) return absl::OkStatus();
  for (size_t i = 0; unit->module && i < image.variables.size(); ++i) {
    ASSIGN_OR_RETURN(const DeviceAddress device, unit->module->GetVariable(i));
    RETURN_IF_ERROR(Undeclare(environment_, image.variables[i], device));
  }
  for (const Image::Function& function : image.functions) {
    kernels_.erase(function.host);
  }
  units_.erase(unit);
  ForgetGuesses();
  return absl::OkStatus();
}

bool Program::Has(HostFunction function) {
  const std::lock_guard lock(mutex_);
  return kernels_.contains(function);
}

absl::StatusOr<Program::KnownKernel*> Program::FindKernel(
    HostFunction function) {
  if (const auto it = kernels_.find(function); it != kernels_.end()) {
    return &it->second;
  }
  if (environment_.services().id.type != DeviceType::kEmulated) {
    return WithErrorCode(
        acc_error_wrong_device_type,
        absl::FailedPreconditionError(
            "this compute construct has no code for the GPU\n  Compile and "
            "link it "
            "with -foffload=nvptx-none, or set ACC_DEVICE_TYPE=host. At "
            "dlclose, "
            "GCC withdraws a library's code before its destructors run."));
  }
  // The host version is all that the emulated device needs.
  auto image = std::make_shared<Image>();
  image->functions.push_back({function, "host code"});
  AddUnit(std::move(image));
  return &kernels_[function];
}

KernelGlobals Program::FindGlobals(HostFunction function) {
  const std::lock_guard lock(mutex_);
  const absl::StatusOr<KnownKernel*> found = FindKernel(function);
  if (!found.ok()) return {};  // The launch will say so.
  KnownKernel& entry = **found;
  const bool is_host_only = entry.unit->image->ptx.empty();
  if (!entry.globals) {
    entry.globals = is_host_only ? HostOnlyGlobals()
                                 : ReachedGlobals(*entry.unit, entry.index);
  }
  return {{entry.globals->begin(), entry.globals->end()}, is_host_only};
}

std::vector<HostRange> Program::Globals() {
  const std::lock_guard lock(mutex_);
  std::vector<HostRange> globals;
  for (const Unit& unit : units_) {
    for (const Image::Variable& variable : unit.image->variables) {
      if (!variable.is_link) globals.push_back(variable.host);
    }
  }
  return globals;
}

const ptx::ArgumentUses* Program::ArgumentUsesOf(HostFunction function) {
  const std::lock_guard lock(mutex_);
  const auto found = kernels_.find(function);
  if (found == kernels_.end()) return nullptr;
  KnownKernel& kernel = found->second;
  if (!kernel.uses.has_value()) {
    const Image& image = *kernel.unit->image;
    auto uses =
        ptx::FindArgumentUses(image.ptx, image.functions[kernel.index].name);
    kernel.uses =
        uses ? std::make_shared<ptx::ArgumentUses>(*std::move(uses)) : nullptr;
  }
  return kernel.uses->get();
}

void Program::ForgetGuesses() {
  for (auto& [function, entry] : kernels_) {
    if (entry.unit->image->ptx.empty()) entry.globals.reset();
  }
}

std::vector<HostRange> Program::HostOnlyGlobals() const {
  std::vector<HostRange> globals;
  for (const Unit& unit : units_) {
    if (!unit.image->ptx.empty()) continue;
    for (const Image::Variable& variable : unit.image->variables) {
      if (!variable.is_link) globals.push_back(variable.host);
    }
  }
  return globals;
}

std::vector<HostRange> Program::ReachedGlobals(Unit& unit, size_t function) {
  const Image& image = *unit.image;
  if (image.variables.empty()) return {};
  if (!unit.references) unit.references.emplace(image.ptx);
  const ptx::References::Names names =
      unit.references->ReachedFrom(image.functions[function].name);
  std::vector<HostRange> globals;
  for (const Image::Variable& variable : image.variables) {
    if (!variable.is_link && names.contains(variable.name)) {
      globals.push_back(variable.host);
    }
  }
  return globals;
}

absl::StatusOr<LoadedKernel> Program::PrepareLaunch(HostFunction function) {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(KnownKernel* const entry, FindKernel(function));
  if (entry->kernel == nullptr) {
    RETURN_IF_ERROR(Load(*entry->unit));
    ASSIGN_OR_RETURN(entry->kernel,
                     entry->unit->module->GetKernel(entry->index));
  }
  if (entry->last_launch <= cleared_) entry->absent.clear();
  entry->last_launch = ++launches_;
  entry->last_site = CallScope::Current();
  return LoadedKernel{entry->kernel,
                      &entry->unit->image->functions[entry->index]};
}

void Program::NoteAbsent(HostFunction function,
                         absl::Span<const AbsentPointer> pointers) {
  const std::lock_guard lock(mutex_);
  kernels_[function].absent.assign(pointers.begin(), pointers.end());
}

std::string Program::DescribeUnfinishedLaunches() {
  constexpr size_t kMaxListed = 8;
  const std::lock_guard lock(mutex_);
  std::vector<KnownKernel> suspects;
  for (const auto& [function, entry] : kernels_) {
    if (entry.last_launch > cleared_) suspects.push_back(entry);
  }
  std::ranges::sort(suspects, std::greater(), &KnownKernel::last_launch);

  std::string text;
  if (suspects.size() > 1) {
    text = "\n  One of these faulted, latest first; LIBACC_SYNC=1 tells which:";
  }
  for (const KnownKernel& entry :
       absl::MakeSpan(suspects).subspan(0, kMaxListed)) {
    absl::StrAppend(&text, "\n  kernel ",
                    entry.unit->image->functions[entry.index].name,
                    ", launched by ", Describe(entry.last_site));
    for (const auto& [name, value] : entry.absent) {
      absl::StrAppend(&text, "\n    ", name != nullptr ? name : "a pointer",
                      " leads to ", ToString(value),
                      ", which is not present: name its data in a clause");
    }
  }
  const auto allocates = [](const KnownKernel& entry) {
    return ptx::UsesHeap(entry.unit->image->ptx);
  };
  if (environment_.services().id.type == DeviceType::kNvidia &&
      std::ranges::any_of(suspects, allocates)) {
    text +=
        "\n  The GPU code allocates memory. If the heap ran out, raise "
        "LIBACC_HEAP_SIZE.";
  }
  return text;
}

}  // namespace libacc
