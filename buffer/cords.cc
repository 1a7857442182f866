#include "netty_cpp/buffer/cords.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/internal/buffer_source.h"
#include "netty_cpp/buffer/internal/buffer_storage.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

struct ChunkStorage : internal::BufferStorage {
  std::shared_ptr<const absl::Cord> cord;
};

ByteBuf wrapChunk(const std::shared_ptr<const absl::Cord>& cord, absl::string_view chunk) {
  auto* storage = new ChunkStorage;
  storage->cord = cord;
  const auto dispose = [](internal::BufferStorage& self) noexcept { delete static_cast<ChunkStorage*>(&self); };
  // Storage has no const form. The only owner that leaves this function is read-only, and so are all made from it.
  const MutableBytes bytes(const_cast<char*>(chunk.data()), chunk.size());
  return storage->wrap(bytes, static_cast<int32_t>(chunk.size()), dispose, internal::BufferSource::unpooledDefault())
      .asReadOnly();
}

}  // namespace

absl::Cord toCord(ByteBuf buffer) {
  if (!buffer.isReadable()) return {};
  const std::string_view view = buffer.readableView();
  const absl::string_view bytes(view.data(), view.size());
  return absl::MakeCordFromExternal(bytes, [owner = std::move(buffer)] {});
}

absl::Cord toCord(CompositeByteBuf buffer) {
  absl::Cord cord;
  for (ByteBuf& piece : buffer.decompose()) cord.Append(toCord(std::move(piece)));
  return cord;
}

CompositeByteBuf toByteBuf(absl::Cord cord) {
  if (cord.size() > ByteBufAllocator::kDefaultMaxCapacity) {
    throw IllegalArgumentException(fmt::format("a Cord of {} bytes is more than a buffer can hold", cord.size()));
  }
  // A short Cord keeps its bytes inside itself, so it must stay where it is from here on.
  const auto shared = std::make_shared<const absl::Cord>(std::move(cord));
  std::vector<ByteBuf> pieces;
  for (const absl::string_view chunk : shared->Chunks()) pieces.push_back(wrapChunk(shared, chunk));
  // A composite that passes its limit copies all of its components, so the limit leaves the usual room for more.
  const int64_t limit = std::ssize(pieces) + ByteBufAllocator::kDefaultMaxComponents;
  CompositeByteBuf buffer = Unpooled::compositeBuffer(static_cast<int32_t>(std::min<int64_t>(limit, INT32_MAX)));
  buffer.addComponents(true, std::move(pieces));
  return buffer;
}

}  // namespace netty
