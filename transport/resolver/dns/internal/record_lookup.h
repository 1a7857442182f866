// Finds the records of one type for one full name. It asks each server in turn until one knows, and follows aliases.
// Internal, and for the resolver's loop.
#pragma once

#include <cstdint>
#include <functional>

#include "netty_cpp/transport/resolver/dns/internal/name_servers.h"

namespace netty::internal {

struct DnsAnswer {
  // The worse outcomes come later.
  enum class Kind : uint8_t {
    kFound,
    kAbsent,       // A server says that there are no such records.
    kServerFault,  // The servers responded, but could not tell.
    kNoResponse,
  };

  Kind kind = Kind::kAbsent;
  DnsMessage::Records records = {};
  int64_t ttl = 0;  // The least among the records and the aliases that led to them.
  Throwable cause = {};
};

// Calls `done` once, perhaps before it returns.
void lookUpRecords(NameServers& servers, Ref<DnsQuestion> question, std::function<void(DnsAnswer)> done);

// The UnknownHostException for an answer that has no records.
Throwable failureOf(std::string_view name, const DnsAnswer& answer);

}  // namespace netty::internal
