// ProtocolDetectionResult says whether some bytes open a protocol, and which variant of it. It is a value.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty {

enum class ProtocolDetectionState : uint8_t { kNeedsMoreData, kInvalid, kDetected };

template <class T>
class ProtocolDetectionResult {
 public:
  static ProtocolDetectionResult needsMoreData() { return {ProtocolDetectionState::kNeedsMoreData, std::nullopt}; }
  static ProtocolDetectionResult invalid() { return {ProtocolDetectionState::kInvalid, std::nullopt}; }
  static ProtocolDetectionResult detected(T protocol) {
    return {ProtocolDetectionState::kDetected, std::move(protocol)};
  }

  ProtocolDetectionState state() const { return state_; }
  // Nothing unless the state is kDetected.
  std::optional<T> detectedProtocol() const { return protocol_; }

 private:
  ProtocolDetectionResult(ProtocolDetectionState state, std::optional<T> protocol)
      : state_(state), protocol_(std::move(protocol)) {}

  ProtocolDetectionState state_;
  std::optional<T> protocol_;
};

}  // namespace netty
