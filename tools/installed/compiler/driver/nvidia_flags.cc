#include "tools/installed/compiler/driver/nvidia_flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "runtime/base/status.h"
#include "tools/installed/compiler/driver/command_line.h"
#include "tools/installed/compiler/driver/step.h"

namespace libacc::driver {
namespace {

using source::IsOneOf;

struct Translation {
  std::string_view names;
  std::string_view options;
  bool is_for_fortran = false;
};

constexpr Translation kTranslations[] = {
    {"-noacc", "-fno-openacc"},
    {"-nomp", "-fno-openmp"},
    {"-fast -fastsse", "-O3"},
    {"-gopt", "-g"},
    {"-Mnofma", "-ffp-contract=off"},
    {"-Mframe", "-fno-omit-frame-pointer"},
    {"-c++libs -pgc++libs", "-lstdc++"},
    {"-fortranlibs -pgf90libs", "-lgfortran"},
    {"-Mpreprocess", "-cpp", true},
    {"-r8 -Mr8", "-fdefault-real-8 -fdefault-double-8", true},
    {"-i8", "-fdefault-integer-8", true},
    {"-Mfree -Mfreeform", "-ffree-form", true},
    {"-Mfixed -Mnofree -Mnofreeform", "-ffixed-form", true},
    {"-Mextend", "-ffixed-line-length-132", true},
    {"-Mbackslash", "-fno-backslash", true},
    {"-Mnobackslash", "-fbackslash", true},
    {"-Mbounds", "-fcheck=bounds", true},
    {"-Mchkptr", "-fcheck=pointer", true},
    {"-Mbyteswapio -byteswapio", "-fconvert=big-endian", true},
    {"-Mdclchk", "-fimplicit-none", true},
    {"-Mdlines", "-fd-lines-as-code", true},
    {"-Mrecursive", "-frecursive", true},
    {"-Msave", "-fno-automatic", true},
    {"-Mstack_arrays", "-fstack-arrays", true},
    {"-Ktrap=fp", "-ffpe-trap=invalid,zero,overflow", true},
    {"-Mallocatable=95", "-fno-realloc-lhs", true},
};

// These tune, report, or ask for what GCC does anyway. Each may have a value.
constexpr std::string_view kDropped =
    "-Kieee -Knoieee -Ktrap -Mallocatable -Mautoinline -Mcache_align -Mchkstk "
    "-Mdaz -Mflushz -Mfma -Mfpapprox -Mfprelaxed -Minform -Minline -Mipa "
    "-Mlarge_arrays -Mlre -Mneginfo -Mnoautoinline -Mnobounds -Mnodaz "
    "-Mnoflushz -Mnofpapprox -Mnofprelaxed -Mnoframe -Mnoinline -Mnoipa "
    "-Mnomain -Mnoprefetch -Mnosave -Mnostack_arrays -Mnounroll -Mnovect -Mpre "
    "-Mprefetch -Mstandard -Munroll -Mvect -i4 -notraceback -r4 -static-nvidia "
    "-tp -traceback -Manno -Mconcur -Mkeepasm -Mlist -Mmovnt -Mnolist -Mnolre "
    "-Mnopre -Mnovintr "
    "-Msafeptr -Mscalarsse -Msmart -Msmartalloc -Mnodepchk -Mcontiguous "
    "-Mnontemporal";

absl::Status Refuse(std::string_view word, std::string_view reason) {
  return absl::InvalidArgumentError(
      absl::StrCat("NVIDIA's option ", word, " has no translation: ", reason));
}

// -acc=, -gpu= and -ta= say where and how to offload.
absl::StatusOr<Words> TranslateTarget(std::string_view word,
                                      const Words& values) {
  const auto has = [&](std::string_view names) {
    return std::ranges::any_of(
        values, [&](const std::string& each) { return IsOneOf(each, names); });
  };
  if (has("managed unified")) {
    return Refuse(word,
                  "host and device memory are separate here. Leave it out, and "
                  "move the data with data clauses");
  }
  if (has("deepcopy")) {
    return Refuse(word, "name each allocatable member in a data clause");
  }
  if (has("host multicore") && !has("gpu tesla nvidia")) {
    return Words{"-foffload=disable"};
  }
  return Words{};
}

// Nothing if `word` is none of NVIDIA's.
absl::StatusOr<std::optional<Words>> Translate(const std::string& word,
                                               source::Language language) {
  for (const auto& [names, options, is_for_fortran] : kTranslations) {
    if (!IsOneOf(word, names)) continue;
    if (is_for_fortran && language != source::Language::kFortran)
      return Words{};
    return Words(absl::StrSplit(options, ' '));
  }
  const std::string name = word.substr(0, word.find('='));
  const Words values = absl::StrSplit(
      word.substr(name.size()), absl::ByAnyChar("=,:"), absl::SkipEmpty());
  const auto is_default_or = [&](std::string_view names) {
    return values.empty() || std::ranges::any_of(values, [&](auto& each) {
             return IsOneOf(each, names);
           });
  };
  if (IsOneOf(name, kDropped)) return Words{};
  if (IsOneOf(name, "-acc -gpu -ta")) {
    ASSIGN_OR_RETURN(Words options, TranslateTarget(word, values));
    // A build that says -acc is used to what nvfortran takes with no option.
    if (name != "-gpu" && language == source::Language::kFortran) {
      Append(options, {"-ffree-line-length-none", "-fallow-argument-mismatch",
                       "-fcray-pointer"});
    }
    return options;
  }
  if (name == "-Minfo") {
    return is_default_or("accel acc all stdpar") ? Words{kReportFlag} : Words{};
  }
  if (name == "-stdpar") {
    if (language == source::Language::kCxx) {
      return Refuse(word, "C++'s parallel algorithms are not offloaded");
    }
    return is_default_or("gpu") ? Words{kConcurrentFlag} : Words{};
  }
  if (name == "-mp") {
    if (std::ranges::count(values, "gpu") == 0) return Words{"-fopenmp"};
    return Refuse(word, "beside OpenACC, OpenMP runs on the host. Write -mp");
  }
  if (IsOneOf(name, "-cuda -Mcuda -cudalib -Mcudalib")) {
    return Refuse(word,
                  "GCC has no CUDA Fortran or CUDA C++. Link a CUDA library "
                  "with -L and -l");
  }
  // GCC's own options of this shape have a capital after the M.
  if (word.starts_with("-M") && word.size() > 2 &&
      absl::ascii_islower(word[2])) {
    return Refuse(word, "leave it out, or give GCC's option for it");
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Words> TranslateNvidiaFlags(const Words& arguments,
                                           source::Language language) {
  Words translated;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const bool has_next = i + 1 < arguments.size();
    if (has_next && word == "-tp") {
      ++i;
    } else if (has_next && word == "-module") {
      const std::string& folder = arguments[++i];
      if (language == source::Language::kFortran) {
        translated.push_back("-J" + folder);
      }
    } else if (has_next && TakesValue(word, CommandLine::Program::kDriver)) {
      Append(translated, {word, arguments[++i]});
    } else {
      ASSIGN_OR_RETURN(const auto options, Translate(word, language));
      Append(translated, options.value_or(Words{word}));
    }
  }
  return translated;
}

}  // namespace libacc::driver
