#include "netty_cpp/transport/unix/internal/descriptor_passing.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <cstring>

#include "netty_cpp/transport/unix/internal/os.h"

namespace netty::internal {
namespace {

// The most that Linux lets one message carry.
constexpr size_t kMaxDescriptors = 253;

// One byte, with room for descriptors.
struct Envelope {
  explicit Envelope(size_t descriptors) {
    header.msg_iov = &piece;
    header.msg_iovlen = 1;
    header.msg_control = control;
    header.msg_controllen = CMSG_SPACE(descriptors * sizeof(int));
  }

  char byte = 0;
  iovec piece{&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(kMaxDescriptors * sizeof(int))] = {};
  msghdr header{};
};

}  // namespace

ssize_t sendDescriptor(int socket, const FileDescriptor& descriptor) {
  Envelope envelope(1);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  const int fd = descriptor.intValue();
  std::memcpy(CMSG_DATA(rights), &fd, sizeof fd);
  return os::orErrno(::sendmsg(socket, &envelope.header, os::kSendFlags));
}

ssize_t receiveWithDescriptors(int socket, char& byte, std::vector<FileDescriptor>& descriptors) {
  descriptors.reserve(kMaxDescriptors);  // An allocation that failed later would leave descriptors without an owner.
  Envelope envelope(kMaxDescriptors);
  const ssize_t count = os::orErrno(::recvmsg(socket, &envelope.header, os::kReceiveDescriptorFlags));
  if (count <= 0) return count;
  byte = envelope.byte;
  for (cmsghdr* each = CMSG_FIRSTHDR(&envelope.header); each != nullptr; each = CMSG_NXTHDR(&envelope.header, each)) {
    if (each->cmsg_level != SOL_SOCKET || each->cmsg_type != SCM_RIGHTS) continue;
    for (size_t i = 0; CMSG_LEN(i * sizeof(int)) < each->cmsg_len && i < kMaxDescriptors; ++i) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(each) + i * sizeof fd, sizeof fd);
      descriptors.emplace_back(fd);
      if (os::kReceiveDescriptorFlags == 0) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
  }
  // There is room for all that Linux sends, so it can have dropped a descriptor only for want of a free number.
  return (envelope.header.msg_flags & MSG_CTRUNC) != 0 ? -EMFILE : count;
}

}  // namespace netty::internal
