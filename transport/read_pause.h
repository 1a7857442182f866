// ReadPause stops a channel's reading for as long as it lives.
//
//   if (queue_.size() == kMaxQueued) pause_ = ctx.pauseReading();
//   ...
//   if (queue_.empty()) pause_.release();
//
// A channel reads when autoRead is on or read() was called, and no pause is held. So handlers cannot undo each other's
// pauses, and none of them has to touch autoRead. A read() during a pause waits for its end. When a pause ends and the
// channel wants input, a read() passes through the pipeline in a later task, which lets handlers that hold input go on.
//
// Ownership: it is move-only. It does not keep its channel alive, and may outlive it.
// Threads: any thread may take or release one. Neither runs a handler. Another thread's pause reaches the loop as a
// task, so one more read may come first.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {

class ChannelHandlerContext;

namespace internal {

class ReadGate;

// One claim on a channel's ReadGate, which ends with this object.
class ReadGateClaim {
 public:
  enum class Kind : uint8_t { kPause, kOverride, kQueuedInput };

  ReadGateClaim() noexcept = default;
  // `holder` is only ever compared.
  ReadGateClaim(ReadGate& gate, Kind kind, const ChannelHandlerContext* holder, int32_t bytes = 0);
  ReadGateClaim(ReadGateClaim&& other) noexcept { swap(other); }
  ReadGateClaim& operator=(ReadGateClaim other) noexcept {
    swap(other);
    return *this;
  }
  ~ReadGateClaim() { release(); }

  // False if it is default-made, released or moved from.
  explicit operator bool() const noexcept { return gate_ != nullptr; }
  void release() noexcept {
    if (gate_ != nullptr) end();
  }

 private:
  void end() noexcept;
  void swap(ReadGateClaim& other) noexcept {
    std::swap(gate_, other.gate_);
    std::swap(holder_, other.holder_);
    std::swap(bytes_, other.bytes_);
    std::swap(kind_, other.kind_);
  }

  ReadGate* gate_ = nullptr;  // Counted.
  const ChannelHandlerContext* holder_ = nullptr;
  int32_t bytes_ = 0;
  Kind kind_ = Kind::kPause;
};

}  // namespace internal

class [[nodiscard]] ReadPause : private internal::ReadGateClaim {
 public:
  ReadPause() noexcept = default;
  // For Channel and ChannelHandlerContext.
  ReadPause(internal::ReadGate& gate, const ChannelHandlerContext* holder)
      : ReadGateClaim(gate, Kind::kPause, holder) {}

  using ReadGateClaim::operator bool;
  using ReadGateClaim::release;
};

// For a handler that must read in order to finish, as a TLS handshake must. While this lives, pauses do not stop the
// transport, and turning autoRead off does not withdraw a read(). The handler still calls read() if autoRead is off,
// and must itself bound what it takes in. The rules of ownership and threads are those of ReadPause.
class [[nodiscard]] ReadPauseOverride : private internal::ReadGateClaim {
 public:
  ReadPauseOverride() noexcept = default;
  // For ChannelHandlerContext.
  explicit ReadPauseOverride(internal::ReadGate& gate) : ReadGateClaim(gate, Kind::kOverride, nullptr) {}

  using ReadGateClaim::operator bool;
  using ReadGateClaim::release;
};

}  // namespace netty
