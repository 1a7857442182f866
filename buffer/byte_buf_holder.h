// ByteBufHolder: a message whose payload is a ByteBuf, such as a piece of HTTP content or a WebSocket frame.
//
// A holder is counted, and owns its content. A second Ref to it shares the content's indexes too; duplicate() gives a
// holder with indexes of its own.

#pragma once

#include <string>
#include <utility>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class ByteBufHolder : public virtual ReferenceCounted {
 public:
  // The caller may move from it.
  virtual ByteBuf& content() = 0;
  virtual const ByteBuf& content() const = 0;

  // A holder like this one around other content. A subclass overrides it to keep its own type and fields.
  virtual Ref<ByteBufHolder> replace(ByteBuf content) const = 0;

  virtual Ref<ByteBufHolder> copy() const { return replace(content().copy()); }
  virtual Ref<ByteBufHolder> duplicate() const { return replace(content().duplicate()); }
  Ref<ByteBufHolder> retainedDuplicate() const { return duplicate(); }

  // The name of the class, and the content's indexes.
  std::string toString() const override;
};

class DefaultByteBufHolder : public virtual ByteBufHolder {
 public:
  explicit DefaultByteBufHolder(ByteBuf content) : content_(std::move(content)) {}

  ByteBuf& content() override { return content_; }
  const ByteBuf& content() const override { return content_; }
  Ref<ByteBufHolder> replace(ByteBuf content) const override;

  // Equal holders are of the same class, and have equal content.
  bool operator==(const DefaultByteBufHolder& other) const;

 private:
  ByteBuf content_;
};

}  // namespace netty
