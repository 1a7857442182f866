// HttpPostRequestEncoder makes a form the body of a request. It is a ChunkedInput, so the pipeline needs a
// ChunkedWriteHandler after the codec.
//
//   const auto form = make<HttpPostRequestEncoder>(*request, /*multipart=*/true);
//   form->addBodyFileUpload("photo", "a.jpg", "image/jpeg", /*isText=*/false);
//   channel.write(form->finalizeRequest());
//   if (form->isChunked()) channel.write(form);
//
// Names and filenames may hold any text: it is escaped as a browser does. Misuse, a Content-Type with a control
// character and a file that cannot be opened throw ErrorDataEncoderException.
//
// Ownership: it holds its entries, which must not change after finalizeRequest(). Files are read as they are sent, and
// are never deleted. Threads: one at a time, which is the channel's once the encoder has been written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/multipart/http_data_factory.h"
#include "netty_cpp/handler/codec/http/multipart/multipart_exceptions.h"
#include "netty_cpp/handler/stream/chunked_input.h"

namespace netty {

class HttpPostRequestEncoder : public ChunkedInput {
 public:
  using ErrorDataEncoderException = netty::ErrorDataEncoderException;
  // kRfc3986 writes a space as "%20" in place of "+", and escapes "*". The other two are the same.
  enum class EncoderMode : uint8_t { kRfc1738, kRfc3986, kHtml5 };

  HttpPostRequestEncoder(HttpRequest& request, bool multipart);
  HttpPostRequestEncoder(Ref<HttpDataFactory> factory, HttpRequest& request, bool multipart,
                         Charset charset = Charset::kUtf8, EncoderMode encoderMode = EncoderMode::kRfc1738);

  bool isMultipart() const { return !boundary_.empty(); }

  void addBodyAttribute(std::string name, std::string_view value);
  // An empty `contentType` is text/plain for text, and else application/octet-stream. The filename is by default the
  // last part of the path. A form that is not multipart sends only the filename, as a browser does.
  void addBodyFileUpload(std::string name, const std::string& path, std::string contentType, bool isText);
  void addBodyFileUpload(std::string name, std::string filename, const std::string& path, std::string contentType,
                         bool isText);
  void addBodyFileUploads(const std::string& name, const std::vector<std::string>& paths,
                          const std::vector<std::string>& contentTypes, const std::vector<bool>& isText);
  void addBodyHttpData(Ref<InterfaceHttpData> data);
  void setBodyHttpDatas(std::vector<Ref<InterfaceHttpData>> datas);
  std::vector<Ref<InterfaceHttpData>> getBodyListAttributes() const { return entries_; }

  // Sets the request's Content-Type and framing, and gives what to write: a FullHttpRequest for a short URL-encoded
  // form, and otherwise a head.
  Ref<HttpRequest> finalizeRequest();
  // Whether the encoder has to be written after that. Its body is chunked on the wire, except in HTTP/1.0.
  bool isChunked() const { return isChunked_; }

  bool isEndOfInput() override { return ended_; }
  Message readChunk(ByteBufAllocator& allocator) override;
  int64_t length() const override { return length_; }
  int64_t progress() const override { return progress_; }

 private:
  void checkOpen() const;
  std::string headOf(const HttpData& data) const;
  std::string urlEncoded(std::string_view bytes) const;
  std::string pairOf(const HttpData& data) const;
  void layOut();
  ByteBuf readBody(ByteBufAllocator& allocator, int32_t most);

  const Ref<HttpDataFactory> factory_;
  const Ref<HttpRequest> request_;
  const std::string boundary_;
  std::vector<Ref<InterfaceHttpData>> entries_;
  std::vector<Ref<HttpData>> pieces_;  // The whole body, once it has been laid out.
  size_t pieceIndex_ = 0;
  int64_t pieceOffset_ = 0;
  int64_t length_ = -1;  // Until finalizeRequest().
  int64_t progress_ = 0;
  const Charset charset_;
  const EncoderMode mode_;
  bool isChunked_ = false;
  bool ended_ = false;
};

}  // namespace netty
