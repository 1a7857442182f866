// What Deflater and Inflater share. Only their .cc files include it, so that zlib's header stays out of ours.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/handler/codec/compression/zlib_wrapper.h"

namespace netty::internal {

// zlib takes the wrapper as part of this number.
inline int zlibWindowBits(ZlibWrapper wrapper, int windowBits) {
  return wrapper == ZlibWrapper::kGzip ? windowBits + 16 : wrapper == ZlibWrapper::kNone ? -windowBits : windowBits;
}

inline const Bytef* zlibBytes(std::string_view bytes) { return reinterpret_cast<const Bytef*>(bytes.data()); }

inline void setZlibInput(z_stream& stream, std::string_view input) {
  stream.next_in = const_cast<Bytef*>(zlibBytes(input));
  stream.avail_in = static_cast<uInt>(input.size());
}

// Lets `call` add up to `room` bytes to `out`, and gives its result.
template <class Call>
int intoBuffer(z_stream& stream, ByteBuf& out, int32_t room, Call call) {
  stream.next_out = reinterpret_cast<Bytef*>(out.writableSpan().data());
  stream.avail_out = room;
  const int result = call();
  out.writerIndex(out.writerIndex() + (room - static_cast<int32_t>(stream.avail_out)));
  return result;
}

inline std::string zlibError(const z_stream& stream, int result) {
  return stream.msg != nullptr ? stream.msg : zError(result);
}

}  // namespace netty::internal
