// system.h for FreeBSD.
#include "netty_cpp/util/internal/system.h"

#ifdef __FreeBSD__

#include <pthread.h>
#include <pthread_np.h>
#include <unistd.h>

#include <algorithm>

namespace netty::internal {

void nameCurrentThread(const char* name) { pthread_set_name_np(pthread_self(), name); }

std::string nameOfCurrentThread() {
  char name[64] = {};
  pthread_get_name_np(pthread_self(), name, sizeof name);
  return name;
}

int32_t usableProcessorCount() {
  cpuset_t allowed;
  if (pthread_getaffinity_np(pthread_self(), sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int32_t>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

bool hasAbstractSocketNames() { return false; }

}  // namespace netty::internal

#endif
