/* OpenACC's profiling and error callback interface, under the name that it has
   had since version 3.2. */

#ifndef INCLUDE_ACC_CALLBACK_H_
#define INCLUDE_ACC_CALLBACK_H_

#include "acc_prof.h"

/* A macro, so that the two headers may come in either order. */
#define acc_ev_last acc_ev_after_error_

#ifdef __cplusplus
extern "C" {
#endif

typedef acc_prof_info acc_callback_info;
typedef acc_prof_callback acc_callback;

void acc_callback_register(acc_event_t event_type, acc_callback callback,
                           acc_register_t info);
void acc_callback_unregister(acc_event_t event_type, acc_callback callback,
                             acc_register_t info);

#ifdef __cplusplus
}
#endif

#endif /* INCLUDE_ACC_CALLBACK_H_ */
