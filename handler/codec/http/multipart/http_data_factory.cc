#include "netty_cpp/handler/codec/http/multipart/http_data_factory.h"

namespace netty {

Ref<HttpAttribute> DefaultHttpDataFactory::createAttribute(HttpRequest& request, std::string name,
                                                           int64_t definedSize) {
  Ref<HttpAttribute> attribute;
  if (storage_.limitSize == HttpDataStorage::kMemory) {
    attribute = make<MemoryAttribute>(std::move(name), definedSize, charset_);
  } else if (storage_.limitSize < 0) {
    attribute = make<DiskAttribute>(std::move(name), definedSize, charset_, storage_.baseDir);
  } else {
    attribute = make<MixedAttribute>(std::move(name), definedSize, storage_.limitSize, charset_, storage_.baseDir);
  }
  attribute->setMaxSize(maxSize_);
  return attribute;
}

Ref<FileUpload> DefaultHttpDataFactory::createFileUpload(HttpRequest& request, std::string name, std::string filename,
                                                         std::string contentType, std::string contentTransferEncoding,
                                                         Charset charset, int64_t size) {
  Ref<FileUpload> upload;
  if (storage_.limitSize == HttpDataStorage::kMemory) {
    upload = make<MemoryFileUpload>(std::move(name), std::move(filename), std::move(contentType),
                                    std::move(contentTransferEncoding), charset, size);
  } else if (storage_.limitSize < 0) {
    upload = make<DiskFileUpload>(std::move(name), std::move(filename), std::move(contentType),
                                  std::move(contentTransferEncoding), charset, size, storage_.baseDir);
  } else {
    upload =
        make<MixedFileUpload>(std::move(name), std::move(filename), std::move(contentType),
                              std::move(contentTransferEncoding), charset, size, storage_.limitSize, storage_.baseDir);
  }
  upload->setMaxSize(maxSize_);
  return upload;
}

}  // namespace netty
