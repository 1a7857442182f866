#include "netty_cpp/tests/conformance/cpp/http_script.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "absl/strings/str_split.h"
#include "netty_cpp/handler/codec/compression/zlib_decoder.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_expect_continue_handler.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/tests/conformance/cpp/codec_family.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/transport/unix/default_file_region.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/type_cast.h"

namespace netty::conformance {
namespace {

void addFields(HttpHeaders& headers, const std::string& lines) {
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(lines, "\r\n", absl::SkipEmpty()))) {
    const size_t colon = line.find(": ");
    headers.add(line.substr(0, colon), line.substr(colon + 2));
  }
}

std::string describeFields(const HttpHeaders& headers) {
  std::string text;
  for (const auto [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  return " {" + abridged(text) + "}";
}

std::string describeLine(const HttpMessage& head) {
  const std::string version = head.protocolVersion().toString();
  const auto* request = head.as<HttpRequest>();
  return abridged(request != nullptr ? fmt::format("{} {} {}", request->method().name(), request->uri().view(), version)
                                     : version + " " + head.as<HttpResponse>()->status().toString());
}

// Netty has no one class for malformed input.
std::string describeFault(const Throwable& cause) {
  return cause.is<TooLongFrameException>() || cause.is<PrematureChannelClosureException>() ? nameOf(cause)
                                                                                           : "malformed";
}

// Both sides of an upgrade to the protocol `pairs`, whose frames are two bytes long.
void upgradeToPairs(ChannelHandlerContext& ctx, const HttpContent& handshake) {
  trace("upgradeTo [" + abridged(handshake.content().readableView()) + "]");
  ctx.pipeline().addAfter(ctx.name(), "pairs", makeCodec(Step({"fixed", "2"})));
}

class PairsForServer final : public HttpServerUpgradeHandler::UpgradeCodec {
  std::vector<std::string> requiredUpgradeHeaders() const override { return {"X-Key"}; }
  bool prepareUpgradeResponse(ChannelHandlerContext&, FullHttpRequest& request, HttpHeaders& headers) override {
    headers.add("X-Accept", "yes");
    return !request.headers().contains("X-Key", "wrong", false);
  }
  void upgradeTo(ChannelHandlerContext& ctx, FullHttpRequest& request) override { upgradeToPairs(ctx, request); }
};

class PairsForClient final : public HttpClientUpgradeHandler::UpgradeCodec {
  std::string protocol() const override { return "pairs"; }
  std::vector<std::string> setUpgradeHeaders(ChannelHandlerContext&, HttpRequest& request) override {
    request.headers().set("X-Key", "1");
    return {"X-Key"};
  }
  void upgradeTo(ChannelHandlerContext& ctx, FullHttpResponse& response) override { upgradeToPairs(ctx, response); }
};

class ChoosyExpectHandler final : public HttpServerExpectContinueHandler {
  Ref<FullHttpResponse> acceptMessage(HttpRequest& request) override {
    return request.uri() == "/no" ? nullptr : HttpServerExpectContinueHandler::acceptMessage(request);
  }
};

// Stands for a client behind an HttpContentCompressor, since two encoders need not give the same bytes.
class InflatingReader final : public ChannelHandler {
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (const auto* response = msg.as<HttpResponse>()) {
      headers_ = response->headers();
      line_ = describeLine(*response);
    }
    if (const auto* content = msg.as<HttpContent>()) body_ += content->content().readableView();
    if (const auto* last = msg.as<LastHttpContent>()) report(std::exchange(body_, {}), last->trailingHeaders());
    promise.setSuccess();
  }

  void report(std::string body, const HttpHeaders& trailers) {
    const AsciiString coding = headers_.get("content-encoding", "identity");
    const bool hasItsLength = headers_.getInt("content-length") == std::ssize(body);
    const std::string framing = hasItsLength ? "length" : headers_.get("transfer-encoding", "unframed").toString();
    if (coding == "gzip" || coding == "deflate") {
      EmbeddedChannel inflater(make<ZlibDecoder>(coding == "gzip" ? ZlibWrapper::kGzip : ZlibWrapper::kZlib));
      inflater.writeInbound(Unpooled::copiedBuffer(std::exchange(body, {})));
      while (const auto piece = inflater.readInbound<ByteBuf>()) body += piece->readableView();
    }
    trace(fmt::format("sent {} {} {} [{}]{}", line_, coding.view(), framing, abridged(body), describeFields(trailers)));
  }

  HttpHeaders headers_;
  std::string line_;
  std::string body_;
};

const bool kHttpRegistered = registerFamily<HttpScript>("http");

}  // namespace

