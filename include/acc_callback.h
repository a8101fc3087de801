/* OpenACC's profiling and error callback interface, under the name that it has
   had since version 3.2. */

#ifndef INCLUDE_ACC_CALLBACK_H_
#define INCLUDE_ACC_CALLBACK_H_

#include "acc_prof.h"

/* A macro, so that the two headers may come in either order. */
#define acc_ev_last acc_ev_after_error_

#endif /* INCLUDE_ACC_CALLBACK_H_ */
