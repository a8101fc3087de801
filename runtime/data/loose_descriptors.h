// Fortran descriptors that are variables of their own.
//
// `enter data` and `data` give such a descriptor a lasting device copy, which a
// kernel may point elsewhere. But many are temporaries on the stack, and nobody
// says when they die. So they stay out of the present table, where they would
// collide with whatever comes to lie there, and the device copy is used only
// while the host bytes are as they were.

#ifndef RUNTIME_DATA_LOOSE_DESCRIPTORS_H_
#define RUNTIME_DATA_LOOSE_DESCRIPTORS_H_

#include "runtime/clause/clause.h"
#include "runtime/data/region.h"
#include "runtime/data/transaction.h"

namespace libacc {

void HoldDescriptor(Transaction& transaction, HostRange descriptor);
void ReleaseDescriptor(Transaction& transaction, const PointerClause& clause);

// If the descriptor is held, gives the launch's region a view of its lasting
// copy, whose array is at `data`. Otherwise the launch needs a copy of its own.
bool ViewDescriptor(Transaction& transaction, HostRange descriptor,
                    DeviceAddress data, Region& region);

}  // namespace libacc

#endif  // RUNTIME_DATA_LOOSE_DESCRIPTORS_H_
