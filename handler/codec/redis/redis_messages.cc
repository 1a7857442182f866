#include "netty_cpp/handler/codec/redis/redis_messages.h"

#include "absl/strings/escaping.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/util/format.h"

namespace netty {

std::string AbstractStringRedisMessage::toString() const {
  return fmt::format("{}[content={}]", internal::simpleTypeName(typeid(*this)), absl::Utf8SafeCEscape(content_));
}

std::string IntegerRedisMessage::toString() const { return fmt::format("IntegerRedisMessage[value={}]", value_); }

ArrayHeaderRedisMessage::ArrayHeaderRedisMessage(int64_t length) : length_(length) {
  if (length < -1) throw RedisCodecException(fmt::format("an array cannot have {} elements", length));
}

std::string ArrayHeaderRedisMessage::toString() const {
  return fmt::format("ArrayHeaderRedisMessage[length={}]", length_);
}

Ref<ArrayRedisMessage> ArrayRedisMessage::nullInstance() {
  Ref<ArrayRedisMessage> array = emptyInstance();
  array->null_ = true;
  return array;
}

Ref<ArrayRedisMessage> ArrayRedisMessage::emptyInstance() {
  return make<ArrayRedisMessage>(std::vector<Ref<RedisMessage>>());
}

std::string ArrayRedisMessage::toString() const {
  return null_ ? "NullArrayRedisMessage" : fmt::format("ArrayRedisMessage[children={}]", children_.size());
}

BulkStringHeaderRedisMessage::BulkStringHeaderRedisMessage(int32_t bulkStringLength) : length_(bulkStringLength) {
  if (length_ <= 0) throw RedisCodecException(fmt::format("bulkStringLength must be above 0, not {}", length_));
}

std::string BulkStringHeaderRedisMessage::toString() const {
  return fmt::format("BulkStringHeaderRedisMessage[bulkStringLength={}]", length_);
}

Ref<ByteBufHolder> DefaultBulkStringRedisContent::replace(ByteBuf content) const {
  return make<DefaultBulkStringRedisContent>(std::move(content));
}

Ref<LastBulkStringRedisContent> LastBulkStringRedisContent::emptyLastContent() {
  return make<DefaultLastBulkStringRedisContent>(Unpooled::emptyBuffer());
}

Ref<ByteBufHolder> DefaultLastBulkStringRedisContent::replace(ByteBuf content) const {
  return make<DefaultLastBulkStringRedisContent>(std::move(content));
}

Ref<FullBulkStringRedisMessage> FullBulkStringRedisMessage::nullInstance() {
  Ref<FullBulkStringRedisMessage> string = emptyInstance();
  string->null_ = true;
  return string;
}

Ref<FullBulkStringRedisMessage> FullBulkStringRedisMessage::emptyInstance() {
  return make<FullBulkStringRedisMessage>(Unpooled::emptyBuffer());
}

Ref<ByteBufHolder> FullBulkStringRedisMessage::replace(ByteBuf content) const {
  return null_ && !content.isReadable() ? nullInstance() : make<FullBulkStringRedisMessage>(std::move(content));
}

}  // namespace netty
