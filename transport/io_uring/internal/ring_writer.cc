#include "netty_cpp/transport/io_uring/internal/ring_writer.h"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <new>

#include "netty_cpp/transport/io_uring/internal/file_pipe.h"
#include "netty_cpp/transport/socket/internal/iov_array.h"

namespace netty::internal {
namespace {

// Whether the queue may wait for the end of the turn. Beyond this much, a system call of its own costs little.
bool isShort(Channel& channel, const ChannelOutboundBuffer& in) {
  constexpr int64_t kMaxBytes = 32 * 1024;
  const ChannelConfig& config = channel.config();
  const int64_t pending = in.totalPendingWriteBytes();
  const int64_t limit = config.getMaxPendingWriteBytes();
  return pending <= std::min<int64_t>(kMaxBytes, config.getWriteBufferHighWaterMark() / 2) &&
         (limit == 0 || pending <= limit / 16);
}

}  // namespace

// The arguments of a sendmsg request. They are held only while it is in flight, so that an idle channel has none.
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

RingWriter::RingWriter(Operation::Owner& owner) : operation_(owner) {}

RingWriter::~RingWriter() = default;

Throwable RingWriter::write(Ring& ring, Channel& channel, Socket& socket, ChannelOutboundBuffer& in) {
  channel.unsafe().assertOnLoop();
  if (isSending()) {
    if (isShort(channel, in)) return {};
    ring.end({&operation_});
  } else if (operation_.isInFlight() && hasResult_) {
    ring.cancel(operation_);  // A multishot poll goes on after it has found room.
  }
  WriteOutcome outcome = applyResult(channel, in);
  // A listener that closes the channel, or shuts its output down, empties the queue.
  for (int32_t spins = 0; !outcome.failure && !in.isEmpty(); ++spins) {
    // If the socket has room, the wait only lets the other channels have their turn.
    if (outcome.socketFull || (spins > 0 && spins >= channel.config().getWriteSpinCount())) {
      awaitRoom(ring, socket.fd());
      channel.unsafe().awaitWritable();
      break;
    }
    auto* region = in.current()->as<FileRegion>();
    if (region != nullptr && region->remaining() > 0) {
      if (!pipe_) pipe_ = std::make_unique<FilePipe>(operation_.owner(), *region);
      if (!pipe_->hasNews()) {
        if (!pipe_->isFilling()) pipe_->fill(ring, *region);
        break;
      }
      outcome = emptyPipe(channel, socket.fd(), in, *region);
    } else if (region == nullptr && !operation_.isInFlight() && isShort(channel, in)) {
      startSend(ring, socket.fd(), in);
      break;
    } else {
      outcome = writeOnce(channel, socket, in);
    }
  }
  return std::move(outcome.failure);
}

Throwable RingWriter::writeNow(Ring* ring, Channel& channel, Socket& socket, ChannelOutboundBuffer& in) {
  if (ring != nullptr) leave(*ring);
  if (Throwable failure = applyResult(channel, in).failure) return failure;
  return writeWhileRoom(channel, socket, in);
}

void RingWriter::startSend(Ring& ring, int fd, ChannelOutboundBuffer& in) {
  step_ = Step::kSend;
  const iovec piece = IovArray::onlyPieceOf(in);
  piece.iov_len > 0 ? ring.send(operation_, fd, piece) : startGatheredSend(ring, fd, in);
}

// This is not inlined, so that the array is on the stack only when it is needed.
[[gnu::noinline]] void RingWriter::startGatheredSend(Ring& ring, int fd, ChannelOutboundBuffer& in) {
  IovArray array;
  array.gather(in, IovArray::SmallPieces::kPointTo);
  if (array.pieces().size() <= 1) return ring.send(operation_, fd, array.size() == 0 ? iovec{} : array.pieces()[0]);
  try {
    gathered_ = std::make_unique<Gathered>(array.pieces());
  } catch (const std::bad_alloc&) {
    return ring.send(operation_, fd, array.pieces()[0]);
  }
  ring.sendmsg(operation_, fd, gathered_->header);
}

WriteOutcome RingWriter::emptyPipe(Channel& channel, int fd, ChannelOutboundBuffer& in, FileRegion& region) {
  const int32_t sent = pipe_->emptyInto(fd);
  if (sent < 0) return failedWrite(channel, "splice", sent);
  if (sent == 0) return {fileTooShort(region)};
  if (sent == region.remaining()) pipe_.reset();
  consumeRegion(channel, in, region, sent);
  return {};
}

void RingWriter::awaitRoom(Ring& ring, int fd) {
  if (operation_.isInFlight()) return;  // The end of the poll before this one is a result too.
  step_ = Step::kAwaitRoom;
  // A poll always reports POLLRDHUP too, so single ones would end at once for ever after the peer's shutdown.
  ring.poll(operation_, fd, POLLOUT, peerHasShutDown_ ? Ring::Shots::kMany : Ring::Shots::kOne);
}

void RingWriter::record(Operation& operation, int32_t result) noexcept {
  if (&operation == &operation_ && step_ == Step::kSend) {
    result_ = result;
    hasSent_ = true;
    gathered_.reset();
  } else if (&operation == &operation_ && result > 0) {
    peerHasShutDown_ |= (result & POLLRDHUP) != 0;
    if (operation_.isInFlight() && (result & (POLLOUT | POLLERR | POLLHUP)) == 0) return;
  }
  hasResult_ = true;
}

WriteOutcome RingWriter::applyResult(Channel& channel, ChannelOutboundBuffer& in) {
  hasResult_ = false;
  if (!std::exchange(hasSent_, false)) return {};
  // After a short send, the next one finds out whether the socket is full.
  return applySend(channel, in, result_, result_);
}

void RingWriter::leave(Ring& ring) {
  ring.end({&operation_});
  gathered_.reset();
  if (pipe_) ring.abandon(std::move(pipe_));
}

}  // namespace netty::internal
