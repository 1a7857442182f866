// QuicConnectionIdGenerator makes the ids by which a server finds its connections, so that a load balancer or a
// QuicCodecDispatcher can route by them. Several loops may call one at once, and it must not use a channel.
#pragma once

#include <cstdint>
#include <string>

#include "netty_cpp/util/ref.h"

namespace netty {

class QuicConnectionIdGenerator : public ReferenceCounted {
 public:
  // The default.
  static Ref<QuicConnectionIdGenerator> randomGenerator();

  // Exactly `length` bytes, which an observer cannot guess. Each call must give another id.
  virtual std::string newId(int32_t length) = 0;
};

}  // namespace netty
