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

// These throw UnsupportedOperationException unless the message is a file region or, for the second, a buffer.
void checkFileRegion(const Message& msg);
inline void checkStreamMessage(const Message& msg) {
  if (!msg.is<ByteBuf>()) checkFileRegion(msg);
}

// One system call for the flushed messages of `in`, which must have some.
WriteOutcome writeOnce(Channel& channel, Socket& socket, ChannelOutboundBuffer& in);

// `result` is a negative errno.
WriteOutcome failedWrite(Channel& channel, std::string_view call, int64_t result);

// Takes note of what a send() from the front of the queue gave.
inline WriteOutcome applySend(Channel& channel, ChannelOutboundBuffer& in, int64_t attempted, int64_t result) {
  if (result < 0) [[unlikely]]
    return failedWrite(channel, "send", result);
  LoopMeter::countWritten(result);
  in.removeBytes(result);
  // A short write has filled the socket, so another would only fail.
  return {.socketFull = result < attempted};
}

// Takes note that `count` bytes of the region at the front have gone.
void consumeRegion(ChannelOutboundBuffer& in, FileRegion& region, int64_t count);
// The failure of a region whose file has no more bytes.
Throwable fileTooShort(const FileRegion& region);

}  // namespace netty::internal
