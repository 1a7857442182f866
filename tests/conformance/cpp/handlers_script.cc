#include "netty_cpp/tests/conformance/cpp/handlers_script.h"

#include <chrono>
#include <deque>
#include <sstream>

#include "absl/strings/str_split.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/handler/codec/compression/zlib_decoder.h"
#include "netty_cpp/handler/codec/http/http_chunked_input.h"
#include "netty_cpp/handler/logging/logging_handler.h"
#include "netty_cpp/handler/stream/chunked_file.h"
#include "netty_cpp/handler/stream/chunked_stream.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/handler/timeout/read_timeout_handler.h"
#include "netty_cpp/handler/timeout/write_timeout_handler.h"
#include "netty_cpp/handler/traffic/channel_traffic_shaping_handler.h"
#include "netty_cpp/handler/traffic/global_traffic_shaping_handler.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {

// Stands for a peer that does not read, by keeping flushes back.
class HandlersScript::Valve final : public ChannelHandler {
 public:
  explicit Valve(const HandlersScript& script) : script_(script) {}
  void flush(ChannelHandlerContext& ctx) override {
    if (!script_.stalled_) ctx.flush();
  }

 private:
  const HandlersScript& script_;
};

class HandlersScript::ListedInput final : public ChunkedInput {
 public:
  ListedInput(const HandlersScript& script, const std::string& list)
      : script_(script), chunks_(absl::StrSplit(list, ',', absl::SkipEmpty())) {}

  bool isEndOfInput() override { return chunks_.empty(); }
  void close() override { script_.note("input closed"); }
  int64_t progress() const override { return progress_; }

  Message readChunk(ByteBufAllocator&) override {
    for (; !chunks_.empty() && chunks_.front() == "?" && gapsPassed_ < script_.resumes_; ++gapsPassed_)
      chunks_.pop_front();
    if (chunks_.empty() || chunks_.front() == "?") return {};
    if (chunks_.front() == "!") throw IOException("scripted");
    const std::string bytes = unescapeBytes(chunks_.front());
    chunks_.pop_front();
    progress_ += std::ssize(bytes);
    return Unpooled::copiedBuffer(bytes);
  }

 private:
  const HandlersScript& script_;
  std::deque<std::string> chunks_;
  int32_t gapsPassed_ = 0;
  int64_t progress_ = 0;
};

namespace {

const bool kHandlersRegistered = registerFamily<HandlersScript>("handlers");

}  // namespace

Ref<ChannelHandler> HandlersScript::makeHandler(const Step& words) {
  const std::string& kind = words[0];
  const auto millis = [&](size_t index) { return std::chrono::milliseconds(words.number(index)); };
  if (kind == "idle") return make<IdleStateHandler>(words.size() > 4, millis(1), millis(2), millis(3));
  if (kind == "readTimeout") return make<ReadTimeoutHandler>(millis(1));
  if (kind == "writeTimeout") return make<WriteTimeoutHandler>(millis(1));
  if (kind == "shaper") return make<ChannelTrafficShapingHandler>(words.number(1), words.number(2), millis(3));
  if (kind == "globalShaper") {
    return make<GlobalTrafficShapingHandler>(embedded().eventLoop(), words.number(1), words.number(2), millis(3));
  }
  if (kind == "chunked") return make<ChunkedWriteHandler>();
  if (kind == "logging") return make<LoggingHandler>();
  if (kind == "gunzip") return make<ZlibDecoder>(ZlibWrapper::kGzip);
  if (kind == "valve") return make<Valve>(*this);
  return HttpScript::makeHandler(words);
}

Message HandlersScript::makeMessage(const std::string& word) {
  const auto [kind, rest] = std::pair<std::string, std::string>(absl::StrSplit(word, absl::MaxSplits(':', 1)));
  if (kind == "holder") return make<DefaultHttpContent>(Unpooled::copiedBuffer(unescapeBytes(rest)));
  if (kind == "input") return make<ListedInput>(*this, rest);
  if (kind == "httpInput") return make<HttpChunkedInput>(make<ListedInput>(*this, rest));
  if (kind == "stream") return make<ChunkedStream>(std::make_unique<std::istringstream>(unescapeBytes(rest)), 4);
  if (kind == "chunkedFile") return make<ChunkedFile>(sampleFile(), 1, std::stoi(rest), 4);
  if (kind != "composite") return HttpScript::makeMessage(word);
  CompositeByteBuf whole = Unpooled::compositeBuffer();
  for (const std::string& part : std::vector<std::string>(absl::StrSplit(rest, ','))) {
    whole.addComponent(true, Unpooled::copiedBuffer(unescapeBytes(part)));
  }
  return whole;
}

std::string HandlersScript::describe(const Message& msg) {
  return msg.is<ChunkedInput>() ? "(input)" : HttpScript::describe(msg);
}

std::string HandlersScript::describeEvent(const Message& event) {
  return event.is<IdleStateEvent>() ? event.as<IdleStateEvent>()->toString() : HttpScript::describeEvent(event);
}

void HandlersScript::onWritabilityChanged() { trace(fmt::format("writable {}", embedded().isWritable())); }

void HandlersScript::perform(const Step& step) {
  const std::string& verb = step[0];
  if (step.target() == "pool") {
    if (!pool_) pool_ = makePoolSteps(embedded().eventLoop());
    pool_->run(step);
  } else if (verb == "ifOpen") {
    if (embedded().isOpen()) perform(step.slice(1));
  } else if (verb == "stall") {
    stalled_ = step.flag(1);
    if (!stalled_) pipeline().context("valve")->flush();
  } else if (verb == "resume") {
    ++resumes_;
    pipeline().get<ChunkedWriteHandler>()->resumeTransfer();
  } else if (verb == "outVoid") {
    pipeline().writeAndFlush(makeMessage(step[1]), embedded().voidPromise());
  } else if (verb == "outWithProgress") {
    const ChannelProgressivePromise promise = embedded().newProgressivePromise();
    promise.addProgressListener([this](const auto&, int64_t progress, int64_t total) {
      note(fmt::format("progress {} of {}", progress, total));
    });
    promise.addListener([this](const auto& future) { note("written " + outcomeOf(future)); });
    pipeline().writeAndFlush(makeMessage(step[1]), promise);
  } else if (verb == "writeCancelled") {
    pipeline().write(makeMessage(step[1])).cancel();
  } else if (verb == "waterMarks") {
    embedded().config().setWriteBufferWaterMark({step.integer(1), step.integer(2)});
  } else if (verb == "resetRead" || verb == "resetWrite") {
    const auto idle = pipeline().get<IdleStateHandler>();
    verb == "resetRead" ? idle->resetReadTimeout() : idle->resetWriteTimeout();
  } else if (verb == "traffic") {
    const TrafficCounter& counter = pipeline().get<AbstractTrafficShapingHandler>()->trafficCounter();
    trace(fmt::format("read {} written {} reading={}", counter.cumulativeReadBytes(), counter.cumulativeWrittenBytes(),
                      embedded().channel().isAutoReading()));
  } else {
    HttpScript::perform(step);
  }
}

}  // namespace netty::conformance
