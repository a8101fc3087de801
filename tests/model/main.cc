// Runs random programs on libacc and on the model, and shrinks the first that
// shows a difference.
//
// Programs run in child processes, since a fault may end or hang them. The
// parent never starts the runtime.

#include <fcntl.h>
#include <openacc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "tests/model/foreign.h"
#include "tests/model/generator.h"
#include "tests/model/model.h"
#include "tests/model/performer.h"
#include "tests/model/program.h"
#include "tests/model/shrink.h"

namespace libacc::model {
namespace {

constexpr unsigned kSecondsUntilHang = 120;
constexpr unsigned kSecondsForShrinking = 30;
constexpr size_t kLongestHistory = 255;
// A run of this length has had the time to try every kind of operation.
constexpr size_t kLongRun = 100'000;
// A device address in undefined bytes can make the runtime stop deferring, for
// as long as the device runs. So one thread alone restarts it this often.
constexpr uint64_t kProgramsPerRestart = 32;
constexpr size_t kMostThreads = 64;

constexpr char kUsage[] = R"(Options, where N is a positive number:
  --operations=N     How many to run; 100000 by default
  --seed=N           That of the first program; 1 by default
  --min-array=N      Each program has an array of at least N bytes
  --max-array=N      No array has more than N bytes; 12 MiB by default and at most
  --pinned           With CUDA, pin the programs' host memory
  --threads=N        Up to 64, spread over the devices; each runs its own programs
)";

struct Options {
  size_t operations = 100'000;
  size_t first_seed = 1;
  ArraySizes sizes;
  size_t threads = 1;
  bool pinned = false;
};

// What a child tells its parent.
struct Progress {
  std::atomic<size_t> programs;
  std::atomic<size_t> operations;
  std::array<std::atomic<size_t>, kKindCount> by_kind;
  std::array<uint64_t, kMostThreads> seeds;  // What each thread is running.
};

void* Map(size_t size, int sharing) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      sharing | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) std::abort();
  return memory;
}

bool SucceedsInChild(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    body();
    std::exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) std::abort();
  return status == 0;
}

class Tester {
 public:
  explicit Tester(const Options& options) : options_(options) {}

  bool Run() {
    if (SucceedsInChild([&] { RunThreads(); })) return ReportSuccess();
    std::printf("Failed after %zu operations.\n", progress_.operations.load());
    for (size_t thread = 0; thread < options_.threads; ++thread) {
      std::printf("Seed %zu was running.\n", progress_.seeds[thread]);
      if (std::optional<History> history = Reproduce(progress_.seeds[thread])) {
        PrintShrunk(*std::move(history));
        return false;
      }
    }
    std::printf(
        "It does not fail again: it needs threads, luck or a long past.\n");
    return false;
  }

 private:
  using Watcher = std::function<void(const Operation&)>;

  // The seed's program, after as many of the earlier ones as the fault needs.
  std::optional<History> Reproduce(uint64_t seed) const {
    const size_t most =
        options_.threads > 1
            ? 1
            : std::min(seed - options_.first_seed + 1, kLongestHistory);
    History history;
    while (history.size() < most) {
      const size_t wanted = std::min(2 * history.size() + 1, most);
      while (history.size() < wanted) {
        history.insert(history.begin(), Generate(seed - history.size()));
      }
      if (FailsQuietly(history)) return history;
    }
    return std::nullopt;
  }

  void PrintShrunk(History history) const {
    history = Shrink(
        std::move(history), [&](const History& h) { return FailsQuietly(h); },
        kSecondsForShrinking);
    std::printf(
        "It shrinks to this; the numbers are offsets into the arena.\n");
    SucceedsInChild([&] {
      Replay(history, [](const Operation& operation) {
        std::printf("  %s\n", Describe(operation).c_str());
        std::fflush(stdout);
      });
    });
  }

  uint8_t* Arena(size_t thread) const {
    return arenas_ + thread * kLargestArena;
  }
  Model NewModel(size_t size, size_t thread = 0) const {
    return {reinterpret_cast<uintptr_t>(Arena(thread)), size};
  }

  bool RestartsAfter(uint64_t seed) const {
    return options_.threads == 1 && seed % kProgramsPerRestart == 0;
  }

  Generator NewGenerator(uint64_t seed) const {
    using enum Generator::Afterwards;
    return {seed, options_.sizes,
            RestartsAfter(seed) ? kDeviceRestarts : kDeviceGoesOn};
  }

  void Prepare(size_t thread) const {
    if (options_.threads == 1) HoldContext();
    if (options_.pinned) PinHostMemory(Arena(thread), kLargestArena);
  }

  void RunThreads() {
    std::vector<std::jthread> threads;
    for (size_t thread = 1; thread < options_.threads; ++thread) {
      threads.emplace_back([this, thread] { RunSeeds(thread); });
    }
    RunSeeds(0);
  }

