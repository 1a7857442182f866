#include "netty_cpp/handler/codec/http2/internal/http2_stream_table.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "netty_cpp/transport/write_buffer_water_mark.h"

namespace netty::internal {
namespace {

using Change = Http2FrameStreamEvent::Type;

std::atomic<uint64_t> lastSerial = 0;

}  // namespace

Http2StreamTable::Http2StreamTable(Http2EventQueue& events) : events_(events), serial_(++lastSerial) {}

Http2SessionStream& Http2StreamTable::openForPeer(int32_t id) {
  const Ref<Http2SessionStream>& opened = streams_[id] = newStream();
  opened->open(id);
  opened->begun = true;
  events_.addChange(opened, Change::kOpened);
  return *opened;
}

void Http2StreamTable::openOwn(Http2SessionStream& stream, int32_t id) {
  stream.open(id);
  streams_[id] = stream;
  lastOwn_ = id;
}

void Http2StreamTable::close(Http2SessionStream& stream) {
  auto entry = streams_.extract(stream.id());
  Ref<Http2SessionStream> kept = entry ? std::move(entry.mapped()) : Ref(stream);
  latest_ = nullptr;
  stream.close();
  queuedBytes_ -= std::exchange(stream.queuedBytes, 0);
  while (!stream.writes.empty()) events_.addWriteToClosedStream(stream.writes.takeFront().promise);
  events_.addChange(std::move(kept), Change::kClosed);
}

void Http2StreamTable::report(Http2SessionStream& stream, Http2Error error, const std::string& why) {
  events_.addFailure(Http2FrameStreamException(stream, error, why));
}

std::vector<int32_t> Http2StreamTable::idsAbove(int32_t lastId) const {
  std::vector<int32_t> ids;
  for (const auto& [id, stream] : streams_) {
    if (id > lastId) ids.push_back(id);
  }
  std::ranges::sort(ids);
  return ids;
}

void Http2StreamTable::closeAll(int32_t lastId) {
  for (const int32_t id : idsAbove(lastId)) close(*find(id));
}

void Http2StreamTable::addQueuedBytes(Http2SessionStream& stream, int64_t count) {
  const WriteBufferWaterMark marks;
  stream.queuedBytes += count;
  queuedBytes_ += count;
  const bool writable = stream.isWritable() ? stream.queuedBytes <= marks.high() : stream.queuedBytes < marks.low();
  if (writable == stream.isWritable()) return;
  stream.setWritable(writable);
  events_.addChange(stream, Change::kWritability);
}

}  // namespace netty::internal
