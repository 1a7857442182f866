#include "netty_cpp/util/attribute_map.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "netty_cpp/util/internal/mutex.h"

namespace netty {

// Boxes leave through return values or locals that outlive the lock, so no value is destroyed under it.
class AttributeMap::Store final : public internal::AttributeStore {
 public:
  // Shared by all maps that are cleared before their first use, so that closing a channel allocates nothing. The maps
  // do not count on it, or every thread that closes channels would write to the same count.
  static Store& cleared() {
    static Store* const store = make<Store>(true).detach();
    return *store;
  }

  explicit Store(bool cleared = false) : cleared_(cleared) {}

  Box load(int32_t id) override {
    const internal::MutexLock lock(mutex_);
    const Box* slot = find(id);
    return slot != nullptr ? *slot : Box();
  }

  Box exchange(int32_t id, const Box& box) override {
    const internal::MutexLock lock(mutex_);
    Box* slot = find(id);
    return slot != nullptr ? std::exchange(*slot, box) : Box();
  }

  Box compareExchange(int32_t id, const Box& expected, const Box& box) override {
    const internal::MutexLock lock(mutex_);
    Box* slot = find(id);
    if (slot == nullptr) return nullptr;
    return *slot == expected ? std::exchange(*slot, box) : *slot;
  }

  void add(int32_t id, bool outlastsClearing) {
    const internal::MutexLock lock(mutex_);
    if ((!cleared_ || outlastsClearing) && find(id) == nullptr)
      entries_.insert(lowerBound(id), {id, outlastsClearing, nullptr});
  }

  bool contains(int32_t id) {
    const internal::MutexLock lock(mutex_);
    return find(id) != nullptr;
  }

  void clear() {
    // The boxes go one by one, since collecting them could fail for want of memory.
    while (true) {
      Box dropped;
      const internal::MutexLock lock(mutex_);
      cleared_ = true;
      const auto last = std::ranges::find(entries_.rbegin(), entries_.rend(), false, &Entry::outlastsClearing);
      if (last == entries_.rend()) return;
      dropped = std::move(last->box);
      entries_.erase(std::next(last).base());
    }
  }

 private:
  struct Entry {
    int32_t id;
    bool outlastsClearing;
    Box box;
  };

  std::vector<Entry>::iterator lowerBound(int32_t id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return std::partition_point(entries_.begin(), entries_.end(), [id](const Entry& entry) { return entry.id < id; });
  }

  Box* find(int32_t id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto entry = lowerBound(id);
    return entry != entries_.end() && entry->id == id ? &entry->box : nullptr;
  }

  internal::Mutex mutex_;
  std::vector<Entry> entries_ ABSL_GUARDED_BY(mutex_);  // Sorted by id.
  bool cleared_ ABSL_GUARDED_BY(mutex_);
};

AttributeMap::~AttributeMap() {
  Store* store = store_.load();
  if (store != nullptr && store != &Store::cleared()) Ref<Store>::adopt(store)->clear();
}

void AttributeMap::clearAttributes() {
  Store* store = nullptr;
  if (!store_.compare_exchange_strong(store, &Store::cleared())) store->clear();
}

internal::AttributeStore& AttributeMap::storeWith(int32_t id, bool outlastsClearing) {
  Store* store = store_.load();
  while (store == nullptr || (outlastsClearing && store == &Store::cleared())) {
    Ref<Store> fresh = make<Store>(/*cleared=*/store != nullptr);
    if (store_.compare_exchange_strong(store, fresh.get())) store = fresh.detach();
  }
  store->add(id, outlastsClearing);
  return *store;
}

bool AttributeMap::contains(int32_t id) const {
  Store* store = store_.load();
  return store != nullptr && store->contains(id);
}

}  // namespace netty
