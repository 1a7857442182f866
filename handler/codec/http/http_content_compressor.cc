#include "netty_cpp/handler/codec/http/http_content_compressor.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/compression/internal/content_codings.h"
#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/transport/bootstrap/graceful_close.h"
#include "netty_cpp/transport/unix/default_file_region.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using namespace internal::http;

namespace {

// From what follows a coding's semicolon. One that is malformed refuses the coding.
double parseWeight(std::string_view parameter) {
  if (parameter.empty()) return 1;
  double weight = 0;
  const bool isWeight = AsciiString::contentEqualsIgnoreCase(takeElement(parameter, '='), "q");
  return isWeight && absl::SimpleAtod(std::string(parameter), &weight) && weight > 0 ? weight : 0;
}

std::vector<CompressionOptions> everyCoding(int32_t level = 6, int32_t windowBits = 15, int32_t memLevel = 8) {
  std::vector<CompressionOptions> codings = {StandardCompressionOptions::gzip(level, windowBits, memLevel),
                                             StandardCompressionOptions::deflate(level, windowBits, memLevel)};
  if (internal::brotliCoding() != nullptr) codings.push_back(StandardCompressionOptions::brotli());
  if (internal::zstdCoding() != nullptr) codings.push_back(StandardCompressionOptions::zstd());
  if (internal::snappyCoding() != nullptr) codings.push_back(StandardCompressionOptions::snappy());
  return codings;
}

}  // namespace

HttpContentCompressor::HttpContentCompressor(int32_t compressionLevel, int32_t windowBits, int32_t memLevel,
                                             int32_t contentSizeThreshold)
    : HttpContentCompressor(contentSizeThreshold, everyCoding(compressionLevel, windowBits, memLevel)) {}

HttpContentCompressor::HttpContentCompressor(int32_t contentSizeThreshold, std::vector<CompressionOptions> codings)
    : codings_(codings.empty() ? everyCoding() : std::move(codings)),
      threshold_(internal::checkAtLeast(0, contentSizeThreshold, "contentSizeThreshold")) {
  for (const CompressionOptions& coding : codings_) internal::codingNameOf(coding);  // It refuses what has no name.
}

const CompressionOptions* HttpContentCompressor::find(std::string_view name) const {
  const auto found = std::ranges::find(codings_.rbegin(), codings_.rend(), name, internal::codingNameOf);
  return found != codings_.rend() ? &*found : nullptr;
}

double HttpContentCompressor::weightOf(std::string_view name, std::string_view acceptEncoding) const {
  if (find(name) == nullptr) return 0;
  std::optional<double> own;
  double others = 0;
  while (!acceptEncoding.empty()) {
    std::string_view offer = takeElement(acceptEncoding);
    const std::string_view coding = takeElement(offer, ';');
    const auto is = [&](std::string_view other) { return AsciiString::contentEqualsIgnoreCase(coding, other); };
    if (is(name) || (name == "gzip" && is("x-gzip"))) own = parseWeight(offer);
    if (is("*")) others = parseWeight(offer);
  }
  return own.value_or(others);
}

std::optional<ZlibWrapper> HttpContentCompressor::determineWrapper(std::string_view acceptEncoding) {
  const double gzip = weightOf("gzip", acceptEncoding), deflate = weightOf("deflate", acceptEncoding);
  if (std::max(gzip, deflate) == 0) return std::nullopt;
  return gzip >= deflate ? ZlibWrapper::kGzip : ZlibWrapper::kZlib;
}

std::optional<std::string> HttpContentCompressor::determineEncoding(std::string_view acceptEncoding) {
  std::optional<std::string> best;
  if (const std::optional<ZlibWrapper> wrapper = determineWrapper(acceptEncoding))
    best = wrapper == ZlibWrapper::kGzip ? "gzip" : "deflate";
  double highest = best ? weightOf(*best, acceptEncoding) : 0;
  for (const std::string_view name : {"snappy", "zstd", "br"}) {
    if (const double weight = weightOf(name, acceptEncoding); weight > 0 && weight >= highest) {
      best = name;
      highest = weight;
    }
  }
  return best;
}

