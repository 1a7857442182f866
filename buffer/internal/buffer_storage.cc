#include "netty_cpp/buffer/internal/buffer_storage.h"

#include "netty_cpp/buffer/byte_buf.h"
#include "netty_cpp/buffer/internal/buffer_sampler.h"
#include "netty_cpp/buffer/internal/buffer_source.h"

namespace netty::internal {

ByteBuf BufferStorage::wrap(std::span<std::byte> bytes, int32_t maxCapacity, Disposer disposer) {
  return wrap(bytes, maxCapacity, disposer, BufferSource::pooledDefault());
}

ByteBuf BufferStorage::wrap(std::span<std::byte> bytes, int32_t maxCapacity, Disposer disposer, BufferSource& source) {
  if (std::ssize(bytes) > maxCapacity) throwUnwritable(0, std::ssize(bytes), maxCapacity);
  const auto size = static_cast<int32_t>(bytes.size());
  open(source, bytes.data(), size, disposer);
  offerForSampling(*this);
  return ByteBuf(*this, size, maxCapacity).writerIndex(size);
}

}  // namespace netty::internal
