// The stand-in's count of copies, for a Fortran program.

#include "tests/stand_in/program.h"

// libacc makes some copies with kernels, so these count too.
int take_transfers(void) {
  const struct StandInUsage now = STAND_IN(usage)();
  STAND_IN(reset_counts)();
  return (int)(now.uploads + now.downloads + now.device_copies + now.launches);
}
