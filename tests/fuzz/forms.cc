// HttpPostRequestDecoder however its input is cut, and HttpPostRequestEncoder as its inverse. Settings: whether the
// form is URL-encoded, maxFields, the limit of a name or of a part's headers, and maxFieldSize.
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_encoder.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

Transcript describeEntries(const std::vector<Ref<InterfaceHttpData>>& entries) {
  Transcript steps;
  for (const Ref<InterfaceHttpData>& data : entries) {
    require(CharsetUtil::isWellFormed(data->getName(), Charset::kUtf8), "a name is UTF-8");
    steps.insert(steps.end(), {"name " + data->getName(), "content " + data.cast<HttpData>().get()});
    if (const auto* upload = data.as<FileUpload>()) {
      const std::string base = upload->getBaseName();
      require(base.find_first_of(std::string("/\\\0", 3)) == base.npos && base != "..",
              "a base name stays in its folder");
      steps.push_back("file " + upload->getFilename());
    }
  }
  return steps;
}

// Which of two faults is met first may depend on the pieces, so faults are not told apart.
Transcript decodeForm(HttpRequest& head, const Pieces& pieces, const HttpPostDecoderConfig& config) {
  HttpPostRequestDecoder decoder(make<DefaultHttpDataFactory>(false), head, config);
  try {
    for (const std::string_view piece : pieces) decoder.offer(*make<DefaultHttpContent>(Unpooled::copiedBuffer(piece)));
    decoder.offer(*LastHttpContent::emptyLastContent());
  } catch (const DecoderException& fault) {
    require(!fault.cause() || fault.cause().is<IllegalArgumentException>(), "a refusal is for the input's own fault");
    return {"refused"};
  }
  require(std::ssize(decoder.getBodyHttpDatas()) <= config.maxFields, "there are no more entries than the limit");
  return describeEntries(decoder.getBodyHttpDatas());
}

void checkEncodedForm(HttpRequest& head, bool multipart, std::string_view text) {
  const std::string name = CharsetUtil::decode(text, Charset::kUtf8);
  // Browsers do not escape a percent sign in a part's name, so text that spells an escape cannot be told from one.
  if (multipart && name.find('%') != name.npos) return;
  HttpPostRequestEncoder encoder(make<DefaultHttpDataFactory>(false), head, multipart);
  encoder.addBodyAttribute(name, text);
  if (multipart) encoder.addBodyHttpData(make<MemoryFileUpload>(name, name, "a/b", "", Charset::kUtf8, 0));
  const Ref<HttpRequest> request = encoder.finalizeRequest();
  std::string body(request.is<HttpContent>() ? request.cast<HttpContent>().content().readableView() : "");
  while (const Message chunk = encoder.readChunk(ByteBufAllocator::defaultAllocator())) {
    body += chunk.as<HttpContent>()->content().readableView();
  }
  requireSameSteps(describeEntries(encoder.getBodyListAttributes()),
                   decodeForm(head, {body}, {.maxBufferedBytes = INT32_MAX, .maxPartHeaderSize = INT32_MAX}),
                   "an encoded form decodes unchanged");
}

}  // namespace

void fuzzForms(Input input) {
  const bool multipart = !input.flag();
  HttpPostDecoderConfig config;
  config.maxFields = input.limit(config.maxFields);
  config.maxBufferedBytes = config.maxPartHeaderSize = input.limit(config.maxBufferedBytes);
  config.maxFieldSize = input.limit(1 << 20);
  const auto head = make<DefaultHttpRequest>(HttpVersion::kHttp11, HttpMethod::kPost, "/");
  head->headers().add(HttpHeaderNames::kContentType,
                      multipart ? "multipart/form-data; boundary=b" : "application/x-www-form-urlencoded");
  const Transcript whole = decodeForm(*head, {input.payload()}, config);
  requireSameSteps(whole, decodeForm(*head, input.pieces(), config), "a form is the same in pieces");
  requireSameSteps(whole, decodeForm(*head, singleBytes(input.payload()), config), "a form is the same byte by byte");
  checkEncodedForm(*head, multipart, input.payload());
}

}  // namespace netty::fuzz
