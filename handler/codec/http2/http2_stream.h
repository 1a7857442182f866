// Http2Stream, one stream of an Http2Connection, with what the application keeps for it.
//
//   const auto key = connection->newKey<Call>();
//   connection->stream(id)->setProperty(key, Call(...));
//   if (Call* call = stream.getProperty(key)) ...
//
// A Ref keeps a stream valid after it has closed. Its properties go once the listeners have heard onStreamRemoved(), so
// a property may hold the stream. Threads: the handler's executor only.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http2/http2_frame_stream.h"

namespace netty {
namespace internal {

class Http2ConnectionModel;

}  // namespace internal

// Http2Connection::newKey() makes one. It is a value.
template <class T>
class Http2PropertyKey {
 private:
  friend class Http2Connection;
  friend class Http2Stream;

  explicit Http2PropertyKey(uint64_t serial) : serial_(serial) {}

  uint64_t serial_;  // No other key has it, on any connection.
};

class Http2Stream final : public ReferenceCounted {
 public:
  using State = Http2FrameStream::State;

  // For the library. The connection's own stream, whose id is 0, has no Http2FrameStream.
  Http2Stream(int32_t id, Ref<Http2FrameStream> frameStream, State state)
      : frameStream_(std::move(frameStream)), id_(id), state_(state) {}

  int32_t id() const { return id_; }
  // As the frames that have been delivered and sent leave it.
  State state() const { return state_; }
  bool isResetSent() const { return resetSent_; }
  // Interim responses do not count.
  bool isHeadersSent() const { return blocksSent_ > 0; }
  bool isTrailersSent() const { return blocksSent_ > 1; }
  bool isHeadersReceived() const { return blocksReceived_ > 0; }
  bool isTrailersReceived() const { return blocksReceived_ > 1; }
  std::string toString() const override { return std::to_string(id_); }

  // Null if there is none. The pointer is valid until the property is replaced or removed.
  template <class T>
  T* getProperty(const Http2PropertyKey<T>& key) const {
    for (const auto& [serial, value] : properties_) {
      if (serial == key.serial_) return static_cast<T*>(value.get());
    }
    return nullptr;
  }
  // Both give the value that was there. A stream that has been removed keeps no value.
  template <class T>
  std::optional<T> setProperty(const Http2PropertyKey<T>& key, std::type_identity_t<T> value) {
    std::optional<T> former = removeProperty(key);
    if (isRemoved_) return former;
    Value boxed(new T(std::move(value)), [](void* box) { delete static_cast<T*>(box); });
    properties_.emplace_back(key.serial_, std::move(boxed));
    return former;
  }
  template <class T>
  std::optional<T> removeProperty(const Http2PropertyKey<T>& key) {
    T* value = getProperty(key);
    if (value == nullptr) return std::nullopt;
    std::optional<T> former(std::move(*value));
    std::erase_if(properties_, [&](const auto& property) { return property.first == key.serial_; });
    return former;
  }

 private:
  friend class internal::Http2ConnectionModel;
  using Value = std::unique_ptr<void, void (*)(void*)>;

  void endProperties() {
    isRemoved_ = true;
    std::exchange(properties_, {}).clear();
  }

  const Ref<Http2FrameStream> frameStream_;
  std::vector<std::pair<uint64_t, Value>> properties_;
  // What the listener has been given and has not consumed, and how much of the window that stands for. The two differ
  // if the data was decompressed on the way.
  int64_t unconsumed_ = 0;
  int64_t unconsumedOnWire_ = 0;
  const int32_t id_;
  State state_;
  uint8_t blocksSent_ = 0;
  uint8_t blocksReceived_ = 0;
  bool resetSent_ = false;
  bool isRemoved_ = false;
};

// It returns whether to go on.
using Http2StreamVisitor = std::function<bool(Http2Stream& stream)>;

}  // namespace netty
