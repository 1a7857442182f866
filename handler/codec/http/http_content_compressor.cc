#include "netty_cpp/handler/codec/http/http_content_compressor.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/transport/unix/default_file_region.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using namespace internal::http;

namespace {

// From what follows a coding's semicolon. One that is malformed refuses the coding.
double weightOf(std::string_view parameter) {
  if (parameter.empty()) return 1;
  double weight = 0;
  const bool isWeight = AsciiString::contentEqualsIgnoreCase(takeElement(parameter, '='), "q");
  return isWeight && absl::SimpleAtod(std::string(parameter), &weight) && weight > 0 ? weight : 0;
}

}  // namespace

HttpContentCompressor::HttpContentCompressor(int32_t compressionLevel, int32_t windowBits, int32_t memLevel,
                                             int32_t contentSizeThreshold)
    : HttpContentCompressor(contentSizeThreshold,
                            StandardCompressionOptions::gzip(compressionLevel, windowBits, memLevel),
                            StandardCompressionOptions::deflate(compressionLevel, windowBits, memLevel)) {}

HttpContentCompressor::HttpContentCompressor(std::initializer_list<CompressionOptions> codings,
                                             int32_t contentSizeThreshold)
    : threshold_(internal::checkAtLeast(0, contentSizeThreshold, "contentSizeThreshold")) {
  for (const CompressionOptions& coding : codings) {
    const bool isGzip = coding.wrapper() == ZlibWrapper::kGzip;
    if (!isGzip && coding.wrapper() != ZlibWrapper::kZlib) throw IllegalArgumentException("HTTP takes gzip or deflate");
    (isGzip ? gzip_ : deflate_) = coding;
  }
}

std::optional<ZlibWrapper> HttpContentCompressor::determineWrapper(std::string_view acceptEncoding) {
  std::optional<double> gzip, deflate;
  double others = 0;
  while (!acceptEncoding.empty()) {
    std::string_view offer = takeElement(acceptEncoding);
    const std::string_view coding = takeElement(offer, ';');
    const auto is = [&](std::string_view name) { return AsciiString::contentEqualsIgnoreCase(coding, name); };
    if (is("gzip") || is("x-gzip")) gzip = weightOf(offer);
    if (is("deflate")) deflate = weightOf(offer);
    if (is("*")) others = weightOf(offer);
  }
  if (!gzip_) gzip = 0;
  if (!deflate_) deflate = 0;
  if (std::max(gzip.value_or(others), deflate.value_or(others)) == 0) return std::nullopt;
  return gzip.value_or(others) >= deflate.value_or(others) ? ZlibWrapper::kGzip : ZlibWrapper::kZlib;
}

void HttpContentCompressor::decode(ChannelHandlerContext& ctx, HttpRequest& request, MessageList& out) {
  std::string accepted;
  for (const AsciiString& list : request.headers().getAll(HttpHeaderNames::kAcceptEncoding))
    accepted.append(list).append(",");
  const bool canBeCompressed = request.method() != HttpMethod::kHead && request.method() != HttpMethod::kConnect &&
                               request.protocolVersion() >= HttpVersion::kHttp11;
  unanswered_.push_back(canBeCompressed ? determineWrapper(accepted) : std::nullopt);
  out.add(request);
}

void HttpContentCompressor::encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) {
  if (auto* response = msg.as<HttpResponse>()) return out.add(encodeHead(ctx, *response));
  out.add(deflater_ ? encodeBody(ctx, msg) : std::move(msg));
}

bool HttpContentCompressor::isWorthCompressing(const HttpResponse& response) const {
  const HttpResponseStatus& status = response.status();
  const auto* full = response.as<HttpContent>();
  return !status.isContentAlwaysEmpty() && status != HttpResponseStatus::kResetContent &&
         status != HttpResponseStatus::kPartialContent && response.protocolVersion() >= HttpVersion::kHttp11 &&
         !response.headers().contains(HttpHeaderNames::kContentEncoding) &&
         (full == nullptr || full->content().isReadable(std::max(1, threshold_)));
}

Ref<HttpResponse> HttpContentCompressor::encodeHead(ChannelHandlerContext& ctx, HttpResponse& response) {
  if (deflater_) throw EncoderException("a response was written before the LastHttpContent of the previous one");
  if (response.status().isInterim() || unanswered_.empty()) return response;
  const std::optional<ZlibWrapper> wrapper = unanswered_.front();
  unanswered_.pop_front();
  const std::optional<CompressionOptions>& coding = wrapper == ZlibWrapper::kGzip ? gzip_ : deflate_;
  if (!wrapper || !coding || !isWorthCompressing(response)) return response;

  Ref<HttpResponse> encoded;
  internal::Deflater deflater(*coding);
  if (const auto* full = response.as<FullHttpResponse>()) {
    ByteBuf body = deflater.finish(ctx.alloc(), full->content().readableView());
    const int32_t length = body.readableBytes();
    encoded = *full->replace(std::move(body)).as<HttpResponse>();
    if (!HttpUtil::isTransferEncodingChunked(response)) HttpUtil::setContentLength(*encoded, length);
  } else {
    encoded = make<DefaultHttpResponse>(response.protocolVersion(), response.status());
    encoded->headers() = response.headers();
    HttpUtil::setTransferEncodingChunked(*encoded, true);
    deflater_ = std::move(deflater);
  }
  HttpHeaders& headers = encoded->headers();
  headers.add(HttpHeaderNames::kContentEncoding,
              wrapper == ZlibWrapper::kGzip ? HttpHeaderValues::kGzip : HttpHeaderValues::kDeflate);
  // Or a cache would give this to a client that cannot read it.
  if (!headers.containsValue(HttpHeaderNames::kVary, HttpHeaderNames::kAcceptEncoding, true)) {
    headers.add(HttpHeaderNames::kVary, HttpHeaderNames::kAcceptEncoding);
  }
  return encoded;
}

Message HttpContentCompressor::encodeBody(ChannelHandlerContext& ctx, Message& msg) {
  if (msg.is<FileRegion>()) throw EncoderException("a FileRegion cannot be compressed; use HttpChunkedInput");
  if (const auto* last = msg.as<LastHttpContent>()) {
    return last->replace(std::exchange(deflater_, std::nullopt)->finish(ctx.alloc(), last->content().readableView()));
  }
  const auto* content = msg.as<HttpContent>();
  const ByteBuf* bytes = content != nullptr ? &content->content() : msg.as<ByteBuf>();
  if (bytes == nullptr || !bytes->isReadable()) return std::move(msg);
  return make<DefaultHttpContent>(deflater_->deflate(ctx.alloc(), bytes->readableView()));
}

}  // namespace netty
