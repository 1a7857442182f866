// ChunkedInput, a source of any size that ChunkedWriteHandler writes piece by piece. Create one with make<T>().
// Once it has been written, only that handler's executor may use it.
#pragma once

#include <cstdint>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class ChunkedInput : public virtual ReferenceCounted {
 public:
  virtual bool isEndOfInput() = 0;
  // A null message if there is nothing for now: the transfer then waits for ChunkedWriteHandler::resumeTransfer().
  virtual Message readChunk(ByteBufAllocator& allocator) = 0;
  // Called once, however the transfer ends.
  virtual void close() {}

  // The total, or -1 if it is not known, and how much of it has been read.
  virtual int64_t length() const { return -1; }
  virtual int64_t progress() const = 0;
};

}  // namespace netty
