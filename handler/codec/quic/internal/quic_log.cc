#include "netty_cpp/handler/codec/quic/internal/quic_log.h"

#include <filesystem>

#include "absl/strings/escaping.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

void QuicLog::open(std::string_view connectionId) {
  hasOpened_ = true;
  if (std::error_code ignored; std::filesystem::is_directory(path_, ignored)) {
    path_ += "/" + absl::BytesToHexString({connectionId.data(), connectionId.size()}) + ".sqlog";
  }
  file_.open(path_, std::ios::binary);
  static constexpr InternalLogger kQlogLogger("netty.QuicChannel");
  if (!file_) kQlogLogger.warn("A connection cannot write its qlog to {}", path_);
  write(std::exchange(early_, {}));
}

void QuicLog::write(std::string_view text) { hasOpened_ ? void(file_ << text) : void(early_ += text); }

}  // namespace netty::internal
