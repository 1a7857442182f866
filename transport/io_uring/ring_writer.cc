#include "netty_cpp/transport/io_uring/ring_writer.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "netty_cpp/transport/unix/iov_array.h"
#include "netty_cpp/transport/unix/socket.h"
#include "netty_cpp/transport/unix/stream_writer.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

// Pooled, and held only while in flight, so that an idle channel has none.
struct RingWriter::Gathered : Pooled {
  explicit Gathered(std::span<const iovec> from)
      : pieces(ByteBufAllocator::defaultAllocator().buffer(static_cast<int32_t>(from.size_bytes()))) {
    header.msg_iov = reinterpret_cast<iovec*>(pieces.writableSpan().data());
    header.msg_iovlen = from.size();
    pieces.writeBytes(std::as_bytes(from));
  }

  ByteBuf pieces;
  msghdr header{};
};

struct RingWriter::Pipe {
  static constexpr int32_t kSize = 256 * 1024;

  Pipe() {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw IOException("pipe2()", {errno, std::generic_category()});
    output = FileDescriptor(ends[0]);
    input = FileDescriptor(ends[1]);
    ::fcntl(ends[1], F_SETPIPE_SZ, kSize);  // If that is refused, each splice just moves less.
  }

  FileDescriptor input;
  FileDescriptor output;
  int32_t held = 0;
};

RingWriter::RingWriter(Operation::Owner& owner) : operation_(owner) {}

RingWriter::~RingWriter() = default;

void RingWriter::start(Ring& ring, int fd, ChannelOutboundBuffer& in) {
  if (std::exchange(socketFull_, false)) {
    step_ = Step::kAwaitRoom;
    // A poll always reports POLLRDHUP too, so single ones would end at once for ever after the peer's shutdown.
    ring.poll(operation_, fd, POLLOUT, Ring::Shots::kMany);
  } else if (const iovec piece = IovArray::onlyPieceOf(in); piece.iov_len > 0) {
    step_ = Step::kSend;
    ring.send(operation_, fd, piece);
  } else if (const auto* region = in.current()->as<FileRegion>()) {
    startSplice(ring, fd, *region);
  } else {
    startSend(ring, fd, in);
  }
}

// Not inline, so that the array is on the stack only when it is needed.
[[gnu::noinline]] void RingWriter::startSend(Ring& ring, int fd, ChannelOutboundBuffer& in) {
  step_ = Step::kSend;
  IovArray array;
  array.gather(in, IovArray::SmallPieces::kPointTo);
  if (array.pieces().size() <= 1) return ring.send(operation_, fd, array.size() == 0 ? iovec{} : array.pieces()[0]);
  gathered_ = std::make_unique<Gathered>(array.pieces());
  ring.sendmsg(operation_, fd, gathered_->header);
}

void RingWriter::startSplice(Ring& ring, int fd, const FileRegion& region) {
  if (!pipe_) pipe_ = std::make_unique<Pipe>();
  step_ = pipe_->held > 0 ? Step::kDrainPipe : Step::kFillPipe;
  if (step_ == Step::kDrainPipe) return ring.splice(operation_, pipe_->output.intValue(), -1, fd, pipe_->held);
  const auto count = static_cast<int32_t>(std::min<int64_t>(region.remaining(), Pipe::kSize));
  ring.splice(operation_, region.fd(), region.nextOffset(), pipe_->input.intValue(), count);
}

void RingWriter::record(int32_t result) {
  if (step_ == Step::kAwaitRoom && operation_.isInFlight() && (result & (POLLOUT | POLLERR | POLLHUP)) == 0) return;
  result_ = result;
  hasResult_ = true;
  gathered_.reset();
}

Throwable RingWriter::applyResult(Channel& channel, ChannelOutboundBuffer& in) {
  if (!std::exchange(hasResult_, false) || step_ == Step::kAwaitRoom || result_ == -ECANCELED || result_ == -EINTR)
    return {};
  // A splice does not wait for room by itself.
  socketFull_ = result_ == -EAGAIN;
  if (socketFull_) return {};
  if (result_ < 0) return socketFailure(step_ == Step::kSend ? "send" : "splice", channel.remoteAddress(), -result_);
  if (step_ == Step::kSend) {
    LoopMeter::countWritten(result_);
    in.removeBytes(result_);
    return {};
  }
  FileRegion& region = *in.current()->as<FileRegion>();
  if (step_ == Step::kFillPipe && region.remaining() > 0) {
    pipe_->held = result_;
    return result_ == 0 ? fileTooShort(region) : Throwable();
  }
  pipe_->held -= result_;
  if (region.remaining() == result_) pipe_.reset();
  consumeRegion(in, region, result_);
  return {};
}

void RingWriter::reset() {
  hasResult_ = socketFull_ = false;
  pipe_.reset();
}

}  // namespace netty::internal
