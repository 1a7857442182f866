// ChannelPoolMap gives each key, such as an address, a pool of its own.
//
//   class Pools : public AbstractChannelPoolMap<InetSocketAddress, SimpleChannelPool> {
//     Ref<SimpleChannelPool> newPool(const InetSocketAddress& key) override { return make<SimpleChannelPool>(...); }
//   };
//
// Counted and thread-safe. Keys need == and Abseil's hash. A pool stays until it is removed, so take keys only from a
// bounded set.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/transport/pool/simple_channel_pool.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

template <class K, std::derived_from<ChannelPool> P>
class ChannelPoolMap : public ReferenceCounted {
 public:
  // Makes the pool if there is none yet.
  virtual Ref<P> get(const K& key) = 0;
  virtual bool contains(const K& key) const = 0;
};

template <class K, std::derived_from<ChannelPool> P>
class AbstractChannelPoolMap : public ChannelPoolMap<K, P> {
 public:
  Ref<P> get(const K& key) final {
    if (const internal::MutexLock lock(mutex_); pools_.contains(key)) return pools_.at(key);
    const Ref<P> fresh = newPool(key);
    if (!fresh) throw NullPointerException("newPool() gave null");
    internal::MutexLock lock(mutex_);
    Ref<P> winner = pools_.try_emplace(key, fresh).first->second;
    lock.unlock();
    if (winner != fresh) closeWithoutWaiting(*fresh);
    return winner;
  }
  bool contains(const K& key) const final {
    const internal::MutexLock lock(mutex_);
    return pools_.contains(key);
  }

  // Closes the key's pool, without waiting if it is a SimpleChannelPool. False if there was none.
  bool remove(const K& key) {
    internal::MutexLock lock(mutex_);
    const auto removed = pools_.extract(key);
    lock.unlock();
    if (removed) closeWithoutWaiting(*removed.mapped());
    return !removed.empty();
  }
  // Removes every pool, and closes each as ChannelPool::close() does. The map can be used again.
  void close() {
    internal::MutexLock lock(mutex_);
    const auto removed = std::exchange(pools_, {});
    lock.unlock();
    for (const auto& [key, pool] : removed) pool->close();
  }

  int32_t size() const {
    const internal::MutexLock lock(mutex_);
    return static_cast<int32_t>(pools_.size());
  }
  bool isEmpty() const { return size() == 0; }
  // A snapshot, in no order.
  std::vector<std::pair<K, Ref<P>>> entries() const {
    const internal::MutexLock lock(mutex_);
    return {pools_.begin(), pools_.end()};
  }

 protected:
  // No lock is held. If several threads ask for a new key at once, each makes a pool, and all but one are closed.
  virtual Ref<P> newPool(const K& key) = 0;

 private:
  static void closeWithoutWaiting(ChannelPool& pool) {
    auto* simple = pool.as<SimpleChannelPool>();
    simple != nullptr ? void(simple->closeAsync()) : pool.close();
  }

  mutable internal::Mutex mutex_;
  absl::flat_hash_map<K, Ref<P>> pools_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace netty
