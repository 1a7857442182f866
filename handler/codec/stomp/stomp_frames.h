// STOMP's frames. One frame is this sequence, or one StompFrame:
//
//   StompHeadersSubframe, any number of StompContentSubframe, LastStompContentSubframe
//
// Create them with make<Default...>(). They may move between threads, but only one may use them at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/decoder_result.h"
#include "netty_cpp/handler/codec/stomp/stomp_headers.h"

namespace netty {

// kUnknown stands only in a frame that failed to decode.
enum class StompCommand : uint8_t {
  kStomp,
  kConnect,
  kConnected,
  kSend,
  kSubscribe,
  kUnsubscribe,
  kAck,
  kNack,
  kBegin,
  kAbort,
  kCommit,
  kDisconnect,
  kMessage,
  kReceipt,
  kError,
  kUnknown,
};

// As in "SEND".
std::string_view nameOf(StompCommand command);
// The reverse. It gives kUnknown for any other text.
StompCommand stompCommandOf(std::string_view name);

class StompSubframe : public virtual ReferenceCounted {
 public:
  const DecoderResult& decoderResult() const { return decoderResult_; }
  void setDecoderResult(DecoderResult result) { decoderResult_ = std::move(result); }

 protected:
  StompSubframe() = default;

 private:
  DecoderResult decoderResult_;
};

class StompHeadersSubframe : public virtual StompSubframe {
 public:
  StompCommand command() const { return command_; }
  StompHeaders& headers() { return headers_; }
  const StompHeaders& headers() const { return headers_; }
  std::string toString() const override;

 protected:
  StompHeadersSubframe(StompCommand command, StompHeaders&& headers)
      : command_(command), headers_(std::move(headers)) {}

 private:
  const StompCommand command_;
  StompHeaders headers_;
};

class DefaultStompHeadersSubframe : public StompHeadersSubframe {
 public:
  explicit DefaultStompHeadersSubframe(StompCommand command, StompHeaders headers = {})
      : StompHeadersSubframe(command, std::move(headers)) {}
};

// A piece of a body. A decoded one shares the bytes that were read. Where a body is cut means nothing.
class StompContentSubframe : public virtual StompSubframe, public ByteBufHolder {
 public:
  ByteBuf& content() final { return content_; }
  const ByteBuf& content() const final { return content_; }

 protected:
  explicit StompContentSubframe(ByteBuf&& content) : content_(std::move(content)) {}

  // For replace(): gives the new subframe this one's decoderResult().
  Ref<ByteBufHolder> withSameResult(Ref<StompContentSubframe> other) const;

 private:
  ByteBuf content_;
};

class DefaultStompContentSubframe : public StompContentSubframe {
 public:
  explicit DefaultStompContentSubframe(ByteBuf content) : StompContentSubframe(std::move(content)) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

class LastStompContentSubframe : public StompContentSubframe {
 public:
  // Java's EMPTY_LAST_CONTENT. Each is a new object, so that threads share no count.
  static Ref<LastStompContentSubframe> emptyLastContent();

 protected:
  explicit LastStompContentSubframe(ByteBuf&& content) : StompContentSubframe(std::move(content)) {}
};

class DefaultLastStompContentSubframe : public LastStompContentSubframe {
 public:
  explicit DefaultLastStompContentSubframe(ByteBuf content) : LastStompContentSubframe(std::move(content)) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

class StompFrame : public StompHeadersSubframe, public LastStompContentSubframe {
 public:
  std::string toString() const override;

 protected:
  StompFrame(StompCommand command, ByteBuf&& content, StompHeaders&& headers)
      : StompHeadersSubframe(command, std::move(headers)), LastStompContentSubframe(std::move(content)) {}
};

class DefaultStompFrame : public StompFrame {
 public:
  // Without `content`, it has an empty buffer that can grow.
  explicit DefaultStompFrame(StompCommand command, ByteBuf content = Unpooled::buffer(0), StompHeaders headers = {})
      : StompFrame(command, std::move(content), std::move(headers)) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

}  // namespace netty
