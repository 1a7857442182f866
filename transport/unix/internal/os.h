// What differs about sockets from one operating system to another. os_linux.cc, os_darwin.cc and os_freebsd.cc each
// define it for one system, and os_bsd.cc has what the last two share.
//
// Any thread may call anything. A function that gives a number gives a negative errno when it fails, and none blocks.
#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "netty_cpp/transport/unix/peer_credentials.h"
#include "netty_cpp/util/inet_address.h"
#include "netty_cpp/util/internal/native_address.h"

namespace netty::internal {

class Socket;

namespace os {

template <class T>
T orErrno(T result) {
  return result >= 0 ? result : -errno;
}

// The flags with which a send raises no SIGPIPE, and a received descriptor is closed by exec(), where there are such.
extern const int kSendFlags;
extern const int kReceiveDescriptorFlags;
// The option that takes a `linger` in seconds, and the one that holds partial TCP segments back.
extern const int kLingerOption;
extern const int kNoPushOption;
// Whether an IPv6 socket that speaks IPv4 too takes options at the level IPPROTO_IP.
extern const bool kIpv6SocketsTakeIpv4Options;

// The descriptors that these two give are non-blocking, and are closed by exec().
int openSocket(int family, int type);
int accept(int listener, NativeAddress& peer);
// Whether accept() failed only because the queue is empty, or because of the one connection at its front.
bool isPassingAcceptError(int error);

// Gives how many bytes were sent, which is zero at the end of the file.
ssize_t sendFile(int socket, int file, off_t offset, size_t count);

// How many of the bytes that a stream socket was given have not been acknowledged by its peer.
int unsentBytes(int socket);

// These two throw ChannelException.
PeerCredentials peerCredentialsOf(const Socket& socket);
// Keeps a UDP socket from getting the datagrams of multicast groups that only other sockets have joined.
void hearOwnGroupsOnly(Socket& socket);
// Lets a connected UDP socket hear from anybody again.
int disconnect(int socket);
// Whether a socket that was bound to one local address still is afterwards.
extern const bool kDisconnectKeepsLocalAddress;

inline constexpr size_t kMaxDatagramsInCall = 16;
extern const size_t kMaxDatagramsInReceive;

struct Datagram {
  msghdr header{};
  size_t receivedBytes = 0;
};

// Each takes up to its limit of datagrams and gives how many it has dealt with, or fails if that is none.
int sendDatagrams(int socket, std::span<Datagram> datagrams);
int receiveDatagrams(int socket, std::span<Datagram> datagrams);

// DatagramChannelOption says what each does.
enum class UdpFeature : uint8_t { kReceiveOffload, kReceiveEcn, kLocalAddresses, kDontFragment };
// Gives false if the system lacks the feature, and throws ChannelException if it refuses.
bool setUdpFeature(Socket& socket, UdpFeature feature, bool on);
// Into how many datagrams the kernel can cut one send. That is 1 where it cannot.
int32_t maxSegmentsInSend(int socket);

// What the control messages of a send or a receive say.
struct DatagramControl {
  bool isEmpty() const { return segmentSize == 0 && !trafficClass && !localAddress; }

  int32_t segmentSize = 0;  // Unless it is zero, the bytes are several datagrams of this size.
  std::optional<uint8_t> trafficClass;
  std::optional<InetAddress> localAddress;
  bool isIpv4 = false;  // For a send: the version of the recipient's address.
};

// It has space to spare for the control messages that a NioChannelOption may have turned on.
struct ControlRoom {
  alignas(cmsghdr) std::byte bytes[256];
};

// Writes into `room`, and points the header at it. What the system cannot do is left out.
void putControl(msghdr& header, ControlRoom& room, const DatagramControl& control);
DatagramControl controlOf(msghdr& header);

}  // namespace os
}  // namespace netty::internal
