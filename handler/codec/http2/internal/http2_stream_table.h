// Http2StreamTable holds the live streams of one session, and counts the data that waits in them. It tells the pipeline
// when a stream's life or writability changes. One thread at a time, but for newStream().
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http2/internal/http2_events.h"
#include "netty_cpp/handler/codec/http2/internal/http2_message_check.h"

namespace netty::internal {

class Http2SessionStream final : public Http2FrameStream {
 public:
  struct Write {
    std::optional<Http2Headers> headers;
    ByteBuf data;  // Unless there are headers.
    bool endStream;
    ChannelPromise promise;
  };

  explicit Http2SessionStream(uint64_t table) : table(table) {}

  // Gives an idle stream the id that it is to open with.
  void reserve(int32_t id) { id_.store(id, std::memory_order_release); }
  void open(int32_t id) {
    id_.store(id, std::memory_order_release);
    become(State::kOpen);
  }
  void endLocal() { become(state() == State::kOpen ? State::kHalfClosedLocal : State::kClosed); }
  void endRemote() { become(state() == State::kOpen ? State::kHalfClosedRemote : State::kClosed); }
  void close() { become(State::kClosed); }
  void setWritable(bool writable) { writable_ = writable; }
  // Queues a write of headers that nghttp2 has been given. nghttp2 has its own copy of the headers.
  void noteSubmittedHeaders(bool endStream, const ChannelPromise& promise) {
    writes.add(Http2Headers(), ByteBuf(), endStream, promise);
    submitted = headersWritten = true;
    endWritten = endStream;
  }

  const uint64_t table;  // The serial number of the Http2StreamTable that made the stream.
  // nghttp2 is given one write at a time, because it would let headers overtake the data before them.
  PooledQueue<Write> writes;
  Http2InboundMessage inbound;
  int64_t queuedBytes = 0;
  bool submitted = false;       // Whether nghttp2 has been given the first of the writes.
  bool dataDone = false;        // Whether the DATA frame on its way out is the last of what was submitted.
  bool headersWritten = false;  // Whether the application has written any.
  bool endWritten = false;      // Whether the application has written the end of the stream.
  bool resetAtEnd = false;      // Whether a RST_STREAM with NO_ERROR waits for the last write to be sent.
  bool begun = false;           // Whether the peer knows of the stream.

 private:
  void become(State state) { state_.store(state, std::memory_order_release); }
};

class Http2StreamTable {
 public:
  explicit Http2StreamTable(Http2EventQueue& events);

  // An idle stream, which is not in the table until it is opened.
  Ref<Http2SessionStream> newStream() const { return make<Http2SessionStream>(serial_); }
  bool hasMade(const Http2SessionStream& stream) const { return stream.table == serial_; }

  Http2SessionStream& openForPeer(int32_t id);
  void openOwn(Http2SessionStream& stream, int32_t id);
  // Fails the stream's writes and removes the stream, so that whatever nghttp2 says of it later is ignored.
  void close(Http2SessionStream& stream);
  // Reports an error of the stream to the pipeline. The stream stays open.
  void report(Http2SessionStream& stream, Http2Error error, const std::string& why);
  // Closes the streams with an id above `lastId`, in the order of their ids.
  void closeAll(int32_t lastId = 0);

  // Null unless the stream is live.
  Http2SessionStream* find(int32_t id) const {
    if (latest_ != nullptr && latest_->id() == id) return latest_;
    const auto found = streams_.find(id);
    return found == streams_.end() ? nullptr : latest_ = found->second.get();
  }
  // The ids of the live streams above `lastId`, in order.
  std::vector<int32_t> idsAbove(int32_t lastId) const;
  // The id of the newest stream that our side has opened.
  int32_t lastOwn() const { return lastOwn_; }
  bool isEmpty() const { return streams_.empty(); }

  // The count is negative for data that has been sent.
  void addQueuedBytes(Http2SessionStream& stream, int64_t count);
  int64_t queuedBytes() const { return queuedBytes_; }

 private:
  Http2EventQueue& events_;
  const uint64_t serial_;  // This tells the table's streams from those of other connections.
  std::unordered_map<int32_t, Ref<Http2SessionStream>, std::hash<int32_t>, std::equal_to<>,
                     PoolAllocator<std::pair<const int32_t, Ref<Http2SessionStream>>>>
      streams_;
  mutable Http2SessionStream* latest_ = nullptr;  // Each frame asks for its stream several times.
  int64_t queuedBytes_ = 0;
  int32_t lastOwn_ = 0;
};

}  // namespace netty::internal
