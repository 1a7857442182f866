// How the front of an outbound queue goes into a stream socket without blocking. Whatever takes the queue runs
// listeners, which may write, flush or close.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/unix/default_file_region.h"

namespace netty::internal {

class Socket;

struct WriteOutcome {
  Throwable failure = {};
  bool socketFull = false;
};

// Throws unless the message, which is no buffer, is a file region or an open descriptor for a domain socket.
void checkOtherStreamMessage(const Message& msg, const Socket& socket);

// One system call for the flushed messages of `in`, which must have some.
WriteOutcome writeOnce(Channel& channel, Socket& socket, ChannelOutboundBuffer& in);

// The same until the queue is empty, the socket is full or the spin count is reached. Gives the failure, if any.
Throwable writeWhileRoom(Channel& channel, Socket& socket, ChannelOutboundBuffer& in);

// A flush inside a write's listener only marks its messages, since the channel is in the middle of writing. So before
// such a listener closes the socket or shuts its output down, this sends them, as far as the socket has room. Anywhere
// else it does nothing.
void finishWritesIfInListener(Channel& channel, Socket& socket);

// `result` is a negative errno.
WriteOutcome failedWrite(Channel& channel, std::string_view call, int64_t result);

// Takes note of what a send() from the front of the queue gave.
WriteOutcome applySend(Channel& channel, ChannelOutboundBuffer& in, int64_t attempted, int64_t result);

// Takes note that `count` bytes of the region at the front have gone.
void consumeRegion(Channel& channel, ChannelOutboundBuffer& in, FileRegion& region, int64_t count);
// The failure of a region whose file has no more bytes.
Throwable fileTooShort(const FileRegion& region);

}  // namespace netty::internal
