#include "netty_cpp/handler/codec/http/multipart/internal/form_parser.h"

#include <algorithm>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http/multipart/multipart_exceptions.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {
namespace {

std::string overLimit(const std::string& what, int64_t limit, const char* setting) {
  return what + " is over the limit of " + std::to_string(limit) + " bytes that " + setting + " sets";
}

}  // namespace

FormEntries::FormEntries(Ref<HttpDataFactory> factory, HttpRequest& request, const HttpPostDecoderConfig& config,
                         std::string_view charset)
    : factory_(std::move(factory)), request_(request), config_(config), formCharset_(charset) {
  if (!factory_) throw NullPointerException("a form's decoder needs a factory");
  checkAtLeast(1, config.maxFields, "maxFields");
  checkAtLeast(1, config.maxBufferedBytes, "maxBufferedBytes");
  checkAtLeast(1, config.maxPartHeaderSize, "maxPartHeaderSize");
  checkAtLeast(1, config.maxFieldSize, "maxFieldSize");
  checkAtLeast(1, config.maxMemorySize, "maxMemorySize");
  checkAtLeast(1, config.maxBodySize, "maxBodySize");
  if (!charset.empty()) config_.charset = charsetNamed(charset).value_or(config.charset);
}

void FormEntries::checkCount(size_t count) const {
  if (count <= static_cast<size_t>(config_.maxFields)) return;
  throw TooManyFormFieldsException("the form has more than the " + std::to_string(config_.maxFields) +
                                   " fields that maxFields allows");
}

void FormEntries::beginField(std::string name, std::string_view charset, int64_t definedSize) {
  checkCount(completed_.size() + 1);
  current_ = factory_->createAttribute(*request_, std::move(name), definedSize);
  fieldRoom_ = config_.maxFieldSize;
  if (charset.empty()) charset = formCharset_;
  // A factory's own charset stands, unless the request or the decoder asks for one.
  if (charset.empty()) {
    if (config_.charset != Charset::kUtf8) current_->setCharset(config_.charset);
  } else if (const std::optional<Charset> known = charsetNamed(charset)) {
    current_->setCharset(*known);
  } else {
    unknownCharset_ = charset;
  }
}

void FormEntries::beginFile(PartHeaders&& part) {
  checkCount(completed_.size() + 1);
  if (part.type.name.empty()) part.type.name = HttpHeaderValues::kApplicationOctetStream;
  current_ = factory_->createFileUpload(
      *request_, std::move(part.name).value_or(""), std::move(part.filename).value_or(""), std::move(part.type.name),
      std::string(part.transferEncoding), charsetNamed(part.type.charset).value_or(config_.charset), part.length);
  fieldRoom_ = INT64_MAX;
}

void FormEntries::add(ByteBuf content, bool last) {
  if (!content.isReadable() && !last) return;
  fieldRoom_ -= content.readableBytes();
  if (fieldRoom_ < 0) {
    throw TooLongFormFieldException(
        overLimit("the field " + http::excerpt(current_->getName()), config_.maxFieldSize, "maxFieldSize"));
  }
  if (!unknownCharset_.empty() && !CharsetUtil::isWellFormed(content.readableView(), Charset::kUsAscii)) {
    throw ErrorDataDecoderException("the charset " + http::excerpt(unknownCharset_) + " of the field " +
                                    http::excerpt(current_->getName()) + " is not supported");
  }
  current_->addContent(std::move(content), last);
  const int64_t inMemory = memorySize_ + (current_->isInMemory() ? current_->length() : 0);
  if (inMemory > config_.maxMemorySize) {
    throw TooLongHttpContentException(
        overLimit("what the form keeps in memory", config_.maxMemorySize, "maxMemorySize"));
  }
  if (!last) return;
  memorySize_ = inMemory;
  unknownCharset_.clear();
  completed_.emplace_back(std::move(current_));
}

void FormParser::checkBodySize(int64_t size) const {
  const int64_t limit = entries_.config().maxBodySize;
  if (size > limit) throw TooLongHttpContentException(overLimit("the form", limit, "maxBodySize"));
}

void FormParser::feed(const ByteBuf& piece, bool isLast) {
  // This is more than a delimiter's line, so one round is enough unless a part's headers are long.
  constexpr size_t kBridge = 512;
  const std::string_view bytes = piece.readableView();
  checkBodySize(bodySize_ += std::ssize(bytes));
  if (bodySize_ == 0) return;

  size_t used = 0;
  piece_ = nullptr;
  while (!carried_.empty()) {
    const std::string_view bridge = bytes.substr(used, kBridge);
    used += bridge.size();
    std::string_view rest = carried_.append(bridge);
    step(rest, isLast && used == bytes.size());
    const size_t left = rest.size();
    carried_.erase(0, carried_.size() - left);
    if (used == bytes.size()) return;
    if (left <= used) {
      used -= left;
      carried_.clear();
    }
  }
  std::string_view rest = bytes.substr(used);
  piece_ = &piece;
  step(rest, isLast);
  carried_ = rest;
}

// A byte order mark, which a body from a text file may have, would hide the first delimiter or spoil the first name.
void FormParser::step(std::string_view& input, bool atEnd) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (!hasBegun_) {
    if (!atEnd && kByteOrderMark.starts_with(input)) return;
    if (input.starts_with(kByteOrderMark)) input.remove_prefix(kByteOrderMark.size());
    hasBegun_ = true;
  }
  parse(input, atEnd);
}

void FormParser::addContent(std::string_view bytes, bool last) {
  if (bytes.empty()) return entries_.add(Unpooled::emptyBuffer(), last);
  const auto size = static_cast<int32_t>(bytes.size());
  if (piece_ == nullptr) return entries_.add(ByteBufAllocator::defaultAllocator().buffer(size).writeBytes(bytes), last);
  const auto offset = static_cast<int32_t>(bytes.data() - piece_->readableView().data());
  entries_.add(piece_->slice(piece_->readerIndex() + offset, size), last);
}

}  // namespace netty::internal
