#include "runtime/base/rank.h"

#include <cstdlib>
#include <initializer_list>

#include "absl/strings/numbers.h"

namespace libacc {
namespace {

std::optional<int> FirstRankIn(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    const char* text = std::getenv(variable);
    int rank = 0;
    if (text != nullptr && absl::SimpleAtoi(text, &rank) && rank >= 0) {
      return rank;
    }
  }
  return std::nullopt;
}

}  // namespace

// Slurm comes last: under mpirun in a batch job, its variables are those of the
// launcher and the same for every rank on a machine.

std::optional<int> WorldRank() {
  return FirstRankIn({"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK",
                      "PMIX_RANK", "SLURM_PROCID"});
}

std::optional<int> LocalRank() {
  return FirstRankIn({"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                      "MPI_LOCALRANKID", "SLURM_LOCALID"});
}

}  // namespace libacc
