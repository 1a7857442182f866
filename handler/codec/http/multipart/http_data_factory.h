// HttpDataFactory makes the entries of a form, and so decides where their content is kept.
//
//   const auto factory = make<DefaultHttpDataFactory>();
//   factory->setBaseDir("/srv/uploads");
//
// A factory keeps nothing of what it makes, so there is nothing to clean. Once it is set up, any number of decoders and
// encoders may use it, on any threads.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/multipart/file_upload.h"
#include "netty_cpp/handler/codec/http/multipart/http_attribute.h"

namespace netty {

class HttpRequest;

class HttpDataFactory : public ReferenceCounted {
 public:
  virtual Ref<HttpAttribute> createAttribute(HttpRequest& request, std::string name, int64_t definedSize) = 0;
  virtual Ref<FileUpload> createFileUpload(HttpRequest& request, std::string name, std::string filename,
                                           std::string contentType, std::string contentTransferEncoding,
                                           Charset charset, int64_t size) = 0;
  // The most bytes of one entry, or a negative number for no limit but the decoder's.
  virtual void setMaxLimit(int64_t max) = 0;

  Ref<HttpAttribute> createAttribute(HttpRequest& request, std::string name) {
    return createAttribute(request, std::move(name), 0);
  }
  Ref<HttpAttribute> createAttribute(HttpRequest& request, std::string name, std::string_view value) {
    Ref<HttpAttribute> attribute = createAttribute(request, std::move(name));
    attribute->setValue(value);
    return attribute;
  }
};

class DefaultHttpDataFactory : public HttpDataFactory {
 public:
  static constexpr int64_t kMinsize = 16 * 1024;
  static constexpr int64_t kMaxsize = -1;

  // Content of over `minSize` bytes goes to a file.
  explicit DefaultHttpDataFactory(int64_t minSize = kMinsize, Charset charset = Charset::kUtf8)
      : storage_{minSize}, charset_(charset) {}
  explicit DefaultHttpDataFactory(Charset charset) : DefaultHttpDataFactory(kMinsize, charset) {}
  // All content goes to files, or none does.
  explicit DefaultHttpDataFactory(std::same_as<bool> auto useDisk, Charset charset = Charset::kUtf8)
      : DefaultHttpDataFactory(useDisk ? HttpDataStorage::kDisk : HttpDataStorage::kMemory, charset) {}

  // The folder of temporary files. Renaming an upload within its file system copies nothing.
  void setBaseDir(std::string baseDir) { storage_.baseDir = std::move(baseDir); }
  void setMaxLimit(int64_t max) override { maxSize_ = max; }

  using HttpDataFactory::createAttribute;
  Ref<HttpAttribute> createAttribute(HttpRequest& request, std::string name, int64_t definedSize) override;
  Ref<FileUpload> createFileUpload(HttpRequest& request, std::string name, std::string filename,
                                   std::string contentType, std::string contentTransferEncoding, Charset charset,
                                   int64_t size) override;

 private:
  HttpDataStorage storage_;
  int64_t maxSize_ = kMaxsize;
  const Charset charset_;
};

}  // namespace netty
