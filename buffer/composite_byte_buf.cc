#include "netty_cpp/buffer/composite_byte_buf.h"

#include <algorithm>

#include "netty_cpp/util/format.h"

namespace netty {

CompositeByteBuf::CompositeByteBuf(ByteBufAllocator& alloc, int32_t maxNumComponents)
    : AbstractByteBuf(0, ByteBufAllocator::kDefaultMaxCapacity),
      anchor_(alloc.buffer(0)),
      maxNumComponents_(maxNumComponents) {
  if (maxNumComponents < 1) {
    throw IllegalArgumentException(fmt::format("maxNumComponents is {}, but must be at least 1", maxNumComponents));
  }
}

CompositeByteBuf::CompositeByteBuf(const AbstractByteBuf& state, const CompositeByteBuf& origin)
    : AbstractByteBuf(state), anchor_(origin.anchor_.duplicate()), maxNumComponents_(origin.maxNumComponents_) {}

CompositeByteBuf& CompositeByteBuf::operator=(CompositeByteBuf&& other) noexcept {
  if (this == &other) return *this;
  AbstractByteBuf::operator=(other);
  anchor_ = std::move(other.anchor_);
  components_ = std::move(other.components_);
  block_ = std::move(other.block_);
  maxNumComponents_ = other.maxNumComponents_;
  return *this;
}

bool CompositeByteBuf::release() {
  components_.clear();
  block_ = {};
  return anchor_.release();
}

template <class Visitor>
void CompositeByteBuf::forEachPart(int32_t index, int32_t length, Visitor visitor) const {
  for (int32_t cIndex = findComponent(index); length > 0; ++cIndex) {
    const Component& component = components_[cIndex];
    const int32_t part = std::min(length, component.end() - index);
    if (part > 0) visitor(component.bytes, index - component.begin, part);
    index += part;
    length -= part;
  }
}

CompositeByteBuf CompositeByteBuf::duplicate() const {
  CompositeByteBuf result(duplicateState(), *this);
  result.components_.reserve(components_.size());
  for (const Component& each : components_) result.components_.push_back({each.bytes.duplicate(), each.begin});
  return result;
}

CompositeByteBuf CompositeByteBuf::slice(int32_t index, int32_t length) const {
  CompositeByteBuf result(sliceState(index, length), *this);
  int32_t begin = 0;
  forEachPart(index, length, [&](const ByteBuf& bytes, int32_t at, int32_t part) {
    result.components_.push_back({bytes.slice(at, part), std::exchange(begin, begin + part)});
  });
  return result;
}

void CompositeByteBuf::checkComponentRange(int32_t cIndex, int32_t count) const {
  if (count > int64_t{numComponents()} - cIndex || cIndex < 0 || count < 0) {
    throw IndexOutOfBoundsException(
        fmt::format("{} components at index {} do not lie within numComponents({})", count, cIndex, numComponents()));
  }
}

int32_t CompositeByteBuf::findComponent(int32_t offset) const {
  const auto found = std::partition_point(components_.begin(), components_.end(),
                                          [offset](const Component& each) { return each.end() <= offset; });
  return static_cast<int32_t>(found - components_.begin());
}

void CompositeByteBuf::layOutFrom(int32_t cIndex) {
  int32_t end = cIndex == 0 ? 0 : components_[cIndex - 1].end();
  for (Component& each : std::span(components_).subspan(cIndex)) {
    each.begin = end;
    end = each.end();
  }
  adoptCapacity(end);
}

void CompositeByteBuf::insert(bool increaseWriterIndex, int32_t cIndex, ByteBuf&& buffer) {
  checkResizable();
  checkComponentRange(cIndex, 0);
  const int32_t length = buffer.readableBytes();
  if (length > maxCapacity() - capacity_) {
    throw IllegalArgumentException(
        fmt::format("adding {} bytes to capacity({}) would pass maxCapacity({})", length, capacity_, maxCapacity()));
  }
  components_.insert(components_.begin() + cIndex, {buffer.slice(), 0});
  buffer.release();
  layOutFrom(cIndex);
  if (increaseWriterIndex) writerIndex_ += length;
}

CompositeByteBuf& CompositeByteBuf::enforceComponentLimit() {
  if (numComponents() <= maxNumComponents_) return *this;
  if (!joinInBlock()) joinInNewBlock();
  return *this;
}

bool CompositeByteBuf::joinInBlock() {
  if (!block_.isValid()) return false;
  const auto joined = std::ranges::find_if(components_, [this](const Component& each) {
    return each.bytes.storage_ == block_.storage_ && !each.bytes.readOnly_;
  });
  if (joined == components_.end()) return false;
  const auto from = static_cast<int32_t>(joined->bytes.data_ - block_.data_);
  const int32_t to = from + joined->bytes.capacity_;
  const int32_t before = joined->begin;
  const int32_t after = capacity_ - joined->end();
  if (before > 0 && (from != block_.readerIndex_ || before > from)) return false;
  if (after > 0 && (to != block_.writerIndex_ || after > block_.writableBytes())) return false;
  copyOut(0, {block_.data_ + from - before, static_cast<size_t>(before)});
  copyOut(joined->end(), {block_.data_ + to, static_cast<size_t>(after)});
  block_.setIndex(block_.readerIndex_ - before, block_.writerIndex_ + after);
  components_.clear();
  components_.push_back({block_.slice(from - before, capacity_), 0});
  return true;
}

void CompositeByteBuf::joinInNewBlock() {
  // Room in proportion to the size keeps the copying linear. The front gets some only once components have come there.
  const int32_t room = std::min(capacity_ / 2, (maxCapacity() - capacity_) / 2);
  const bool growsAtFront = block_.isValid() && components_.front().bytes.storage_ != block_.storage_;
  const int32_t from = growsAtFront || (block_.isValid() && block_.readerIndex_ > 0) ? room : 0;
  ByteBuf block = allocateLike(from + capacity_ + room, maxCapacity_);
  block.setIndex(from, from).writeBytes(*this, 0, capacity_);
  block_ = std::move(block);
  components_.clear();
  components_.push_back({block_.slice(), 0});
}

void CompositeByteBuf::dropBlockIfUnused() {
  const auto liesInBlock = [this](const Component& each) { return each.bytes.storage_ == block_.storage_; };
  if (block_.isValid() && std::ranges::none_of(components_, liesInBlock)) block_ = {};
}

CompositeByteBuf& CompositeByteBuf::addComponent(bool increaseWriterIndex, int32_t cIndex, ByteBuf&& buffer) {
  insert(increaseWriterIndex, cIndex, std::move(buffer));
  return enforceComponentLimit();
}

CompositeByteBuf& CompositeByteBuf::addComponents(bool increaseWriterIndex, std::vector<ByteBuf> buffers) {
  for (ByteBuf& buffer : buffers) insert(increaseWriterIndex, numComponents(), std::move(buffer));
  return enforceComponentLimit();
}

CompositeByteBuf& CompositeByteBuf::removeComponents(int32_t cIndex, int32_t count) {
  checkResizable();
  checkComponentRange(cIndex, count);
  components_.erase(components_.begin() + cIndex, components_.begin() + cIndex + count);
  layOutFrom(cIndex);
  dropBlockIfUnused();
  return *this;
}

CompositeByteBuf& CompositeByteBuf::consolidate(int32_t cIndex, int32_t count) {
  checkComponentRange(cIndex, count);
  if (count <= 1) return *this;
  const auto first = components_.begin() + cIndex;
  first->bytes = copy(first->begin, first[count - 1].end() - first->begin).slice();
  components_.erase(first + 1, first + count);
  dropBlockIfUnused();
  return *this;
}

CompositeByteBuf& CompositeByteBuf::discardReadComponents() {
  checkResizable();
  if (readerIndex_ == 0) return *this;
  const int32_t count = findComponent(readerIndex_);
  shiftIndexes(count == numComponents() ? capacity_ : components_[count].begin);
  return removeComponents(0, count);
}

void CompositeByteBuf::discardPrefix(bool onlyIfCheap) {
  if (isReadOnly() || sliced_) return discardByMoving(onlyIfCheap);  // The capacity is fixed.
  discardReadComponents();
  if (onlyIfCheap || readerIndex_ == 0) return;
  ByteBuf& first = components_.front().bytes;
  first = first.slice(readerIndex_, first.capacity() - readerIndex_);
  shiftIndexes(readerIndex_);
  layOutFrom(0);
}

// Only a slice comes here, and its components are those of the composite that it was cut from.
void CompositeByteBuf::moveReadableToStart() {
  ByteBuf own = allocateLike(capacity_, maxCapacity_);
  own.writeBytes(*this, readerIndex_, readableBytes());
  components_.clear();
  components_.push_back({own.slice(0, capacity_), 0});
}

CompositeByteBuf CompositeByteBuf::resize(int32_t newCapacity) {
  CompositeByteBuf previous;
  if (newCapacity > capacity_) {
    if (numComponents() >= maxNumComponents_) previous = duplicate();
    const int32_t extra = newCapacity - capacity_;
    addComponent(allocateLike(extra, extra).writerIndex(extra));
    return previous;
  }
  const int32_t kept = newCapacity == 0 ? 0 : findComponent(newCapacity - 1) + 1;
  components_.erase(components_.begin() + kept, components_.end());
  if (kept > 0) components_.back().bytes = components_.back().bytes.slice(0, newCapacity - components_.back().begin);
  adoptCapacity(newCapacity);
  dropBlockIfUnused();
  return previous;
}

int32_t CompositeByteBuf::numComponents() const {
  live();
  return static_cast<int32_t>(components_.size());
}

int32_t CompositeByteBuf::maxNumComponents() const {
  live();
  return maxNumComponents_;
}

int32_t CompositeByteBuf::toComponentIndex(int32_t offset) const { return findComponent(checkedRange(offset, 1)); }

int32_t CompositeByteBuf::toByteIndex(int32_t cIndex) const {
  checkComponentRange(cIndex, 1);
  return components_[cIndex].begin;
}

ByteBuf CompositeByteBuf::component(int32_t cIndex) const {
  checkComponentRange(cIndex, 1);
  const ByteBuf& bytes = components_[cIndex].bytes;
  return readOnly_ ? bytes.asReadOnly() : bytes.duplicate();
}

std::vector<ByteBuf> CompositeByteBuf::decompose(int32_t offset, int32_t length) const {
  std::vector<ByteBuf> parts;
  forEachPart(checkedRange(offset, length), length, [&](const ByteBuf& bytes, int32_t at, int32_t part) {
    parts.push_back(bytes.slice(at, part));
    if (readOnly_) parts.back().readOnly_ = true;
  });
  return parts;
}

ByteBuf CompositeByteBuf::join() const {
  if (!isReadable() || readOnly_) return copy();
  const Component& first = components_[findComponent(readerIndex_)];
  if (first.end() < writerIndex_ || first.bytes.isReadOnly()) return copy();
  ByteBuf view = first.bytes.slice(readerIndex_ - first.begin, readableBytes());
  view.sliced_ = false;  // Safe, because a shared buffer never grows in place.
  view.maxCapacity_ = maxCapacity_;
  return view;
}

std::span<const std::byte> CompositeByteBuf::spanAt(int32_t index, int32_t length) const {
  const Component& component = components_[findComponent(index)];
  return component.bytes.spanAt(index - component.begin, std::min(length, component.end() - index));
}

void CompositeByteBuf::copyOut(int32_t index, std::span<std::byte> dst) const {
  forEachPart(index, static_cast<int32_t>(dst.size()), [&](const ByteBuf& bytes, int32_t at, int32_t part) {
    bytes.copyOut(at, dst.first(part));
    dst = dst.subspan(part);
  });
}

void CompositeByteBuf::checkPartsMutable(int32_t index, int32_t length) const {
  forEachPart(index, length, [](const ByteBuf& bytes, int32_t, int32_t) { bytes.checkMutable(); });
}

void CompositeByteBuf::copyIn(int32_t index, std::span<const std::byte> src) {
  checkPartsMutable(index, static_cast<int32_t>(src.size()));
  forEachPart(index, static_cast<int32_t>(src.size()), [&](const ByteBuf& bytes, int32_t at, int32_t part) {
    std::memmove(bytes.data_ + at, src.data(), part);
    src = src.subspan(part);
  });
}

void CompositeByteBuf::fillZero(int32_t index, int32_t length) {
  checkPartsMutable(index, length);
  forEachPart(index, length,
              [](const ByteBuf& bytes, int32_t at, int32_t part) { std::memset(bytes.data_ + at, 0, part); });
}

}  // namespace netty
