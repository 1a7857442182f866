#if defined(__APPLE__) || defined(__FreeBSD__)

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "netty_cpp/transport/unix/internal/os.h"

namespace netty::internal::os {
namespace {

// Neither kernel has a call for several datagrams.
template <class Call>
int forEachDatagram(std::span<Datagram> datagrams, Call call) {
  int done = 0;
  for (Datagram& datagram : datagrams) {
    ssize_t result = -EINTR;
    while (result == -EINTR) result = orErrno(call(datagram.header));
    if (result < 0) return done > 0 ? done : static_cast<int>(result);
    datagram.receivedBytes = static_cast<size_t>(result);
    ++done;
  }
  return done;
}

}  // namespace

const int kNoPushOption = TCP_NOPUSH;
const bool kIpv6SocketsTakeIpv4Options = false;
const bool kDisconnectKeepsLocalAddress = false;
// A call that fails also clears the socket's error, so a batch would lose an error that came after its first datagram.
const size_t kMaxDatagramsInReceive = 1;

bool isPassingAcceptError(int error) { return error == EAGAIN || error == ECONNABORTED || error == EINTR; }

// These kernels deliver a group's datagrams only to the sockets that have joined it.
void hearOwnGroupsOnly(Socket&) {}

// The kernel dissolves the association first, and then rejects the address.
int disconnect(int socket) {
  const sockaddr none{.sa_len = sizeof(sockaddr), .sa_family = AF_UNSPEC, .sa_data = {}};
  const int result = orErrno(::connect(socket, &none, sizeof none));
  return result == -EAFNOSUPPORT || result == -EADDRNOTAVAIL || result == -EINVAL ? 0 : result;
}

int sendDatagrams(int socket, std::span<Datagram> datagrams) {
  return forEachDatagram(datagrams, [&](msghdr& header) { return ::sendmsg(socket, &header, kSendFlags); });
}

int receiveDatagrams(int socket, std::span<Datagram> datagrams) {
  return forEachDatagram(datagrams, [&](msghdr& header) { return ::recvmsg(socket, &header, 0); });
}

bool setUdpFeature(Socket&, UdpFeature, bool) { return false; }
int32_t maxSegmentsInSend(int) { return 1; }
void putControl(msghdr&, ControlRoom&, const DatagramControl&) {}
DatagramControl controlOf(msghdr&) { return {}; }

}  // namespace netty::internal::os

#endif
