#include "netty_cpp/transport/epoll/epoll_domain_socket_channel.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "netty_cpp/transport/channel_exceptions.h"

namespace netty {
namespace {

// One byte, with room for as many descriptors as Linux lets it carry.
struct Envelope {
  static constexpr size_t kMaxDescriptors = 253;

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

EpollDomainSocketChannel::EpollDomainSocketChannel()
    : AbstractNioByteChannel(internal::Socket::open(AF_UNIX, SOCK_STREAM)) {}

EpollDomainSocketChannel::EpollDomainSocketChannel(Channel& parent, internal::AcceptedSocket accepted)
    : AbstractNioByteChannel(parent, std::move(accepted)) {}

PeerCredentials EpollDomainSocketChannel::peerCredentials() {
  if (isOpen() && !isActive()) throw NotYetConnectedException("the channel is not connected yet");
  const auto peer = socket().getOption<ucred>(SOL_SOCKET, SO_PEERCRED, "SO_PEERCRED");
  return {peer.pid, peer.uid, peer.gid};
}

void EpollDomainSocketChannel::filterOutboundMessage(Message& msg) {
  const auto* descriptor = msg.as<FileDescriptor>();
  if (descriptor == nullptr) return AbstractNioByteChannel::filterOutboundMessage(msg);
  if (!descriptor->isOpen()) throw IllegalArgumentException("the FileDescriptor is closed");
}

internal::WriteOutcome EpollDomainSocketChannel::writeOnce(ChannelOutboundBuffer& in) {
  const auto* descriptor = in.current()->as<FileDescriptor>();
  if (descriptor == nullptr) return AbstractNioByteChannel::writeOnce(in);

  Envelope envelope(1);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  const int fd = descriptor->intValue();
  std::memcpy(CMSG_DATA(rights), &fd, sizeof fd);
  if (::sendmsg(socket().fd(), &envelope.header, MSG_NOSIGNAL) < 0) {
    return internal::failedWrite(*this, "sendmsg", -errno);
  }
  in.remove();
  return {};
}

AbstractNioByteChannel::ReadOutcome EpollDomainSocketChannel::readOnce(RecvByteBufAllocator::Handle& handle) {
  if (config_.getReadMode() == DomainSocketReadMode::kBytes) return AbstractNioByteChannel::readOnce(handle);

  Envelope envelope(Envelope::kMaxDescriptors);
  const ssize_t count = ::recvmsg(socket().fd(), &envelope.header, MSG_CMSG_CLOEXEC);
  if (count <= 0) return {count < 0 ? -errno : 0};
  std::vector<FileDescriptor> descriptors;
  for (cmsghdr* each = CMSG_FIRSTHDR(&envelope.header); each != nullptr; each = CMSG_NXTHDR(&envelope.header, each)) {
    if (each->cmsg_level != SOL_SOCKET || each->cmsg_type != SCM_RIGHTS) continue;
    for (size_t offset = 0; CMSG_LEN(offset) < each->cmsg_len; offset += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(each) + offset, sizeof fd);
      descriptors.emplace_back(fd);
    }
  }
  // There is room for them all, so the system can have dropped one only for want of a free number.
  if ((envelope.header.msg_flags & MSG_CTRUNC) != 0) return {-EMFILE};

  readServed();
  if (descriptors.empty()) pipeline().fireChannelRead(std::move(alloc().buffer(1).writeByte(envelope.byte)));
  for (FileDescriptor& descriptor : descriptors) pipeline().fireChannelRead(std::move(descriptor));
  return {count, true};
}

}  // namespace netty
