#include "netty_cpp/tests/fuzz/http_transcript.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_util.h"

namespace netty::fuzz {
namespace {

const HttpDecoderConfig kNoLimits = {INT32_MAX, INT32_MAX, INT32_MAX};

std::string describeFields(const HttpHeaders& headers, int64_t maxSize) {
  require(std::ssize(headers.wireText()) - 2 * headers.size() <= maxSize, "headers are within maxHeaderSize");
  HttpHeaders rebuilt;
  for (const auto [name, value] : headers) rebuilt.add(name, value);  // Throws for what a user could not have set.
  if (!headers.isEmpty()) {
    const auto first = headers.begin();
    require(headers.get(absl::AsciiStrToUpper(std::string((*first).name))) == (*first).value, "get() finds a header");
  }
  for (const HttpHeaderName& known : {HttpHeaderNames::kConnection, HttpHeaderNames::kContentLength,
                                      HttpHeaderNames::kContentType, HttpHeaderNames::kExpect, HttpHeaderNames::kHost,
                                      HttpHeaderNames::kTransferEncoding, HttpHeaderNames::kUpgrade}) {
    bool isListed = false;
    for (const auto [name, value] : headers) isListed |= AsciiString::contentEqualsIgnoreCase(name, known);
    require(headers.contains(known) == isListed, "contains() agrees with a search");
  }
  return std::string(rebuilt.wireText());
}

// The repair of a response puts a space after each colon and comma, and may add "chunked" and "connection: close".
int64_t fieldsLimit(const HttpMessage& head, const HttpDecoderConfig& config) {
  return head.is<HttpResponse>() ? int64_t{config.maxHeaderSize} * 3 / 2 + 32 : config.maxHeaderSize;
}

std::string describeHead(const HttpMessage& head, const HttpDecoderConfig& config) {
  const HttpHeaders& headers = head.headers();
  // A status line may lack the space before an empty reason.
  const std::string line = head.toString();
  const auto* response = head.as<HttpResponse>();
  const int64_t size = response != nullptr ? 12 + std::ssize(response->status().reasonPhrase().view()) +
                                                 (response->status().reasonPhrase().view().empty() ? 0 : 1)
                                           : 10 + std::ssize(head.as<HttpRequest>()->method().asciiName().view()) +
                                                 std::ssize(head.as<HttpRequest>()->uri().view());
  require(head.decoderResult().isFailure() || size <= config.maxInitialLineLength, "a first line is within its limit");
  require(headers.getAll(HttpHeaderNames::kContentLength).size() + HttpUtil::isTransferEncodingChunked(head) <= 1,
          "a message is framed in only one way");
  require(!headers.contains(HttpHeaderNames::kContentLength) || !headers.contains(HttpHeaderNames::kTransferEncoding),
          "no transfer coding stands beside a length");
  const auto says = [&](std::string_view option) { return headers.containsValue("connection", option, true); };
  require(HttpUtil::isKeepAlive(head) ==
              (!says("close") && (head.protocolVersion().isKeepAliveDefault() || says("keep-alive"))),
          "isKeepAlive() agrees with the Connection header");
  return line + "\n" + describeFields(headers, fieldsLimit(head, config)) + HttpUtil::getMimeType(head).value_or("") +
         HttpUtil::getCharsetAsSequence(head).value_or("");
}

std::string describeOther(Event& event) {
  if (event.kind == Event::Kind::kError) return event.error.toString();
  if (const ByteBuf* bytes = event.message.as<ByteBuf>()) return "wrote " + std::string(bytes->readableView());
  return event.kind == Event::Kind::kClose ? "close" : "event";
}

void appendBytes(Transcript& steps, std::string_view label, const ByteBuf& bytes) {
  if (!bytes.isReadable()) return;
  if (steps.empty() || !steps.back().starts_with(label)) steps.emplace_back(label);
  steps.back() += bytes.readableView();
}

// Makes the changes that the encoders are documented to make. False if the body is not sent.
bool anticipateEncoder(HttpMessage& head) {
  if (auto* request = head.as<HttpRequest>()) {
    const std::string uri = request->uri().toString();
    if (uri.starts_with('?') || uri.find("://") != uri.npos) request->setUri("/" + uri);
    return true;
  }
  const int32_t code = head.as<HttpResponse>()->status().code();
  if (code < 200 || code == 204 || code == 205) {
    head.headers().remove(HttpHeaderNames::kContentLength).remove(HttpHeaderNames::kTransferEncoding);
  }
  if (code == 205) HttpUtil::setContentLength(head, 0);
  return code != 205;
}

}  // namespace

Transcript describeHttp(Events& events, const HttpDecoderConfig& config) {
  Transcript steps;
  const HttpMessage* open = nullptr;
  int64_t bodySize = 0;
  bool failed = false;
  bool closesAtEnd = false;
  for (Event& event : events) {
    const auto* object = event.message.as<HttpObject>();
    // A decoder closes just before it passes on the end of a doubtful response, which may hold any of the body.
    if (event.kind == Event::Kind::kClose && open != nullptr) {
      closesAtEnd = true;
      continue;
    }
    if (event.kind != Event::Kind::kRead) {
      steps.push_back("other " + describeOther(event));
      continue;
    }
    require(!failed, "nothing is decoded after a fault");
    if (object == nullptr) {
      appendBytes(steps, "tunnel ", *event.message.as<ByteBuf>());
      continue;
    }
    failed = object->decoderResult().isFailure();
    if (const auto* head = object->as<HttpMessage>()) {
      require(std::exchange(open, head) == nullptr, "a message ends before the next begins");
      bodySize = 0;
      steps.push_back("head " + describeHead(*head, config));
    }
    require(open != nullptr, "content follows a head");
    if (const auto* content = object->as<HttpContent>()) {
      require(content->content().readableBytes() <= config.maxChunkSize, "content is within maxChunkSize");
      bodySize += content->content().readableBytes();
      appendBytes(steps, "body ", content->content());
    }
    if (const auto* last = object->as<LastHttpContent>()) {
      const bool mayLackBody = failed || (bodySize == 0 && open->is<HttpResponse>());
      require(mayLackBody || HttpUtil::getContentLength(*open, bodySize) == bodySize, "a body has its declared length");
      steps.push_back("end " + describeFields(last->trailingHeaders(), fieldsLimit(*open, config)) +
                      last->decoderResult().toString());
      if (std::exchange(closesAtEnd, false)) steps.emplace_back("other close");
      open = nullptr;
    }
  }
  return steps;
}

Transcript describeAggregated(Events& events, int32_t maxContentLength) {
  for (Event& event : events) {
    require(!event.message.is<HttpObject>() || event.message.is<FullHttpMessage>(), "an aggregator gives no parts");
  }
  return describeHttp(events, {INT32_MAX, INT32_MAX, maxContentLength});
}

void requireHttpReturns(Events events, const Setup& encoder, const Setup& decoder) {
  Events sent;
  bool sendsBody = true;
  for (Event& event : events) {
    const auto* object = event.message.as<HttpObject>();
    if (event.kind == Event::Kind::kClose) continue;
    if (event.kind != Event::Kind::kRead || (object != nullptr && object->decoderResult().isFailure())) break;
    if (auto* head = event.message.as<HttpMessage>()) {
      sendsBody = anticipateEncoder(*head);
      sent.push_back(std::move(event));
      if (!sendsBody) sent.push_back({Event::Kind::kRead, LastHttpContent::emptyLastContent(), {}});
    } else if (sendsBody) {
      sent.push_back(std::move(event));
    }
  }
  const Transcript expected = describeHttp(sent, kNoLimits);
  const std::string bytes = encodeAll(encoder, takeReads(sent));
  Events again = play(decoder, {bytes});
  requireSameSteps(expected, describeHttp(again, kNoLimits), "encoded HTTP decodes to what it was");
}

}  // namespace netty::fuzz