std::string abridged(std::string_view bytes) {
  if (bytes.size() <= 300) return escapeText(bytes);
  uint32_t checksum = 0;
  for (const unsigned char byte : bytes) checksum = checksum * 31 + byte;
  return fmt::format("{}...{}#{:x}", escapeText(bytes.substr(0, 20)), bytes.size(), checksum);
}

const std::string& sampleFile() {
  static const struct Sample {
    Sample() { std::ofstream(path) << std::string(size_t{1} << 16, 'f'); }
    ~Sample() { unlink(path.c_str()); }
    const std::string path = std::filesystem::temp_directory_path() / fmt::format("netty_cpp_sample.{}", getpid());
  } sample;
  return sample.path;
}

Ref<ChannelHandler> HttpScript::makeHandler(const Step& words) {
  const std::string& kind = words[0];
  const auto limits = [&] {
    return words.size() > 3 ? HttpDecoderConfig{words.integer(1), words.integer(2), words.integer(3)}
                            : HttpDecoderConfig();
  };
  const auto has = [&](const std::string& option) { return words[words.size() - 1] == option; };
  if (kind == "server") return make<HttpServerCodec>(limits());
  if (kind == "client") return make<HttpClientCodec>(limits(), has("counting"), has("nested"));
  if (kind == "requestDecoder") return make<HttpRequestDecoder>(limits());
  if (kind == "responseDecoder") return make<HttpResponseDecoder>(limits());
  if (kind == "requestEncoder") return make<HttpRequestEncoder>();
  if (kind == "responseEncoder") return make<HttpResponseEncoder>();
  if (kind == "aggregator") return make<HttpObjectAggregator>(words.integer(1), has("closing"));
  if (kind == "keepAlive") return make<HttpServerKeepAliveHandler>();
  if (kind == "expect") return make<ChoosyExpectHandler>();
  if (kind == "decompressor") return make<HttpContentDecompressor>(has("strict"));
  if (kind == "inflatingReader") return make<InflatingReader>();
  if (kind == "compressor") {
    return make<HttpContentCompressor>(words.integer(1), StandardCompressionOptions::gzip(),
                                       StandardCompressionOptions::deflate());
  }
  if (kind == "serverUpgrade") {
    const auto codecFor = [](std::string_view protocol) {
      return protocol == "pairs" ? make<PairsForServer>() : nullptr;
    };
    return make<HttpServerUpgradeHandler>(pipeline().get<HttpServerCodec>(), codecFor, words.integer(1));
  }
  if (kind == "clientUpgrade") {
    return make<HttpClientUpgradeHandler>(pipeline().get<HttpClientCodec>(), make<PairsForClient>(), 100);
  }
  return makeCodec(words);
}

Message HttpScript::makeMessage(const std::string& word) {
  if (word.starts_with("file:")) return make<DefaultFileRegion>(sampleFile(), 0, std::stoi(word.substr(5)));
  return EmbeddedScript::makeMessage(word);
}

Message HttpScript::makeHttpMessage(const Step& words) {
  const std::string& kind = words[0];
  std::vector<std::string> parts = absl::StrSplit(unescapeText(words.slice(1)), "\r\n\r\n");
  if (kind == "content") return make<DefaultHttpContent>(Unpooled::copiedBuffer(parts[0]));
  if (kind == "last") parts.insert(parts.begin(), "");
  parts.resize(3);
  const size_t lineSize = std::min(parts[0].find("\r\n"), parts[0].size());
  std::vector<std::string> line = absl::StrSplit(parts[0].substr(0, lineSize), absl::MaxSplits(' ', 2));
  line.resize(3);

  Message msg;
  ByteBuf body = Unpooled::copiedBuffer(parts[1]);
  if (kind == "last") {
    msg = make<DefaultLastHttpContent>(std::move(body));
  } else if (line[0].starts_with("HTTP/")) {
    const HttpVersion version = HttpVersion::valueOf(line[0]);
    const int32_t code = std::stoi(line[1]);
    const HttpResponseStatus status =
        line[2].empty() ? HttpResponseStatus::valueOf(code) : HttpResponseStatus(code, line[2]);
    msg = kind == "full" ? Message(make<DefaultFullHttpResponse>(version, status, std::move(body)))
                         : Message(make<DefaultHttpResponse>(version, status));
  } else {
    const HttpVersion version = HttpVersion::valueOf(line[2]);
    const HttpMethod method(line[0]);
    msg = kind == "full" ? Message(make<DefaultFullHttpRequest>(version, method, line[1], std::move(body)))
                         : Message(make<DefaultHttpRequest>(version, method, line[1]));
  }
  if (auto* head = msg.as<HttpMessage>()) addFields(head->headers(), parts[0].substr(lineSize));
  if (auto* last = msg.as<LastHttpContent>()) addFields(last->trailingHeaders(), parts[2]);
  return msg;
}

