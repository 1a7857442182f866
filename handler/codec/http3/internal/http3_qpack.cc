#include "netty_cpp/handler/codec/http3/internal/http3_qpack.h"

#include <nghttp3/nghttp3.h>

#include <new>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "netty_cpp/handler/codec/http3/http3_exception.h"
#include "netty_cpp/handler/codec/http3/http3_frames.h"
#include "netty_cpp/handler/codec/http3/internal/http3_wire.h"
#include "netty_cpp/util/internal/octets.h"

namespace netty::internal {
namespace {

constexpr int64_t kFieldOverhead = 32;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// nghttp3's constructors fail only for lack of memory.
template <class T, class... Arguments>
Owned<T> create(int (*construct)(T**, Arguments...), void (*destroy)(T*),
                std::type_identity_t<Arguments>... arguments) {
  T* made = nullptr;
  if (construct(&made, arguments...) != 0) throw std::bad_alloc();
  return {made, destroy};
}

Owned<nghttp3_qpack_decoder> newDecoder() {
  return create(nghttp3_qpack_decoder_new, nghttp3_qpack_decoder_del, 0, 0, nghttp3_mem_default());
}

Owned<nghttp3_qpack_stream_context> newContext() {
  return create(nghttp3_qpack_stream_context_new, nghttp3_qpack_stream_context_del, 0, nghttp3_mem_default());
}

std::string_view textOf(const nghttp3_rcbuf* buffer) {
  const nghttp3_vec bytes = nghttp3_rcbuf_get_buf(buffer);
  return {reinterpret_cast<const char*>(bytes.base), bytes.len};
}

std::string_view textOf(const nghttp3_buf& buffer) {
  return {reinterpret_cast<const char*>(buffer.pos), nghttp3_buf_len(&buffer)};
}

void checkResult(nghttp3_ssize result, Http3ErrorCode code) {
  if (result == NGHTTP3_ERR_NOMEM) throw std::bad_alloc();
  if (result < 0) throw Http3Exception(code, nghttp3_strerror(static_cast<int>(result)));
}

}  // namespace

struct Http3Qpack::Native {
  ~Native() {
    for (nghttp3_buf* buffer : {&prefix, &fields, &instructions}) nghttp3_buf_free(buffer, nghttp3_mem_default());
  }

  Owned<nghttp3_qpack_encoder> encoder =
      create(nghttp3_qpack_encoder_new, nghttp3_qpack_encoder_del, 0, nghttp3_mem_default());
  Owned<nghttp3_qpack_decoder> decoder = newDecoder();
  // Each section is decoded in one go, so one context serves all streams.
  Owned<nghttp3_qpack_stream_context> context = newContext();
  nghttp3_buf prefix{};
  nghttp3_buf fields{};
  nghttp3_buf instructions{};  // It stays empty without a dynamic table.
};

Http3Qpack::Http3Qpack() : native_(std::make_unique<Native>()) {}

Http3Qpack::~Http3Qpack() = default;

int64_t Http3Qpack::sizeOf(const Http2Headers& headers) {
  int64_t size = 0;
  for (const auto& [name, value] : headers) size += std::ssize(name.view()) + std::ssize(value.view()) + kFieldOverhead;
  return size;
}

ByteBuf Http3Qpack::encode(const Http2Headers& headers, ByteBufAllocator& alloc) {
  absl::InlinedVector<nghttp3_nv, 16> pairs;
  for (const auto& [name, value] : headers) {
    pairs.push_back({bytesOf(name), bytesOf(value), name.view().size(), value.view().size(), NGHTTP3_NV_FLAG_NONE});
  }
  Native& native = *native_;
  nghttp3_buf_reset(&native.prefix);
  nghttp3_buf_reset(&native.fields);
  checkResult(nghttp3_qpack_encoder_encode(native.encoder.get(), &native.prefix, &native.fields, &native.instructions,
                                           0, pairs.data(), pairs.size()),
              Http3ErrorCode::kH3InternalError);
  const std::string_view prefix = textOf(native.prefix), fields = textOf(native.fields);
  const auto length = static_cast<int32_t>(prefix.size() + fields.size());
  ByteBuf frame = alloc.buffer(kLongestHttp3FrameHeader + length);
  writeHttp3FrameHeader(frame, Http3HeadersFrame::kType, length);
  frame.writeBytes(prefix).writeBytes(fields);
  return frame;
}

std::optional<Http2Headers> Http3Qpack::decode(std::string_view section, int64_t limit, Http2BlockCheck& check) {
  const absl::Cleanup reset = [this] { nghttp3_qpack_stream_context_reset(native_->context.get()); };
  Http2Headers headers;
  for (int64_t size = 0;;) {
    nghttp3_qpack_nv field;
    uint8_t flags = 0;
    const nghttp3_ssize taken = nghttp3_qpack_decoder_read_request(native_->decoder.get(), native_->context.get(),
                                                                   &field, &flags, bytesOf(section), section.size(), 1);
    if (taken < 0) {
      // A failure spoils the decoder, and leaves half a field in the context, which a reset would not free.
      native_->context = newContext();
      native_->decoder = newDecoder();
    }
    if (taken == NGHTTP3_ERR_QPACK_HEADER_TOO_LARGE) return std::nullopt;
    checkResult(taken, Http3ErrorCode::kQpackDecompressionFailed);
    section.remove_prefix(taken);
    if ((flags & NGHTTP3_QPACK_DECODE_FLAG_FINAL) != 0) return headers;
    if ((flags & NGHTTP3_QPACK_DECODE_FLAG_EMIT) == 0) {
      throw Http3Exception(Http3ErrorCode::kQpackDecompressionFailed, "a field is in a table that we do not have");
    }
    const absl::Cleanup release = [&] {
      nghttp3_rcbuf_decref(field.name);
      nghttp3_rcbuf_decref(field.value);
    };
    const std::string_view name = textOf(field.name);
    std::string_view value = textOf(field.value);
    size += std::ssize(name) + std::ssize(value) + kFieldOverhead;
    if (size > limit) return std::nullopt;
    const bool isStaticName = nghttp3_rcbuf_is_static(field.name) != 0;
    if (check.add(name, isStaticName, value))
      headers.append({name, value, isStaticName, nghttp3_rcbuf_is_static(field.value) != 0});
  }
}

void Http3Qpack::readEncoderStream(std::string_view bytes) {
  checkResult(nghttp3_qpack_decoder_read_encoder(native_->decoder.get(), bytesOf(bytes), bytes.size()),
              Http3ErrorCode::kQpackEncoderStreamError);
}

void Http3Qpack::readDecoderStream(std::string_view bytes) {
  checkResult(nghttp3_qpack_encoder_read_decoder(native_->encoder.get(), bytesOf(bytes), bytes.size()),
              Http3ErrorCode::kQpackDecoderStreamError);
}

}  // namespace netty::internal
