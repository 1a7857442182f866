#include "netty_cpp/tests/conformance/cpp/http2_notation.h"

#include <map>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http2/http2_frames.h"
#include "netty_cpp/handler/ssl/ssl_completion_events.h"
#include "netty_cpp/handler/ssl/ssl_exceptions.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/tests/handler/http2/raw_frames.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance::http2 {

using test::bigEndian;

bool hasWord(const Step& words, std::string_view word) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == word) return true;
  }
  return false;
}

std::vector<Step> partsOf(const Step& step) {
  std::vector<Step> parts;
  for (size_t begin = 0, end = 0; end <= step.size(); ++end) {
    if (end == step.size() || step[end] == "+") parts.push_back(step.slice(std::exchange(begin, end + 1), end));
  }
  return parts;
}

Fields fieldsOf(const Step& words) {
  Fields fields;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (const size_t equals = word.find('='); equals != word.npos) {
      fields.emplace_back(unescapeBytes(word.substr(0, equals)), unescapeBytes(word.substr(equals + 1)));
    } else if (word == "GET" || word == "POST" || word == "HEAD") {
      fields.insert(fields.end(), {{":method", word}, {":scheme", "http"}, {":authority", "h"}, {":path", "/"}});
    }
  }
  return fields;
}

std::string spell(const Fields& fields, bool sortsAll) {
  std::multimap<std::string, const Fields::value_type*> sorted;
  for (const auto& each : fields) sorted.emplace(sortsAll || each.first.starts_with(':') ? each.first : "~", &each);
  std::string text;
  for (const auto& [key, each] : sorted) {
    const auto& [name, value] = *each;
    text += " " + name + "=" + (value.size() > 60 ? fmt::format("{}B", value.size()) : escapeBytes(value));
  }
  return text;
}

std::string bytesOfFrame(const Step& words) {
  const std::string& kind = words[0];
  const uint8_t end = hasWord(words, "end") ? test::kEndStream : 0;
  std::string payload;
  if (kind == "headers" || kind == "continuation") {
    for (const auto& [name, value] : fieldsOf(words)) payload += test::field(name, value);
    return test::frame(kind == "headers" ? test::kHeaders : test::kContinuation,
                       end | (hasWord(words, "more") ? 0 : test::kEndHeaders), words.integer(1), payload);
  }
  if (kind == "data") {
    const bool padded = hasWord(words, "padded");
    payload = padded ? "\3" + unescapeBytes(words[2]) + bigEndian(0, 3) : unescapeBytes(words[2]);
    return test::frame(test::kData, end | (padded ? test::kPadded : 0), words.integer(1), payload);
  }
  if (kind == "settings") {
    for (const auto& [key, value] : fieldsOf(words))
      payload += bigEndian(std::stoi(key), 2) + bigEndian(std::stoll(value));
    return test::frame(test::kSettings, 0, 0, payload);
  }
  if (kind == "ack") return test::frame(test::kSettings, test::kAck, 0);
  if (kind == "reset") return test::frame(test::kReset, 0, words.integer(1), bigEndian(words.number(2)));
  if (kind == "window") return test::frame(test::kWindowUpdate, 0, words.integer(1), bigEndian(words.number(2)));
  if (kind == "ping" || kind == "pong")
    return test::frame(test::kPing, kind == "pong", 0, bigEndian(words.number(1), 8));
  if (kind == "goaway")
    return test::frame(test::kGoAway, 0, 0, bigEndian(words.number(1)) + bigEndian(words.number(2)));
  if (kind == "frame")
    return test::frame(words.integer(1), words.integer(2), words.integer(3), unescapeBytes(words[4]));
  if (kind == "bytes") return unescapeBytes(words[1]);
  throw BadStep{"unknown frame " + kind};
}

static Message objectOf(const Step& words) {
  const std::string& kind = words[0];
  const auto withFields = [&](auto object, HttpHeaders& headers) -> Message {
    for (size_t i = 2; i < words.size(); ++i) {
      if (words[i].find('=') == std::string::npos) continue;
      for (const auto& [name, value] : fieldsOf(words.slice(i, i + 1))) headers.add(name, value);
    }
    return object;
  };
  const auto withHeaders = [&](auto message) { return withFields(message, message->headers()); };
  const auto body = [&](size_t index) { return Unpooled::copiedBuffer(unescapeBytes(words[index])); };
  const auto status = [&] { return HttpResponseStatus::valueOf(words.integer(1)); };
  const HttpVersion& version = HttpVersion::kHttp11;
  if (kind == "content") return make<DefaultHttpContent>(body(1));
  if (kind == "response") return withHeaders(make<DefaultHttpResponse>(version, status()));
  if (kind == "fullResponse") return withHeaders(make<DefaultFullHttpResponse>(version, status(), body(2)));
  if (kind == "request") return withHeaders(make<DefaultHttpRequest>(version, HttpMethod::valueOf(words[1]), words[2]));
  if (kind == "fullRequest") {
    return withHeaders(make<DefaultFullHttpRequest>(version, HttpMethod::valueOf(words[1]), words[2], body(3)));
  }
  if (kind != "last") throw BadStep{"unknown message " + kind};
  const auto last = make<DefaultLastHttpContent>(body(1));
  return withFields(last, last->trailingHeaders());
}

Message messageOf(const Step& words) {
  const std::string& kind = words[0];
  if (kind == "headers") {
    Http2Headers headers;
    for (const auto& [name, value] : fieldsOf(words)) headers.add(name, value);
    return make<Http2HeadersFrame>(std::move(headers), hasWord(words, "end"));
  }
  if (kind == "settings") {
    Http2Settings settings;
    for (const auto& [key, value] : fieldsOf(words)) settings.put(std::stoi(key), std::stoll(value));
    return make<Http2SettingsFrame>(std::move(settings));
  }
  if (kind == "data")
    return make<Http2DataFrame>(Unpooled::copiedBuffer(unescapeBytes(words[1])), hasWord(words, "end"));
  if (kind == "reset") return make<Http2ResetFrame>(static_cast<Http2Error>(words.integer(1)));
  if (kind == "goaway") return make<Http2GoAwayFrame>(static_cast<Http2Error>(words.integer(1)));
  if (kind == "window") return make<Http2WindowUpdateFrame>(words.integer(1));
  if (kind == "ping") return make<Http2PingFrame>(words.number(1));
  if (kind == "text") return std::string("text");
  return objectOf(words);
}

Throwable exceptionOf(const Step& words) {
  if (words[0] == "io") return IOException("on purpose");
  if (words[0] == "tls") return DecoderException(Throwable(SSLHandshakeException("on purpose")));
  if (words[0] == "state") return IllegalStateException("on purpose");
  if (words[0] == "http2") return Http2Exception(static_cast<Http2Error>(words.integer(1)), "on purpose");
  if (words[0] == "wrapped") return DecoderException(exceptionOf(words.slice(1)));
  if (words[0] == "streams") return Http2MultiplexActiveStreamsException(exceptionOf(words.slice(1)));
  throw BadStep{"unknown exception " + words[0]};
}

Message eventOf(const std::string& name) {
  if (name == "inputShutdown") return ChannelInputShutdownEvent();
  if (name == "inputComplete") return ChannelInputShutdownReadComplete();
  if (name == "outputShutdown") return ChannelOutputShutdownEvent();
  if (name == "closeNotify") return SslCloseCompletionEvent();
  if (name == "noCloseNotify") return SslCloseCompletionEvent(IOException("on purpose"));
  return name;
}

}  // namespace netty::conformance::http2
