// How the harness drives a program that makes load. The program prints "ready". Then, for each number on standard
// input, it runs for that many seconds and prints what it did as JSON. It ends with its input, or if a turn overruns by
// a minute.

#pragma once

#include <err.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <optional>
#include <string_view>

namespace netty::benchmark {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Outcome {
  size_t messages;
  std::optional<Seconds> p99 = {};
};

// `takeTurn` gets the deadline, and gives an Outcome.
template <class TakeTurn>
void takeTurns(TakeTurn takeTurn) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::puts("ready");
  alarm(0);
  for (double seconds = 0; std::scanf("%lf", &seconds) == 1; alarm(0)) {
    if (!(seconds > 0 && seconds <= 1000)) errx(2, "a turn must take more than 0 seconds and at most 1000");
    alarm(static_cast<unsigned>(seconds) + 60);
    const Clock::time_point start = Clock::now();
    const Outcome outcome = takeTurn(start + std::chrono::duration_cast<Clock::duration>(Seconds(seconds)));
    std::printf("{\"messages\": %zu, \"seconds\": %.6f", outcome.messages, Seconds(Clock::now() - start).count());
    if (outcome.p99) std::printf(", \"p99_seconds\": %.9f", outcome.p99->count());
    std::puts("}");
  }
}

inline size_t parseArgument(std::string_view text, const char* name, size_t least, size_t most) {
  size_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < least || value > most) {
    errx(2, "%s must be a whole number from %zu to %zu", name, least, most);
  }
  return value;
}

}  // namespace netty::benchmark
