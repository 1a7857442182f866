#include "netty_cpp/buffer/byte_buf_holder.h"

#include <typeinfo>

#include "netty_cpp/util/internal/type_cast.h"

namespace netty {

std::string ByteBufHolder::toString() const {
  return internal::simpleTypeName(typeid(*this)) + "(" + content().toString() + ")";
}

Ref<ByteBufHolder> DefaultByteBufHolder::replace(ByteBuf content) const {
  return make<DefaultByteBufHolder>(std::move(content));
}

bool DefaultByteBufHolder::operator==(const DefaultByteBufHolder& other) const {
  return typeid(*this) == typeid(other) && content_ == other.content_;
}

}  // namespace netty
