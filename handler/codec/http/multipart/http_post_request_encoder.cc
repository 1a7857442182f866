#include "netty_cpp/handler/codec/http/multipart/http_post_request_encoder.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/multipart/internal/part_headers.h"
#include "netty_cpp/handler/codec/http/multipart/internal/random_token.h"

namespace netty {
namespace {

constexpr int32_t kMaxUnchunkedBody = 8096;  // As in Netty.
constexpr int32_t kBodyChunkSize = 32 * 1024;

std::string charsetParameter(Charset charset) { return "; charset=" + std::string(internal::nameOfCharset(charset)); }

}  // namespace

HttpPostRequestEncoder::HttpPostRequestEncoder(HttpRequest& request, bool multipart)
    : HttpPostRequestEncoder(make<DefaultHttpDataFactory>(), request, multipart) {}

// Nobody can guess the boundary, so no content can hold it.
HttpPostRequestEncoder::HttpPostRequestEncoder(Ref<HttpDataFactory> factory, HttpRequest& request, bool multipart,
                                               Charset charset, EncoderMode encoderMode)
    : factory_(std::move(factory)),
      request_(request),
      boundary_(multipart ? internal::newRandomToken() : ""),
      charset_(charset),
      mode_(encoderMode) {
  if (!factory_) throw NullPointerException("a form's encoder needs a factory");
  if (request.method() == HttpMethod::kTrace) throw ErrorDataEncoderException("a TRACE request cannot have a body");
}

void HttpPostRequestEncoder::checkOpen() const {
  if (length_ >= 0) throw ErrorDataEncoderException("the request has been finalized already");
}

void HttpPostRequestEncoder::addBodyAttribute(std::string name, std::string_view value) {
  addBodyHttpData(factory_->createAttribute(*request_, std::move(name), value));
}

void HttpPostRequestEncoder::addBodyFileUpload(std::string name, const std::string& path, std::string contentType,
                                               bool isText) {
  addBodyFileUpload(std::move(name), path.substr(path.rfind('/') + 1), path, std::move(contentType), isText);
}

void HttpPostRequestEncoder::addBodyFileUpload(std::string name, std::string filename, const std::string& path,
                                               std::string contentType, bool isText) {
  if (contentType.empty())
    contentType = isText ? HttpHeaderValues::kTextPlain : HttpHeaderValues::kApplicationOctetStream;
  const Ref<FileUpload> upload =
      factory_->createFileUpload(*request_, std::move(name), std::move(filename), std::move(contentType),
                                 std::string(isText ? "" : HttpHeaderValues::kBinary), charset_, 0);
  try {
    upload->setContentFromFile(path);
  } catch (const IOException& fault) {
    throw ErrorDataEncoderException(fault.what(), Throwable::current());
  }
  addBodyHttpData(upload);
}

void HttpPostRequestEncoder::addBodyFileUploads(const std::string& name, const std::vector<std::string>& paths,
                                                const std::vector<std::string>& contentTypes,
                                                const std::vector<bool>& isText) {
  if (paths.size() != contentTypes.size() || paths.size() != isText.size()) {
    throw IllegalArgumentException("paths, contentTypes and isText must be of one size");
  }
  for (size_t i = 0; i < paths.size(); ++i) addBodyFileUpload(name, paths[i], contentTypes[i], isText[i]);
}

void HttpPostRequestEncoder::addBodyHttpData(Ref<InterfaceHttpData> data) {
  checkOpen();
  if (!data.is<HttpAttribute>() && !data.is<FileUpload>()) {
    throw ErrorDataEncoderException("an entry must be an HttpAttribute or a FileUpload");
  }
  entries_.push_back(std::move(data));
}

void HttpPostRequestEncoder::setBodyHttpDatas(std::vector<Ref<InterfaceHttpData>> datas) {
  checkOpen();
  entries_.clear();
  for (Ref<InterfaceHttpData>& data : datas) addBodyHttpData(std::move(data));
}

std::string HttpPostRequestEncoder::headOf(const HttpData& data) const {
  const auto quoted = [this](const std::string& text) {
    return internal::quoteName(CharsetUtil::encode(text, internal::charsetOfNames(charset_)));
  };
  const auto* upload = data.as<FileUpload>();
  std::string head = "content-disposition: form-data; name=" + quoted(data.getName());
  if (upload != nullptr) head += "; filename=" + quoted(upload->getFilename());
  head += "\r\ncontent-length: " + std::to_string(data.length()) + "\r\ncontent-type: ";
  if (upload == nullptr) {
    head += "text/plain" + charsetParameter(data.getCharset());
  } else if (internal::http::isFieldText(upload->getContentType())) {
    head += upload->getContentType();
    if (upload->getContentTransferEncoding() == HttpHeaderValues::kBinary)
      head += "\r\ncontent-transfer-encoding: binary";
  } else {
    throw ErrorDataEncoderException("the Content-Type " + internal::http::excerpt(upload->getContentType()) +
                                    " has a control character");
  }
  return head + "\r\n\r\n";
}

std::string HttpPostRequestEncoder::urlEncoded(std::string_view bytes) const {
  const bool isStrict = mode_ == EncoderMode::kRfc3986;
  std::string text;
  internal::http::appendPercentEncoded(text, bytes, isStrict ? "-_." : "-_.* ");
  std::ranges::replace(text, ' ', '+');
  return text;
}

std::string HttpPostRequestEncoder::pairOf(const HttpData& data) const {
  const auto* upload = data.as<FileUpload>();
  const std::string value = upload != nullptr               ? CharsetUtil::encode(upload->getFilename(), charset_)
                            : data.getCharset() == charset_ ? data.get()
                                                            : CharsetUtil::encode(data.getString(), charset_);
  return urlEncoded(CharsetUtil::encode(data.getName(), internal::charsetOfNames(charset_))) + "=" + urlEncoded(value);
}

// Files of one name each get a part of their own, as RFC 7578 demands.
void HttpPostRequestEncoder::layOut() {
  pieces_.clear();
  std::string text;
  for (const Ref<InterfaceHttpData>& entry : entries_) {
    HttpData& data = entry.cast<HttpData>();
    if (isMultipart()) {
      text += "--" + boundary_ + "\r\n" + headOf(data);
      pieces_.emplace_back(make<MemoryAttribute>("", std::exchange(text, "\r\n")));
      pieces_.emplace_back(data);
    } else {
      text += (text.empty() ? "" : "&") + pairOf(data);
    }
  }
  if (isMultipart()) text += "--" + boundary_ + "--\r\n";
  pieces_.emplace_back(make<MemoryAttribute>("", text));
  length_ = 0;
  for (const Ref<HttpData>& piece : pieces_) length_ += piece->length();
}

Ref<HttpRequest> HttpPostRequestEncoder::finalizeRequest() {
  checkOpen();
  layOut();
  HttpRequest& request = *request_;
  request.headers().set(HttpHeaderNames::kContentType,
                        isMultipart() ? std::string(HttpHeaderValues::kMultipartFormData) + "; boundary=" + boundary_
                                      : std::string(HttpHeaderValues::kApplicationXWwwFormUrlencoded));
  isChunked_ = isMultipart() || length_ > kMaxUnchunkedBody;
  const bool hasChunks = isChunked_ && request.protocolVersion() != HttpVersion::kHttp10;
  HttpUtil::setTransferEncodingChunked(request, hasChunks);
  if (!hasChunks) HttpUtil::setContentLength(request, length_);

  auto* full = request.as<FullHttpRequest>();
  if (isChunked_) {
    if (full == nullptr) return request;
    return make<DefaultHttpRequest>(request.protocolVersion(), request.method(), request.uri().view(),
                                    request.headers());
  }
  ByteBuf body = readBody(ByteBufAllocator::defaultAllocator(), kMaxUnchunkedBody);
  ended_ = true;
  if (full == nullptr) {
    return make<DefaultFullHttpRequest>(request.protocolVersion(), request.method(), request.uri().view(),
                                        std::move(body), request.headers(), HttpHeaders());
  }
  full->content() = std::move(body);
  return request;
}

ByteBuf HttpPostRequestEncoder::readBody(ByteBufAllocator& allocator, int32_t most) {
  const auto size = static_cast<int32_t>(std::min<int64_t>(most, length_ - progress_));
  ByteBuf body = allocator.buffer(size);
  while (body.readableBytes() < size) {
    if (pieceIndex_ == pieces_.size()) throw ErrorDataEncoderException("an entry has changed since finalizeRequest()");
    const ByteBuf chunk = pieces_[pieceIndex_]->getChunk(pieceOffset_, size - body.readableBytes());
    body.writeBytes(chunk.readableView());
    pieceOffset_ += chunk.readableBytes();
    if (pieceOffset_ >= pieces_[pieceIndex_]->length()) {
      ++pieceIndex_;
      pieceOffset_ = 0;
    }
  }
  progress_ += size;
  return body;
}

Message HttpPostRequestEncoder::readChunk(ByteBufAllocator& allocator) {
  if (length_ < 0) throw ErrorDataEncoderException("finalizeRequest() must come before the encoder is written");
  if (ended_) return {};
  if (progress_ < length_) return make<DefaultHttpContent>(readBody(allocator, kBodyChunkSize));
  ended_ = true;
  return LastHttpContent::emptyLastContent();
}

}  // namespace netty
