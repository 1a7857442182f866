// How descriptors travel over a Unix domain socket: each goes with one byte, as in Netty. Any thread may call these.
// Both give 1, or a negative errno.
#pragma once

#include <sys/types.h>

#include <vector>

#include "netty_cpp/transport/unix/file_descriptor.h"

namespace netty::internal {

ssize_t sendDescriptor(int socket, const FileDescriptor& descriptor);
// Receives one byte and the descriptors, if any, that came with it. Gives 0 at the end of the stream.
ssize_t receiveWithDescriptors(int socket, char& byte, std::vector<FileDescriptor>& descriptors);

}  // namespace netty::internal
