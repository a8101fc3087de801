/* The name that acc_callback.h had before OpenACC 3.2. */

#ifndef INCLUDE_ACC_PROF_H_
#define INCLUDE_ACC_PROF_H_

#include "acc_callback.h"

#endif /* INCLUDE_ACC_PROF_H_ */
