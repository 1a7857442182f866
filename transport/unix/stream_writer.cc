#include "netty_cpp/transport/unix/stream_writer.h"

#include <cerrno>

#include "netty_cpp/transport/unix/iov_array.h"
#include "netty_cpp/transport/unix/socket.h"
#include "netty_cpp/transport/unix/system_calls.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// Small enough that one file does not keep the loop from its other channels.
constexpr int64_t kMaxFileBytesPerCall = int64_t{1} << 20;

struct Sent {
  int64_t attempted;
  int64_t result;
};

// Not inline, so that the array is off the stack when listeners run.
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
  consumeRegion(in, region, result);
  return {.socketFull = result < attempted};
}

}  // namespace

void checkFileRegion(const Message& msg) {
  if (msg.is<FileRegion>()) return;
  throw UnsupportedOperationException("a socket writes ByteBufs and FileRegions, and no encoder turned this " +
                                      typeName(msg.type()) + " into one");
}

WriteOutcome writeOnce(Channel& channel, Socket& socket, ChannelOutboundBuffer& in) {
  if (auto* region = in.current()->as<FileRegion>()) [[unlikely]]
    return sendRegion(channel, socket.fd(), in, *region);
  const auto [attempted, result] = sendGathered(socket.fd(), in);
  return applySend(channel, in, attempted, result);
}

WriteOutcome failedWrite(Channel& channel, std::string_view call, int64_t result) {
  if (result == -EAGAIN || result == -EINTR) return {.socketFull = result == -EAGAIN};
  return {socketFailure(call, channel.remoteAddress(), static_cast<int>(-result))};
}

void consumeRegion(ChannelOutboundBuffer& in, FileRegion& region, int64_t count) {
  LoopMeter::countWritten(count);
  region.addTransferred(count);
  in.progress(count, region.remaining());
}

Throwable fileTooShort(const FileRegion& region) {
  return IOException(fmt::format("the file ends at {}, before its region does at {}", region.nextOffset(),
                                 region.position() + region.count()));
}

}  // namespace netty::internal