void HttpContentCompressor::decode(ChannelHandlerContext& ctx, HttpRequest& request, MessageList& out) {
  std::string accepted;
  for (const AsciiString& list : request.headers().getAll(HttpHeaderNames::kAcceptEncoding))
    accepted.append(list).append(",");
  const bool canBeCompressed = request.method() != HttpMethod::kHead && request.method() != HttpMethod::kConnect &&
                               request.protocolVersion() >= HttpVersion::kHttp11;
  const std::optional<std::string> name = canBeCompressed ? determineEncoding(accepted) : std::nullopt;
  unanswered_.push_back(name ? find(*name) : nullptr);
  out.add(request);
}

void HttpContentCompressor::encode(ChannelHandlerContext& ctx, Message& msg, MessageList& out) {
  if (auto* response = msg.as<HttpResponse>()) return out.add(encodeHead(ctx, *response));
  out.add(compressor_ ? encodeBody(ctx, msg) : std::move(msg));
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
  if (compressor_) throw EncoderException("a response was written before the LastHttpContent of the previous one");
  if (response.status().isInterim() || unanswered_.empty()) return response;
  const CompressionOptions* coding = unanswered_.front();
  unanswered_.pop_front();
  if (coding == nullptr || !isWorthCompressing(response)) return response;

  Ref<HttpResponse> encoded;
  std::unique_ptr<internal::Compressor> compressor = internal::compressorFor(*coding);
  if (const auto* full = response.as<FullHttpResponse>()) {
    ByteBuf body = compressor->finish(ctx.alloc(), full->content().readableView());
    const int32_t length = body.readableBytes();
    encoded = *full->replace(std::move(body)).as<HttpResponse>();
    if (!HttpUtil::isTransferEncodingChunked(response)) HttpUtil::setContentLength(*encoded, length);
  } else {
    encoded = make<DefaultHttpResponse>(response.protocolVersion(), response.status());
    encoded->headers() = response.headers();
    meter_ = HttpUtil::isTransferEncodingChunked(response)
                 ? internal::HttpBodyMeter()
                 : internal::HttpBodyMeter(response.headers(), internal::HttpBodyRule::kDeclaredOrUntilClose);
    HttpUtil::setTransferEncodingChunked(*encoded, true);
    compressor_ = std::move(compressor);
  }
  HttpHeaders& headers = encoded->headers();
  headers.add(HttpHeaderNames::kContentEncoding, internal::codingNameOf(*coding));
  // Or a cache would give this to a client that cannot read it.
  if (!headers.containsValue(HttpHeaderNames::kVary, HttpHeaderNames::kAcceptEncoding, true)) {
    headers.add(HttpHeaderNames::kVary, HttpHeaderNames::kAcceptEncoding);
  }
  return encoded;
}

Message HttpContentCompressor::encodeBody(ChannelHandlerContext& ctx, Message& msg) {
  if (msg.is<FileRegion>()) throw EncoderException("a FileRegion cannot be compressed; use HttpChunkedInput");
  const auto* content = msg.as<HttpContent>();
  const ByteBuf* bytes = content != nullptr ? &content->content() : msg.as<ByteBuf>();
  const auto* last = msg.as<LastHttpContent>();
  if (const int32_t size = bytes != nullptr ? bytes->readableBytes() : 0;
      (size > 0 || last != nullptr) && !meter_.admits(size, last != nullptr)) {
    // The compressed stream stays unfinished, which tells the peer.
    ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(kCloseGracefully);
    meter_.refuse();
  }
  if (last != nullptr) {
    return last->replace(std::exchange(compressor_, nullptr)->finish(ctx.alloc(), last->content().readableView()));
  }
  if (bytes == nullptr || !bytes->isReadable()) return std::move(msg);
  return make<DefaultHttpContent>(compressor_->compress(ctx.alloc(), bytes->readableView()));
}

}  // namespace netty
