// This process's place in an MPI job, from the variables that the launchers of
// Open MPI, MPICH, MVAPICH and Slurm set.

#ifndef RUNTIME_BASE_RANK_H_
#define RUNTIME_BASE_RANK_H_

#include <optional>

namespace libacc {

// In MPI_COMM_WORLD.
std::optional<int> WorldRank();
// Among the job's processes on this machine.
std::optional<int> LocalRank();

}  // namespace libacc

#endif  // RUNTIME_BASE_RANK_H_
