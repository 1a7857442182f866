// What threads and addresses need from the operating system, where systems differ. Thread-safe.
//
// system_linux.cc, system_darwin.cc and system_freebsd.cc each define all of it, and are empty on the other systems.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// Names the calling thread for debuggers and `top`. Every system keeps a name of up to 15 bytes whole.
void nameCurrentThread(const char* name);
std::string nameOfCurrentThread();

// How many processors the calling thread can keep busy, within any limit that the system sets. At least one.
int32_t usableProcessorCount();

// Whether a Unix domain socket can have a name that starts with a NUL, and that is no file.
bool hasAbstractSocketNames();

}  // namespace netty::internal
