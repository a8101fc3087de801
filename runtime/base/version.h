#ifndef RUNTIME_BASE_VERSION_H_
#define RUNTIME_BASE_VERSION_H_

namespace libacc {

inline constexpr char kVersion[] = "0.2.0";

}  // namespace libacc

#endif  // RUNTIME_BASE_VERSION_H_
