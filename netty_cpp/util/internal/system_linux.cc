// system.h for Linux.
#include "netty_cpp/util/internal/system.h"

#ifdef __linux__

#include <pthread.h>
#include <sched.h>

#include <algorithm>

#include "netty_cpp/util/internal/cpu_quota.h"

namespace netty::internal {

void nameCurrentThread(const char* name) { pthread_setname_np(pthread_self(), name); }

std::string nameOfCurrentThread() {
  char name[64] = {};
  pthread_getname_np(pthread_self(), name, sizeof name);
  return name;
}

int32_t usableProcessorCount() {
  constexpr size_t kMaxProcessors = 8192;  // The most that Linux can be built for.
  cpu_set_t allowed[kMaxProcessors / CPU_SETSIZE] = {};
  sched_getaffinity(0, sizeof allowed, allowed);
  const int64_t processors = std::max(1, CPU_COUNT_S(sizeof allowed, allowed));
  return static_cast<int32_t>(std::min(processors, cpuQuota().value_or(processors)));
}

bool hasAbstractSocketNames() { return true; }

}  // namespace netty::internal

#endif
