// HttpAttribute: a form's field that is no file. It is Netty's multipart Attribute, a name that a channel's attributes
// have here. Ownership and threads are as for HttpData.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/multipart/http_data.h"

namespace netty {

class HttpAttribute : public HttpData {
 public:
  HttpAttribute(std::string name, int64_t definedSize, Charset charset, HttpDataStorage storage)
      : HttpData(std::move(name), charset, definedSize, std::move(storage)) {}

  HttpDataType getHttpDataType() const final { return HttpDataType::kAttribute; }
  // The text is UTF-8, and the content is in getCharset().
  std::string getValue() const { return getString(); }
  void setValue(std::string_view value);

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
  // "name=value".
  std::string toString() const override { return getName() + "=" + getValue(); }
};

class MemoryAttribute : public HttpAttribute {
 public:
  explicit MemoryAttribute(std::string name, int64_t definedSize = 0, Charset charset = Charset::kUtf8)
      : HttpAttribute(std::move(name), definedSize, charset, {}) {}
  MemoryAttribute(std::string name, std::string_view value, Charset charset = Charset::kUtf8)
      : MemoryAttribute(std::move(name), 0, charset) {
    setValue(value);
  }
};

class DiskAttribute : public HttpAttribute {
 public:
  explicit DiskAttribute(std::string name, int64_t definedSize = 0, Charset charset = Charset::kUtf8,
                         std::string baseDir = {})
      : HttpAttribute(std::move(name), definedSize, charset, {HttpDataStorage::kDisk, std::move(baseDir)}) {}
  DiskAttribute(std::string name, std::string_view value, Charset charset = Charset::kUtf8, std::string baseDir = {})
      : DiskAttribute(std::move(name), 0, charset, std::move(baseDir)) {
    setValue(value);
  }
};

// In memory up to `limitSize` bytes.
class MixedAttribute : public HttpAttribute {
 public:
  MixedAttribute(std::string name, int64_t limitSize) : MixedAttribute(std::move(name), 0, limitSize) {}
  MixedAttribute(std::string name, int64_t definedSize, int64_t limitSize, Charset charset = Charset::kUtf8,
                 std::string baseDir = {})
      : HttpAttribute(std::move(name), definedSize, charset, {limitSize, std::move(baseDir)}) {}
  MixedAttribute(std::string name, std::string_view value, int64_t limitSize, Charset charset = Charset::kUtf8,
                 std::string baseDir = {})
      : MixedAttribute(std::move(name), 0, limitSize, charset, std::move(baseDir)) {
    setValue(value);
  }
};

}  // namespace netty
