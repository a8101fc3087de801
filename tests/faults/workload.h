#ifndef TESTS_FAULTS_WORKLOAD_H_
#define TESTS_FAULTS_WORKLOAD_H_

// Takes each of libacc's ways to the driver once: small, large and strided
// copies, attached pointers, queues, and kernels. Aborts on a wrong result.
void run_workload(void);

#endif  // TESTS_FAULTS_WORKLOAD_H_
