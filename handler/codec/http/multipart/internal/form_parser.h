// What the parsers of both kinds of form share. Internal. One thread at a time. After any exception they must not be
// used again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/multipart/http_data_factory.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_decoder_config.h"
#include "netty_cpp/handler/codec/http/multipart/internal/part_headers.h"

namespace netty::internal {

// Makes the entries of one form, fills them, and holds them to the limits.
class FormEntries {
 public:
  // `charset` is what the request's Content-Type names, if anything.
  FormEntries(Ref<HttpDataFactory> factory, HttpRequest& request, const HttpPostDecoderConfig& config,
              std::string_view charset);

  // With the request's charset in it.
  const HttpPostDecoderConfig& config() const { return config_; }
  const std::vector<Ref<InterfaceHttpData>>& completed() const { return completed_; }
  const Ref<HttpData>& current() const { return current_; }

  void checkCount(size_t count) const;
  void beginField(std::string name, std::string_view charset = {}, int64_t definedSize = 0);
  void beginFile(PartHeaders&& part);
  void add(ByteBuf content, bool last);

 private:
  Ref<HttpDataFactory> factory_;
  Ref<HttpRequest> request_;
  HttpPostDecoderConfig config_;
  std::string formCharset_;
  std::vector<Ref<InterfaceHttpData>> completed_;
  Ref<HttpData> current_;
  std::string unknownCharset_;  // Of the current field, which can then be read only if it is ASCII.
  int64_t fieldRoom_ = 0;       // What the current entry may still take.
  int64_t memorySize_ = 0;      // Of the completed entries.
};

// Gives a subclass the body as contiguous text. That is nearly always the caller's own buffer: only what the subclass
// could not judge at the end of one piece is copied, with the start of the next.
class FormParser {
 public:
  explicit FormParser(FormEntries&& entries) : entries_(std::move(entries)) {}
  virtual ~FormParser() = default;

  void feed(const ByteBuf& piece, bool isLast);
  void checkBodySize(int64_t size) const;
  FormEntries& entries() { return entries_; }

 protected:
  // Removes what it can judge from the start of `input`. The rest, which it must keep within a limit, comes again with
  // more. It is not called for a body without bytes.
  virtual void parse(std::string_view& input, bool atEnd) = 0;

  // Adds some of the input to the current entry.
  void addContent(std::string_view bytes, bool last);

 private:
  void step(std::string_view& input, bool atEnd);

  FormEntries entries_;
  std::string carried_;
  const ByteBuf* piece_ = nullptr;  // While the input is a part of it.
  int64_t bodySize_ = 0;
  bool hasBegun_ = false;
};

}  // namespace netty::internal
