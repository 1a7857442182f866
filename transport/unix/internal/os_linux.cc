#ifdef __linux__

#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/socket.h"

namespace netty::internal::os {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

std::array<mmsghdr, kMaxDatagramsInCall> headersOf(std::span<const Datagram> datagrams) {
  std::array<mmsghdr, kMaxDatagramsInCall> headers{};
  for (size_t i = 0; i < datagrams.size(); ++i) headers[i].msg_hdr = datagrams[i].header;
  return headers;
}

}  // namespace

const int kSendFlags = MSG_NOSIGNAL;
const int kReceiveDescriptorFlags = MSG_CMSG_CLOEXEC;
const int kLingerOption = SO_LINGER;
const int kNoPushOption = TCP_CORK;
const bool kIpv6SocketsTakeIpv4Options = true;
const bool kDisconnectKeepsLocalAddress = true;
const size_t kMaxDatagramsInReceive = kMaxDatagramsInCall;

int openSocket(int family, int type) { return orErrno(::socket(family, type | kSocketFlags, 0)); }

int accept(int listener, NativeAddress& peer) {
  return orErrno(::accept4(listener, peer.get(), peer.sizePointer(), kSocketFlags));
}

bool isPassingAcceptError(int error) {
  // Linux passes a new connection's own network errors on, and accept(2) lists them.
  constexpr int kErrors[] = {EAGAIN, ECONNABORTED, ENETDOWN,   EPROTO,      ENOPROTOOPT, EHOSTDOWN,
                             ENONET, EHOSTUNREACH, EOPNOTSUPP, ENETUNREACH, EINTR};
  return std::ranges::find(kErrors, error) != std::end(kErrors);
}

// This call takes no MSG_NOSIGNAL, which is why the threads of loops block SIGPIPE.
ssize_t sendFile(int socket, int file, off_t offset, size_t count) {
  return orErrno(::sendfile(socket, file, &offset, count));
}

int unsentBytes(int socket) {
  int count = 0;
  return ::ioctl(socket, SIOCOUTQ, &count) == 0 ? count : -errno;
}

PeerCredentials peerCredentialsOf(const Socket& socket) {
  const auto peer = socket.getOption<ucred>(SOL_SOCKET, SO_PEERCRED, "SO_PEERCRED");
  return {peer.pid, peer.uid, peer.gid};
}

void hearOwnGroupsOnly(Socket& socket) {
  const int off = 0;
  socket.setOption(IPPROTO_IP, IP_MULTICAST_ALL, "IP_MULTICAST_ALL", off);
  // Linux has had this option since 4.20, and an older kernel must still give a socket.
  if (socket.family() == AF_INET6) ::setsockopt(socket.fd(), IPPROTO_IPV6, IPV6_MULTICAST_ALL, &off, sizeof off);
}

int disconnect(int socket) {
  const sockaddr none{.sa_family = AF_UNSPEC, .sa_data = {}};
  return orErrno(::connect(socket, &none, sizeof none));
}

int sendDatagrams(int socket, std::span<Datagram> datagrams) {
  return orErrno(TEMP_FAILURE_RETRY(::sendmmsg(socket, headersOf(datagrams).data(), datagrams.size(), kSendFlags)));
}

int receiveDatagrams(int socket, std::span<Datagram> datagrams) {
  auto headers = headersOf(datagrams);
  const int count = orErrno(TEMP_FAILURE_RETRY(::recvmmsg(socket, headers.data(), datagrams.size(), 0, nullptr)));
  for (int i = 0; i < count; ++i) datagrams[i] = {headers[i].msg_hdr, headers[i].msg_len};
  return count;
}

}  // namespace netty::internal::os

#endif
