#include "netty_cpp/transport/socket/internal/stream_writer.h"

#include <algorithm>
#include <cerrno>

#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/transport/socket/internal/iov_array.h"
#include "netty_cpp/transport/unix/internal/descriptor_passing.h"
#include "netty_cpp/transport/unix/internal/socket.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// Small enough that one file does not keep the loop from its other channels.
constexpr int64_t kMaxFileBytesPerCall = int64_t{1} << 20;

int64_t unsentBytesOf(Message& msg) {
  if (const ByteBuf* plain = plainBufferOf(msg)) return plain->readableBytes();
  if (const auto* composite = msg.as<CompositeByteBuf>()) return composite->readableBytes();
  const auto* region = msg.as<FileRegion>();
  return region != nullptr ? region->remaining() : 1;  // A descriptor travels with one byte.
}

// Lives on the stack while what a system call has sent is taken off a queue, which is when listeners run.
struct Removal {
  Removal(Channel& channel, ChannelOutboundBuffer& in) : channel(channel), in(in) { innermost = this; }
  Removal(const Removal&) = delete;
  ~Removal() { innermost = outer; }

  // This removes one message at a time, so that `bytesLeft` is right whenever a listener runs.
  void removeBytes() {
    do {
      int64_t count = bytesLeft;
      if (count > 0 && !in.hasOneFlushedMessage()) {
        if (in.isEmpty()) return;
        count = std::min(count, unsentBytesOf(*in.current()));
      }
      bytesLeft -= count;
      in.removeBytes(count);
    } while (bytesLeft > 0);
  }

  static inline constinit thread_local Removal* innermost = nullptr;

  Channel& channel;
  ChannelOutboundBuffer& in;
  Removal* const outer = innermost;
  int64_t bytesLeft = 0;
};

struct Sent {
  int64_t attempted;
  int64_t result;
};

// This is not inlined, so that the array is off the stack when listeners run.
[[gnu::noinline]] Sent sendGathered(int fd, ChannelOutboundBuffer& in) {
  IovArray array;
  array.gather(in, IovArray::SmallPieces::kCopy);
  return {array.size(), array.size() == 0 ? 0 : SystemCalls::current().send(fd, array.pieces())};
}

WriteOutcome sendRegion(Channel& channel, int fd, ChannelOutboundBuffer& in, FileRegion& region) {
  const int64_t attempted = std::min(region.remaining(), kMaxFileBytesPerCall);
  const int64_t result =
      attempted == 0 ? 0 : SystemCalls::current().sendfile(fd, region.fd(), region.nextOffset(), attempted);
  if (result < 0) return failedWrite(channel, "sendfile", result);
  if (result == 0 && attempted > 0) return {fileTooShort(region)};
  consumeRegion(channel, in, region, result);
  return {.socketFull = result < attempted};
}

WriteOutcome passDescriptor(Channel& channel, int fd, ChannelOutboundBuffer& in, const FileDescriptor& descriptor) {
  if (const ssize_t result = sendDescriptor(fd, descriptor); result < 0) return failedWrite(channel, "sendmsg", result);
  const Removal removal(channel, in);
  in.remove();
  return {};
}

}  // namespace

void checkOtherStreamMessage(const Message& msg, const Socket& socket) {
  if (msg.is<FileRegion>()) return;
  if (const auto* descriptor = msg.as<FileDescriptor>(); descriptor != nullptr && socket.family() == AF_UNIX) {
    if (!descriptor->isOpen()) throw IllegalArgumentException("the FileDescriptor is closed");
    return;
  }
  throw UnsupportedOperationException("a socket writes ByteBufs and FileRegions, and no encoder turned this " +
                                      typeName(msg.type()) + " into one");
}

WriteOutcome writeOnce(Channel& channel, Socket& socket, ChannelOutboundBuffer& in) {
  channel.unsafe().assertOnLoop();
  if (auto* region = in.current()->as<FileRegion>()) [[unlikely]]
    return sendRegion(channel, socket.fd(), in, *region);
  if (const auto* descriptor = in.current()->as<FileDescriptor>()) [[unlikely]]
    return passDescriptor(channel, socket.fd(), in, *descriptor);
  const auto [attempted, result] = sendGathered(socket.fd(), in);
  return applySend(channel, in, attempted, result);
}

Throwable writeWhileRoom(Channel& channel, Socket& socket, ChannelOutboundBuffer& in) {
  for (int32_t spins = channel.config().getWriteSpinCount(); spins > 0 && !in.isEmpty() && socket.isOpen(); --spins) {
    WriteOutcome outcome = writeOnce(channel, socket, in);
    if (outcome.failure || outcome.socketFull) return std::move(outcome.failure);
  }
  return {};
}

void finishWritesIfInListener(Channel& channel, Socket& socket) {
  Removal* removal = Removal::innermost;
  while (removal != nullptr && &removal->channel != &channel) removal = removal->outer;
  if (removal == nullptr) return;
  int64_t unsent = -removal->bytesLeft;
  removal->in.forEachFlushedMessage([&](Message& msg) { return (unsent += unsentBytesOf(msg)) <= 0; });
  if (unsent <= 0) return;  // The socket has every byte. As in Netty, the writes that have not been told so yet fail.
  removal->removeBytes();
  // What cannot be sent fails with the close or the shutdown.
  writeWhileRoom(channel, socket, removal->in);
}

[[gnu::hot]] WriteOutcome applySend(Channel& channel, ChannelOutboundBuffer& in, int64_t attempted, int64_t result) {
  if (result < 0) [[unlikely]]
    return failedWrite(channel, "send", result);
  LoopMeter::countWritten(result);
  Removal removal(channel, in);
  removal.bytesLeft = result;
  removal.removeBytes();
  // A short write has filled the socket, so another would only fail.
  return {.socketFull = result < attempted};
}

WriteOutcome failedWrite(Channel& channel, std::string_view call, int64_t result) {
  if (result == -EAGAIN || result == -EINTR) return {.socketFull = result == -EAGAIN};
  return {socketFailure(call, channel.remoteAddress(), static_cast<int>(-result))};
}

void consumeRegion(Channel& channel, ChannelOutboundBuffer& in, FileRegion& region, int64_t count) {
  LoopMeter::countWritten(count);
  region.addTransferred(count);
  const Removal removal(channel, in);
  in.progress(count, region.remaining());
}

Throwable fileTooShort(const FileRegion& region) {
  return IOException(fmt::format("the file ends at {}, before its region does at {}", region.nextOffset(),
                                 region.position() + region.count()));
}

}  // namespace netty::internal
