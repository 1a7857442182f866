// Logs one warning through Abseil, which writes it to standard error.
#include "netty_cpp/netty.h"
#include "netty_cpp/util/absl_log_sink/absl_log_sink.h"

using namespace netty;

int main() {
  InternalLoggerFactory::setSink(make<AbslLogSink>());
  InternalLoggerFactory::getInstance("Mine").warn("{} apples", 3);
}
