// The families of scenarios/forms.txt and scenarios/cors.txt.
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "netty_cpp/handler/codec/http/cors/cors_handler.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_encoder.h"
#include "netty_cpp/tests/conformance/cpp/http_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"

namespace netty::conformance {
namespace {

class FormsFamily final : public Family {
  void run(const Step& step) override {
    if (step[0] == "type") {
      type_ = unescapeText(step.slice(1));
    } else if (step[0] == "pieces") {
      pieceSize_ = step.number(1);
    } else if (step[0] == "maxFields") {
      maxFields_ = step.integer(1);
    } else if (step[0] == "minSize") {
      factory_ = make<DefaultHttpDataFactory>(step.number(1));
    } else if (step[0] == "maxLimit") {
      factory_->setMaxLimit(step.number(1));
    } else if (step[0] == "body") {
      decode(unescapeText(step.slice(1)));
    } else if (step[0] == "encode") {
      encode(step[1], step.slice(2));
    } else {
      throw BadStep{"unknown step " + step[0]};
    }
  }

  static Ref<HttpRequest> newRequest() {
    return make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPost, "/");
  }

  void decode(std::string_view body) const {
    const Ref<HttpRequest> request = newRequest();
    request->headers().add("content-type", type_);
    HttpPostRequestDecoder decoder(factory_, *request, Charset::kUtf8, maxFields_);
    for (; body.size() > pieceSize_; body.remove_prefix(pieceSize_)) {
      decoder.offer(*make<DefaultHttpContent>(Unpooled::copiedBuffer(body.substr(0, pieceSize_))));
    }
    decoder.offer(*make<DefaultLastHttpContent>(Unpooled::copiedBuffer(body)));
    for (const Ref<InterfaceHttpData>& entry : decoder.getBodyHttpDatas()) {
      const HttpData& data = entry.cast<HttpData>();
      const auto* upload = data.as<FileUpload>();
      trace(fmt::format("[{}] {} {}", escapeBytes(data.getName()), data.isInMemory() ? "memory" : "disk",
                        upload == nullptr ? "= [" + abridged(data.getString()) + "]"
                                          : fmt::format("[{}] {} {} [{}]", escapeBytes(upload->getFilename()),
                                                        upload->getContentType(), upload->getContentTransferEncoding(),
                                                        abridged(upload->get()))));
    }
  }

  void encode(const std::string& kind, const Step& entries) const {
    using enum HttpPostRequestEncoder::EncoderMode;
    const Ref<HttpRequest> request = newRequest();
    HttpPostRequestEncoder encoder(factory_, *request, kind == "multipart", Charset::kUtf8,
                                   kind == "strict" ? kRfc3986 : kRfc1738);
    for (size_t i = 0; i < entries.size(); ++i) {
      const std::vector<std::string> parts = absl::StrSplit(entries[i], '=');
      if (parts.size() == 2) {
        encoder.addBodyAttribute(unescapeBytes(parts[0]), unescapeBytes(parts[1]));
        continue;
      }
      const auto upload =
          make<MemoryFileUpload>(unescapeBytes(parts[0]), unescapeBytes(parts[2]), "a/b", "binary", Charset::kUtf8, 0);
      upload->setContent(Unpooled::copiedBuffer(unescapeBytes(parts[1])));
      encoder.addBodyHttpData(upload);
    }
    const Ref<HttpRequest> head = encoder.finalizeRequest();
    std::string body(head.is<HttpContent>() ? head.cast<HttpContent>().content().readableView() : "");
    while (encoder.isChunked() && !encoder.isEndOfInput()) {
      body += encoder.readChunk(ByteBufAllocator::defaultAllocator()).take<HttpContent>()->content().readableView();
    }
    const std::string type = head->headers().getAsString("content-type").value_or("");
    const std::string boundary = encoder.isMultipart() ? type.substr(type.find('=') + 1) : "BOUNDARY";
    for (const std::string& text : {std::string(head->headers().wireText()), body}) {
      trace("[" + abridged(absl::StrReplaceAll(text, {{boundary, "BOUNDARY"}})) + "]");
    }
  }

  Ref<HttpDataFactory> factory_ = make<DefaultHttpDataFactory>();
  std::string type_ = "multipart/form-data; boundary=XyZ";
  size_t pieceSize_ = SIZE_MAX;
  int32_t maxFields_ = 128;
};

class CorsFamily final : public HttpScript {
  static CorsConfig configOf(const std::string& word) {
    const std::set<std::string> options = absl::StrSplit(word, ',');
    const std::string origin = word.substr(0, word.find(','));
    CorsConfigBuilder builder = CorsConfigBuilder::forOrigin(origin == "any" ? "*" : origin);
    if (options.contains("null")) builder.allowNullOrigin();
    if (options.contains("credentials")) builder.allowCredentials();
    if (options.contains("private")) builder.allowPrivateNetwork();
    if (options.contains("short")) builder.shortCircuit();
    if (options.contains("disabled")) builder.disable();
    if (options.contains("bare")) builder.noPreflightResponseHeaders();
    if (options.contains("extra")) builder.preflightResponseHeader("x-extra", "1", "2");
    if (options.contains("lists")) {
      builder.allowedRequestMethods(HttpMethod::kPut, HttpMethod::kDelete).allowedRequestHeaders("x-a", "x-b");
      builder.exposeHeaders("x-c", "x-d").maxAge(60);
    }
    return builder.build();
  }

  Ref<ChannelHandler> makeHandler(const Step& words) override {
    if (words.size() == 2) return make<CorsHandler>(configOf(words[1]));
    return make<CorsHandler>(std::vector{configOf(words[1]), configOf(words[2])}, configOf(words[1]).isShortCircuit());
  }

  void onReadComplete() override {}
  void onWrite(const Message& msg) override {
    const auto* response = msg.as<HttpResponse>();
    if (response == nullptr) return;
    std::map<std::string, std::set<std::string>> fields;
    for (const auto [name, value] : response->headers()) {
      const std::set<std::string> elements = absl::StrSplit(std::string(name == "date" ? "DATE" : value), ',');
      fields[std::string(name)].insert(elements.begin(), elements.end());
    }
    std::string line = fmt::format("sent {} {}", response->protocolVersion(), response->status().code());
    for (const auto& [name, elements] : fields) line += "|" + name + ": " + absl::StrJoin(elements, ",");
    trace(absl::StrReplaceAll(line, {{"access-control-", ""}}));
  }
};

const bool kFormsRegistered = registerFamily<FormsFamily>("forms");
const bool kCorsRegistered = registerFamily<CorsFamily>("cors");

}  // namespace
}  // namespace netty::conformance