std::string HttpScript::describe(const Message& msg) {
  if (const auto* bytes = msg.as<ByteBuf>()) return abridged(bytes->readableView());
  if (const auto* file = msg.as<FileRegion>()) return fmt::format("(file:{})", file->count());
  const auto* object = msg.as<HttpObject>();
  if (object == nullptr) return EmbeddedScript::describe(msg);
  const auto* head = msg.as<HttpMessage>();
  const auto* content = msg.as<HttpContent>();
  const auto* last = msg.as<LastHttpContent>();
  const Throwable& fault = object->decoderResult().cause();
  if (fault && head != nullptr && !detailed_) return "failed " + describeLine(*head) + ": " + describeFault(fault);
  std::string text = head != nullptr
                         ? (last != nullptr ? "full " : "head ") + describeLine(*head) + describeFields(head->headers())
                     : last != nullptr ? "last"
                                       : "content";
  if (content != nullptr) text += " <" + abridged(content->content().readableView()) + ">";
  if (last != nullptr && !last->trailingHeaders().isEmpty()) text += describeFields(last->trailingHeaders());
  return fault ? text + " failed: " + (detailed_ ? nameOf(fault) : describeFault(fault)) : text;
}

std::string HttpScript::describeEvent(const Message& event) {
  if (const auto* upgrade = event.as<HttpServerUpgradeHandler::UpgradeEvent>()) {
    return "upgraded to " + upgrade->protocol() + " by " + describeLine(upgrade->upgradeRequest());
  }
  if (const auto* stage = event.as<HttpClientUpgradeHandler::UpgradeEvent>()) {
    constexpr const char* kNames[] = {"UPGRADE_ISSUED", "UPGRADE_SUCCESSFUL", "UPGRADE_REJECTED"};
    return kNames[static_cast<int>(*stage)];
  }
  return internal::simpleTypeName(event.type());
}

void HttpScript::onRead() {
  if (!std::exchange(hasAsked_, true)) EmbeddedScript::onRead();
}

void HttpScript::onWrite(const Message& msg) {
  written_ += msg.is<ByteBuf>() ? std::string(msg.as<ByteBuf>()->readableView()) : describe(msg);
}

void HttpScript::onFlush() {
  const std::string written = takeWritten();
  if (!written.empty() && embedded().isOpen()) trace("flush [" + abridged(written) + "]");
}

void HttpScript::perform(const Step& step) {
  const std::string& verb = step[0];
  hasAsked_ = false;
  if (verb == "recv" || verb == "part") {
    if (!embedded().isOpen()) return;
    pipeline().fireChannelRead(Unpooled::copiedBuffer(unescapeText(step.slice(1))));
    if (verb == "recv") pipeline().fireChannelReadComplete();
  } else if (verb == "send" || verb == "queue") {
    write(makeHttpMessage(step.slice(1)));
    if (verb == "send") pipeline().flush();
  } else if (verb == "object") {
    pipeline().fireChannelRead(makeHttpMessage(step.slice(1))).fireChannelReadComplete();
  } else if (verb == "inspect") {
    const Message msg = makeHttpMessage(step.slice(1));
    const HttpMessage& head = *msg.as<HttpMessage>();
    trace(fmt::format("keepAlive={} chunked={} continue={} length={} type={} charset={}", HttpUtil::isKeepAlive(head),
                      HttpUtil::isTransferEncodingChunked(head), HttpUtil::is100ContinueExpected(head),
                      HttpUtil::getContentLength(head, -1), HttpUtil::getMimeType(head).value_or("null"),
                      HttpUtil::getCharsetAsSequence(head).value_or("null")));
  } else if (verb == "detailed") {
    detailed_ = true;
  } else if (!performValueStep(step)) {
    EmbeddedScript::perform(step);
  }
}

}  // namespace netty::conformance
