// The messages of RESP2, the protocol of Redis. Their strings hold the bytes that were sent, whether UTF-8 or not.
//
// Without the aggregators, an array is an ArrayHeaderRedisMessage followed by its elements. A bulk string is a
// BulkStringHeaderRedisMessage, any number of BulkStringRedisContent and a LastBulkStringRedisContent or, if it is
// empty or null, one FullBulkStringRedisMessage.
//
// They are counted. They may move between threads, but only one may use their content at a time.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class RedisCodecException : public CodecException {
 public:
  using CodecException::CodecException;
};

// An enumerator's value is the byte that opens such a message. An inline command opens with any other.
enum class RedisMessageType : char {
  kInlineCommand = 0,
  kSimpleString = '+',
  kError = '-',
  kInteger = ':',
  kBulkString = '$',
  kArrayHeader = '*',
};

class RedisMessage : public virtual ReferenceCounted {
 protected:
  RedisMessage() = default;
};

// One line of text.
class AbstractStringRedisMessage : public RedisMessage {
 public:
  const std::string& content() const { return content_; }
  std::string toString() const override;

 protected:
  explicit AbstractStringRedisMessage(std::string content) : content_(std::move(content)) {}

 private:
  const std::string content_;
};

class SimpleStringRedisMessage final : public AbstractStringRedisMessage {
 public:
  explicit SimpleStringRedisMessage(std::string content) : AbstractStringRedisMessage(std::move(content)) {}
};

class ErrorRedisMessage final : public AbstractStringRedisMessage {
 public:
  explicit ErrorRedisMessage(std::string content) : AbstractStringRedisMessage(std::move(content)) {}
};

// A command as a person types it, not split into words.
class InlineCommandRedisMessage final : public AbstractStringRedisMessage {
 public:
  explicit InlineCommandRedisMessage(std::string content) : AbstractStringRedisMessage(std::move(content)) {}
};

class IntegerRedisMessage final : public RedisMessage {
 public:
  explicit IntegerRedisMessage(int64_t value) : value_(value) {}

  int64_t value() const { return value_; }
  std::string toString() const override;

 private:
  const int64_t value_;
};

class ArrayHeaderRedisMessage : public RedisMessage {
 public:
  // -1 stands for a null array. Throws RedisCodecException for less.
  explicit ArrayHeaderRedisMessage(int64_t length);

  int64_t length() const { return length_; }
  bool isNull() const { return length_ < 0; }
  std::string toString() const override;

 private:
  const int64_t length_;
};

class ArrayRedisMessage : public RedisMessage {
 public:
  // Java's constants. Each is a new object, so that threads share no count.
  static Ref<ArrayRedisMessage> nullInstance();
  static Ref<ArrayRedisMessage> emptyInstance();

  explicit ArrayRedisMessage(std::vector<Ref<RedisMessage>> children) : children_(std::move(children)) {}

  const std::vector<Ref<RedisMessage>>& children() const { return children_; }
  bool isNull() const { return null_; }
  std::string toString() const override;

 private:
  const std::vector<Ref<RedisMessage>> children_;
  bool null_ = false;
};

class BulkStringHeaderRedisMessage : public RedisMessage {
 public:
  // Throws RedisCodecException unless the length is above 0.
  explicit BulkStringHeaderRedisMessage(int32_t bulkStringLength);

  int32_t bulkStringLength() const { return length_; }
  std::string toString() const override;

 private:
  const int32_t length_;
};

// A piece of a bulk string. A decoded one shares the bytes that were read. Where a string is cut means nothing.
class BulkStringRedisContent : public RedisMessage, public ByteBufHolder {
 public:
  ByteBuf& content() final { return content_; }
  const ByteBuf& content() const final { return content_; }

 protected:
  explicit BulkStringRedisContent(ByteBuf&& content) : content_(std::move(content)) {}

 private:
  ByteBuf content_;
};

class DefaultBulkStringRedisContent : public BulkStringRedisContent {
 public:
  explicit DefaultBulkStringRedisContent(ByteBuf content) : BulkStringRedisContent(std::move(content)) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

class LastBulkStringRedisContent : public BulkStringRedisContent {
 public:
  static Ref<LastBulkStringRedisContent> emptyLastContent();

 protected:
  using BulkStringRedisContent::BulkStringRedisContent;
};

class DefaultLastBulkStringRedisContent final : public LastBulkStringRedisContent {
 public:
  explicit DefaultLastBulkStringRedisContent(ByteBuf content) : LastBulkStringRedisContent(std::move(content)) {}

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
};

class FullBulkStringRedisMessage : public LastBulkStringRedisContent {
 public:
  static Ref<FullBulkStringRedisMessage> nullInstance();
  static Ref<FullBulkStringRedisMessage> emptyInstance();

  explicit FullBulkStringRedisMessage(ByteBuf content) : LastBulkStringRedisContent(std::move(content)) {}

  bool isNull() const { return null_; }
  // A null string stays null, unless it is given some bytes.
  Ref<ByteBufHolder> replace(ByteBuf content) const override;

 private:
  bool null_ = false;
};

}  // namespace netty
