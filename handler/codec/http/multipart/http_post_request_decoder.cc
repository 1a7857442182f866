#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"

#include <utility>

#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/multipart/internal/multipart_parser.h"
#include "netty_cpp/handler/codec/http/multipart/internal/url_encoded_parser.h"

namespace netty {
namespace {

HttpPostDecoderConfig configOf(Charset charset, int32_t maxFields, int32_t maxBufferedBytes) {
  HttpPostDecoderConfig config = {.maxFields = maxFields > 0 ? maxFields : INT32_MAX,
                                  .maxBufferedBytes = maxBufferedBytes > 0 ? maxBufferedBytes : INT32_MAX,
                                  .charset = charset};
  config.maxPartHeaderSize = std::max(config.maxPartHeaderSize, config.maxBufferedBytes);
  return config;
}

}  // namespace

HttpPostRequestDecoder::HttpPostRequestDecoder(Ref<HttpDataFactory> factory, HttpRequest& request,
                                               const HttpPostDecoderConfig& config)
    : isMultipart_(isMultipart(request)) {
  const internal::ContentType type(request.headers().get(HttpHeaderNames::kContentType, ""));
  internal::FormEntries entries(std::move(factory), request, config, type.charset);
  if (isMultipart_) {
    parser_ = std::make_shared<internal::MultipartParser>(std::move(entries), type.boundary);
  } else {
    const bool isForm =
        AsciiString::contentEqualsIgnoreCase(type.name, HttpHeaderValues::kApplicationXWwwFormUrlencoded);
    parser_ = std::make_shared<internal::UrlEncodedParser>(std::move(entries), isForm);
  }
  if (const auto* content = request.as<HttpContent>()) {
    offer(*content);
  } else {
    parser_->checkBodySize(HttpUtil::getContentLength(request, 0));
  }
}

HttpPostRequestDecoder::HttpPostRequestDecoder(HttpRequest& request, const HttpPostDecoderConfig& config)
    : HttpPostRequestDecoder(make<DefaultHttpDataFactory>(), request, config) {}

HttpPostRequestDecoder::HttpPostRequestDecoder(HttpRequest& request, int32_t maxFields, int32_t maxBufferedBytes)
    : HttpPostRequestDecoder(request, configOf(Charset::kUtf8, maxFields, maxBufferedBytes)) {}

HttpPostRequestDecoder::HttpPostRequestDecoder(Ref<HttpDataFactory> factory, HttpRequest& request, Charset charset,
                                               int32_t maxFields, int32_t maxBufferedBytes)
    : HttpPostRequestDecoder(std::move(factory), request, configOf(charset, maxFields, maxBufferedBytes)) {}

HttpPostRequestDecoder::~HttpPostRequestDecoder() = default;

bool HttpPostRequestDecoder::isMultipart(const HttpRequest& request) {
  return AsciiString::contentEqualsIgnoreCase(HttpUtil::getMimeType(request).value_or(""),
                                              HttpHeaderValues::kMultipartFormData);
}

HttpPostRequestDecoder& HttpPostRequestDecoder::offer(const HttpContent& content) {
  entries();
  if (ended_) return *this;
  ended_ = content.is<LastHttpContent>();
  // An entry's addContent() is the user's, and may destroy or drop this decoder. Both objects have to outlast that
  // call.
  const std::shared_ptr<internal::FormParser> parser = parser_;
  const Ref<HttpPostRequestDecoder> self(refCnt() > 0 ? this : nullptr);
  try {
    if (const Throwable& cause = content.decoderResult().cause()) {
      throw ErrorDataDecoderException(std::string("the body is broken: ") + cause.what(), cause);
    }
    parser->feed(content.content(), ended_);
  } catch (...) {
    const Throwable thrown = Throwable::current();
    failure_ = thrown.is<DecoderException>() ? thrown : ErrorDataDecoderException(thrown.what(), thrown);
    parser_.reset();
    failure_.rethrow();
  }
  return *this;
}

const internal::FormEntries& HttpPostRequestDecoder::entries() const {
  if (failure_) failure_.rethrow();
  if (parser_ == nullptr) throw IllegalStateException("the HttpPostRequestDecoder has been destroyed");
  return parser_->entries();
}

bool HttpPostRequestDecoder::hasNext() const { return nextIndex_ < entries().completed().size(); }

Ref<InterfaceHttpData> HttpPostRequestDecoder::next() {
  return hasNext() ? entries().completed()[nextIndex_++] : nullptr;
}

Ref<InterfaceHttpData> HttpPostRequestDecoder::currentPartialHttpData() const { return entries().current(); }

const std::vector<Ref<InterfaceHttpData>>& HttpPostRequestDecoder::wholeForm() const {
  const std::vector<Ref<InterfaceHttpData>>& all = entries().completed();
  if (!ended_) throw NotEnoughDataDecoderException("the form has not ended yet");
  return all;
}

std::vector<Ref<InterfaceHttpData>> HttpPostRequestDecoder::getBodyHttpDatas() const { return wholeForm(); }

std::vector<Ref<InterfaceHttpData>> HttpPostRequestDecoder::getBodyHttpDatas(std::string_view name) const {
  std::vector<Ref<InterfaceHttpData>> named;
  for (const Ref<InterfaceHttpData>& data : wholeForm()) {
    if (AsciiString::contentEqualsIgnoreCase(data->getName(), name)) named.push_back(data);
  }
  return named;
}

Ref<InterfaceHttpData> HttpPostRequestDecoder::getBodyHttpData(std::string_view name) const {
  for (const Ref<InterfaceHttpData>& data : wholeForm()) {
    if (AsciiString::contentEqualsIgnoreCase(data->getName(), name)) return data;
  }
  return nullptr;
}

void HttpPostRequestDecoder::destroy() {
  failure_ = {};
  parser_.reset();
}

}  // namespace netty
