#include "netty_cpp/transport/message.h"

#include "netty_cpp/buffer/byte_buf_holder.h"
#include "netty_cpp/buffer/composite_byte_buf.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {
namespace internal {
namespace {

using CountedRef = Ref<ReferenceCounted>;

void shareCounted(MessageStorage& from, MessageStorage& to) {
  const CountedRef& object = from.get<CountedRef>();
  const auto* holder = object.as<ByteBufHolder>();
  ::new (to.bytes) CountedRef(holder != nullptr ? CountedRef(holder->duplicate()) : object);
}

}  // namespace

constinit const MessageType kByteBufMessage = {
    .type = &typeid(ByteBuf),
    .destroy = nullptr,  // Message does it inline.
    .share = [](MessageStorage& from, MessageStorage& to) { ::new (to.bytes) ByteBuf(from.get<ByteBuf>().retain()); },
    .throwPointer = nullptr,
    .toString = [](MessageStorage& storage) { return storage.get<ByteBuf>().toString(); },
    .address = nullptr,
};

constinit const MessageType kCompositeMessage = MessageValue<CompositeByteBuf>::describe();

constinit const MessageType kCountedMessage = {
    .type = &typeid(ReferenceCounted),
    .destroy = [](MessageStorage& storage) noexcept { storage.get<CountedRef>().~CountedRef(); },
    .share = shareCounted,
    .throwPointer = nullptr,
    .toString = [](MessageStorage& storage) { return storage.get<CountedRef>()->toString(); },
    .address = nullptr,
};

void throwNullMessage() { throw NullPointerException("the message is null: default-made or moved from"); }

}  // namespace internal

Message::Message(CompositeByteBuf&& buffer) : type_(&internal::kCompositeMessage), storage_() {
  internal::MessageValue<CompositeByteBuf>::store(storage_, std::move(buffer));
}

CompositeByteBuf& Message::composite() noexcept { return internal::MessageValue<CompositeByteBuf>::get(storage_); }

void Message::join() { *this = composite().join(); }

Message Message::retain() const {
  Message other;
  if (type_ == nullptr) return other;
  if (type_->share == nullptr) {
    throw UnsupportedOperationException("cannot retain a message of the move-only type " + internal::typeName(type()));
  }
  type_->share(const_cast<Message*>(this)->storage_, other.storage_);
  other.type_ = type_;
  return other;
}

const std::type_info& Message::type() const noexcept {
  if (const auto* object = as<ReferenceCounted>()) return typeid(*object);
  return type_ != nullptr ? *type_->type : typeid(void);
}

std::string Message::toString() const {
  if (type_ == nullptr) return "null";
  if (const auto* text = as<std::string>()) return *text;
  if (type_->toString == nullptr) return internal::simpleTypeName(type());
  return type_->toString(const_cast<Message*>(this)->storage_);
}

void Message::failCast(const std::type_info& wanted) const {
  throw ClassCastException("cannot take a " + internal::typeName(wanted) + " from a message that holds " +
                           (type_ != nullptr ? "a " + internal::typeName(type()) : "nothing"));
}

}  // namespace netty
