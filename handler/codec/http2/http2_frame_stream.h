// Http2FrameStream, one stream of one connection, and the user event that tells of it. Any thread may ask it.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "netty_cpp/util/ref.h"

namespace netty {
namespace internal {

class Http2Children;

}  // namespace internal

class Http2FrameStream : public ReferenceCounted {
 public:
  enum class State : uint8_t { kIdle, kOpen, kHalfClosedLocal, kHalfClosedRemote, kClosed };

  // -1 until a stream of our own has had its first headers written.
  int32_t id() const { return id_; }
  // It may be ahead of the frames that have been delivered.
  State state() const { return state_; }
  // False from when over 64 KiB of its writes wait, until under 32 KiB do.
  bool isWritable() const { return writable_; }
  std::string toString() const override { return std::to_string(id()); }

 protected:
  Http2FrameStream() = default;

  std::atomic<int32_t> id_ = -1;
  std::atomic<State> state_ = State::kIdle;
  std::atomic<bool> writable_ = true;

 private:
  friend class internal::Http2Children;

  std::atomic<uint32_t> placeOfChild_ = 0;  // Where the stream's channel stands in its table, if it has one.
};

struct Http2FrameStreamEvent {
  // kOpened comes before the first frame of a stream that the peer or an upgrade opens. kClosed comes after the last
  // frame of any stream.
  enum class Type : uint8_t { kOpened, kClosed, kWritability };

  Ref<Http2FrameStream> stream;
  Type type;
};

}  // namespace netty
