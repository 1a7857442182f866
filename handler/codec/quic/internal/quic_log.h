// QuicLog, the qlog file of one connection. For the connection's loop.
#pragma once

#include <fstream>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

class QuicLog {
 public:
  explicit QuicLog(std::string path) : path_(std::move(path)) {}

  // What is written before this waits in memory, so that a packet which makes no sense leaves no file.
  void open(std::string_view connectionId);
  void write(std::string_view text);

 private:
  std::string path_;
  std::string early_;
  std::ofstream file_;
  bool hasOpened_ = false;
};

}  // namespace netty::internal
