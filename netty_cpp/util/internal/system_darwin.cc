// system.h for macOS.
#include "netty_cpp/util/internal/system.h"

#ifdef __APPLE__

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

namespace netty::internal {

void nameCurrentThread(const char* name) { pthread_setname_np(name); }

std::string nameOfCurrentThread() {
  char name[64] = {};
  pthread_getname_np(pthread_self(), name, sizeof name);
  return name;
}

int32_t usableProcessorCount() {
  // macOS has neither affinity masks nor quotas.
  return static_cast<int32_t>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

bool hasAbstractSocketNames() { return false; }

}  // namespace netty::internal

#endif
