// FileUpload: a file of a form. Ownership and threads are as for HttpData.
//
//   if (const std::string name = upload.getBaseName(); !name.empty()) stored = upload.renameToNew(folder + "/" + name);
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/http/multipart/http_data.h"

namespace netty {

class FileUpload : public HttpData {
 public:
  FileUpload(std::string name, std::string filename, std::string contentType, std::string contentTransferEncoding,
             Charset charset, int64_t size, HttpDataStorage storage)
      : HttpData(std::move(name), charset, size, std::move(storage)),
        filename_(std::move(filename)),
        contentType_(std::move(contentType)),
        transferEncoding_(std::move(contentTransferEncoding)) {}

  HttpDataType getHttpDataType() const final { return HttpDataType::kFileUpload; }

  // Whatever the sender chose, so never use it as a path. It is empty for a file input in which nothing was chosen.
  const std::string& getFilename() const { return filename_; }
  void setFilename(std::string filename) { filename_ = std::move(filename); }
  // What follows the last slash or backslash. It is empty if that is "." or "..", or has a control character.
  std::string getBaseName() const;

  // A decoder leaves out the type's parameters.
  const std::string& getContentType() const { return contentType_; }
  void setContentType(std::string contentType) { contentType_ = std::move(contentType); }
  const std::string& getContentTransferEncoding() const { return transferEncoding_; }
  void setContentTransferEncoding(std::string encoding) { transferEncoding_ = std::move(encoding); }

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
  // The names, escaped, and the length.
  std::string toString() const override;

 private:
  std::string filename_;
  std::string contentType_;
  std::string transferEncoding_;
};

class MemoryFileUpload : public FileUpload {
 public:
  MemoryFileUpload(std::string name, std::string filename, std::string contentType, std::string contentTransferEncoding,
                   Charset charset, int64_t size)
      : FileUpload(std::move(name), std::move(filename), std::move(contentType), std::move(contentTransferEncoding),
                   charset, size, {}) {}
};

// In memory up to `limitSize` bytes.
class MixedFileUpload : public FileUpload {
 public:
  MixedFileUpload(std::string name, std::string filename, std::string contentType, std::string contentTransferEncoding,
                  Charset charset, int64_t size, int64_t limitSize, std::string baseDir = {})
      : FileUpload(std::move(name), std::move(filename), std::move(contentType), std::move(contentTransferEncoding),
                   charset, size, {limitSize, std::move(baseDir)}) {}
};

class DiskFileUpload : public FileUpload {
 public:
  DiskFileUpload(std::string name, std::string filename, std::string contentType, std::string contentTransferEncoding,
                 Charset charset, int64_t size, std::string baseDir = {})
      : FileUpload(std::move(name), std::move(filename), std::move(contentType), std::move(contentTransferEncoding),
                   charset, size, {HttpDataStorage::kDisk, std::move(baseDir)}) {}
};

}  // namespace netty