  // The runtime keeps its pools and gates from one program to the next.
  void RunSeeds(size_t thread) {
    const acc_device_t type = acc_get_device_type();
    if (thread != 0) {
      acc_set_device_num(static_cast<int>(thread) % acc_get_num_devices(type),
                         type);
    }
    Prepare(thread);
    while (progress_.operations < options_.operations) {
      alarm(kSecondsUntilHang);
      progress_.seeds[thread] = options_.first_seed + progress_.programs++;
      Generator generator = NewGenerator(progress_.seeds[thread]);
      Model model = NewModel(generator.arena_size(), thread);
      Performer performer(Arena(thread), model);
      for (size_t i = 0; i < generator.length(); ++i) {
        const Operation operation = generator.Next(model);
        performer.Perform(operation);
        ++progress_.operations;
        ++progress_.by_kind[static_cast<size_t>(operation.kind)];
      }
      CleanUp(model, performer, [](const Operation&) {});
      if (RestartsAfter(progress_.seeds[thread])) acc_shutdown(type);
    }
  }

  static void CleanUp(Model& model, Performer& performer,
                      const Watcher& watch) {
    while (const std::optional<Operation> operation = model.NextCleanUp()) {
      watch(*operation);
      if (!model.Accept(*operation)) {
        std::fprintf(stderr, "the model refuses its own clean-up\n");
        std::abort();
      }
      performer.Perform(*operation);
    }
  }

  Program Generate(uint64_t seed) const {
    Generator generator = NewGenerator(seed);
    Program program = {generator.arena_size(), {}, RestartsAfter(seed)};
    Model model = NewModel(program.arena_size);
    while (program.operations.size() < generator.length()) {
      program.operations.push_back(generator.Next(model));
    }
    return program;
  }

  void Replay(const History& history, const Watcher& watch) const {
    alarm(kSecondsForShrinking);
    Prepare(0);
    for (const Program& program : history) {
      Model model = NewModel(program.arena_size);
      Performer performer(Arena(0), model);
      for (const Operation& operation : program.operations) {
        if (!model.Accept(operation)) continue;
        watch(operation);
        performer.Perform(operation);
      }
      CleanUp(model, performer, watch);
      if (program.ends_with_shutdown) acc_shutdown(acc_get_device_type());
    }
  }

  bool FailsQuietly(const History& history) const {
    return !SucceedsInChild([&] {
      dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
      Replay(history, [](const Operation&) {});
    });
  }

  bool ReportSuccess() const {
    bool is_complete = true;
    for (size_t kind = 0; kind < kKindCount; ++kind) {
      std::printf("%10zu %s\n", progress_.by_kind[kind].load(),
                  Name(static_cast<Kind>(kind)));
      if (progress_.by_kind[kind] == 0) is_complete = false;
    }
    if (!is_complete && options_.threads == 1 &&
        progress_.operations >= kLongRun) {
      std::printf("The generator left out a kind of operation.\n");
      return false;
    }
    std::printf("No difference in %zu operations of %zu programs.\n",
                progress_.operations.load(), progress_.programs.load());
    return true;
  }

  const Options options_;
  uint8_t* const arenas_ =
      static_cast<uint8_t*>(Map(options_.threads * kLargestArena, MAP_PRIVATE));
  Progress& progress_ = *new (Map(sizeof(Progress), MAP_SHARED)) Progress();
};

std::optional<Options> ParseOptions(int argc, char** argv) {
  Options options;
  const std::pair<std::string_view, size_t*> flags[] = {
      {"--operations=", &options.operations},
      {"--seed=", &options.first_seed},
      {"--min-array=", &options.sizes.at_least},
      {"--max-array=", &options.sizes.at_most},
      {"--threads=", &options.threads}};
  for (const std::string_view word : std::span(argv + 1, argv + argc)) {
    if (word == "--pinned") {
      options.pinned = true;
      continue;
    }
    const auto* flag = std::ranges::find_if(flags, [&](const auto& known) {
      return word.starts_with(known.first);
    });
    if (flag == std::end(flags)) return std::nullopt;
    const auto [end, error] = std::from_chars(word.begin() + flag->first.size(),
                                              word.end(), *flag->second);
    if (error != std::errc() || end != word.end() || *flag->second == 0)
      return std::nullopt;
  }
  if (options.threads > kMostThreads ||
      options.sizes.at_most > ArraySizes().at_most) {
    return std::nullopt;
  }
  return options;
}

}  // namespace
}  // namespace libacc::model

int main(int argc, char** argv) {
  const auto options = libacc::model::ParseOptions(argc, argv);
  if (!options) {
    std::fputs(libacc::model::kUsage, stderr);
    return 2;
  }
  return libacc::model::Tester(*options).Run() ? 0 : 1;
}
