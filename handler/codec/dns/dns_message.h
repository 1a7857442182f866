// DnsQuery and DnsResponse, and their forms with addresses for UDP. They are counted, and own their records. Like a
// std::string, a message may move between threads, and several may read it while none changes it.
//
//   auto query = make<DatagramDnsQuery>(SocketAddress(), server, id);
//   query->setRecursionDesired(true).addRecord(DnsSection::kQuestion, make<DnsQuestion>(name, DnsRecordType::kA));
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/dns/dns_record.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

enum class DnsSection : uint8_t { kQuestion, kAnswer, kAuthority, kAdditional };

class DnsMessage : public ReferenceCounted {
 public:
  using Records = std::vector<Ref<DnsRecord>>;

  int32_t id() const { return id_; }
  // Keeps the low 16 bits.
  DnsMessage& setId(int32_t id) { return id_ = static_cast<uint16_t>(id), *this; }
  DnsOpCode opCode() const { return opCode_; }
  DnsMessage& setOpCode(DnsOpCode opCode) { return opCode_ = opCode, *this; }
  bool isRecursionDesired() const { return recursionDesired_; }
  DnsMessage& setRecursionDesired(bool desired) { return recursionDesired_ = desired, *this; }
  // Three bits, of which DNSSEC uses the lower two.
  int32_t z() const { return z_; }
  DnsMessage& setZ(int32_t z) { return z_ = static_cast<uint8_t>(z & 7), *this; }

  const Records& records(DnsSection section) const { return sections_.at(static_cast<size_t>(section)); }
  int32_t count(DnsSection section) const { return static_cast<int32_t>(records(section).size()); }
  int32_t count() const;
  // The first record of the section, or null.
  Ref<DnsRecord> recordAt(DnsSection section) const { return count(section) > 0 ? recordAt(section, 0) : nullptr; }

  // A bad index throws IndexOutOfBoundsException. The question section takes only a DnsQuestion, and the others
  // anything else; the wrong kind throws IllegalArgumentException.
  Ref<DnsRecord> recordAt(DnsSection section, int32_t index) const;
  DnsMessage& addRecord(DnsSection section, Ref<DnsRecord> record) {
    return addRecord(section, count(section), std::move(record));
  }
  DnsMessage& addRecord(DnsSection section, int32_t index, Ref<DnsRecord> record);
  // Makes the record the only one of its section.
  DnsMessage& setRecord(DnsSection section, Ref<DnsRecord> record);
  // These two give the record that has left.
  Ref<DnsRecord> setRecord(DnsSection section, int32_t index, Ref<DnsRecord> record);
  Ref<DnsRecord> removeRecord(DnsSection section, int32_t index);
  DnsMessage& clear(DnsSection section) { return edit(section).clear(), *this; }
  DnsMessage& clear() { return sections_ = {}, *this; }

  std::string toString() const override;

 protected:
  DnsMessage(int32_t id, DnsOpCode opCode) : id_(static_cast<uint16_t>(id)), opCode_(opCode) {}

 private:
  Records& edit(DnsSection section) { return sections_.at(static_cast<size_t>(section)); }

  uint16_t id_;
  DnsOpCode opCode_;
  bool recursionDesired_ = false;
  uint8_t z_ = 0;
  std::array<Records, 4> sections_;
};

class DnsQuery : public DnsMessage {
 public:
  explicit DnsQuery(int32_t id, DnsOpCode opCode = DnsOpCode::kQuery) : DnsMessage(id, opCode) {}
};

class DnsResponse : public DnsMessage {
 public:
  explicit DnsResponse(int32_t id, DnsOpCode opCode = DnsOpCode::kQuery,
                       DnsResponseCode code = DnsResponseCode::kNoerror)
      : DnsMessage(id, opCode), code_(code) {}

  // The header's four bits. The higher bits of a code above 15 belong in an OPT record.
  DnsResponseCode code() const { return code_; }
  DnsResponse& setCode(DnsResponseCode code) { return code_ = code, *this; }
  bool isAuthoritativeAnswer() const { return authoritative_; }
  DnsResponse& setAuthoritativeAnswer(bool authoritative) { return authoritative_ = authoritative, *this; }
  bool isTruncated() const { return truncated_; }
  DnsResponse& setTruncated(bool truncated) { return truncated_ = truncated, *this; }
  bool isRecursionAvailable() const { return recursionAvailable_; }
  DnsResponse& setRecursionAvailable(bool available) { return recursionAvailable_ = available, *this; }

 private:
  DnsResponseCode code_;
  bool authoritative_ = false;
  bool truncated_ = false;
  bool recursionAvailable_ = false;
};

class DatagramDnsQuery final : public DnsQuery {
 public:
  // A null recipient means the peer of a connected channel.
  DatagramDnsQuery(SocketAddress sender, SocketAddress recipient, int32_t id, DnsOpCode opCode = DnsOpCode::kQuery)
      : DnsQuery(id, opCode), sender_(std::move(sender)), recipient_(std::move(recipient)) {}

  const SocketAddress& sender() const { return sender_; }
  const SocketAddress& recipient() const { return recipient_; }

 private:
  const SocketAddress sender_;
  const SocketAddress recipient_;
};

class DatagramDnsResponse final : public DnsResponse {
 public:
  DatagramDnsResponse(SocketAddress sender, SocketAddress recipient, int32_t id, DnsOpCode opCode = DnsOpCode::kQuery,
                      DnsResponseCode code = DnsResponseCode::kNoerror)
      : DnsResponse(id, opCode, code), sender_(std::move(sender)), recipient_(std::move(recipient)) {}

  const SocketAddress& sender() const { return sender_; }
  const SocketAddress& recipient() const { return recipient_; }

 private:
  const SocketAddress sender_;
  const SocketAddress recipient_;
};

using DefaultDnsQuery = DnsQuery;
using DefaultDnsResponse = DnsResponse;

}  // namespace netty
