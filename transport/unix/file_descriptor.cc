#include "netty_cpp/transport/unix/file_descriptor.h"

#include <unistd.h>

namespace netty {

// The system frees the number even when close() reports an error, so there is nothing to retry.
void FileDescriptor::close() noexcept {
  if (isOpen()) ::close(detach());
}

}  // namespace netty
