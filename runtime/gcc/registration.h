#ifndef RUNTIME_GCC_REGISTRATION_H_
#define RUNTIME_GCC_REGISTRATION_H_

namespace libacc::gcc {

// Registers the image of the executable or library that holds `address`, ahead
// of its constructor. Does nothing if there is none, or if libacc has it.
void RegisterEarly(const void* address);

}  // namespace libacc::gcc

#endif  // RUNTIME_GCC_REGISTRATION_H_
