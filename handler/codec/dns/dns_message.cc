#include "netty_cpp/handler/codec/dns/dns_message.h"

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

Ref<DnsRecord> checkKind(DnsSection section, Ref<DnsRecord> record) {
  if (!record) throw NullPointerException("the record is null");
  if (record.is<DnsQuestion>() != (section == DnsSection::kQuestion)) {
    throw IllegalArgumentException("questions, and no other records, go in the question section: " +
                                   record->toString());
  }
  return record;
}

int32_t checkRecordIndex(int32_t index, int32_t end) {
  if (index < 0 || index >= end) throw IndexOutOfBoundsException(fmt::format("the section has no place {}", index));
  return index;
}

}  // namespace

int32_t DnsMessage::count() const {
  size_t total = 0;
  for (const Records& section : sections_) total += section.size();
  return static_cast<int32_t>(total);
}

Ref<DnsRecord> DnsMessage::recordAt(DnsSection section, int32_t index) const {
  return records(section)[checkRecordIndex(index, count(section))];
}

DnsMessage& DnsMessage::addRecord(DnsSection section, int32_t index, Ref<DnsRecord> record) {
  Records& list = edit(section);
  list.insert(list.begin() + checkRecordIndex(index, count(section) + 1), checkKind(section, std::move(record)));
  return *this;
}

DnsMessage& DnsMessage::setRecord(DnsSection section, Ref<DnsRecord> record) {
  edit(section) = {checkKind(section, std::move(record))};
  return *this;
}

Ref<DnsRecord> DnsMessage::setRecord(DnsSection section, int32_t index, Ref<DnsRecord> record) {
  return std::exchange(edit(section)[checkRecordIndex(index, count(section))], checkKind(section, std::move(record)));
}

Ref<DnsRecord> DnsMessage::removeRecord(DnsSection section, int32_t index) {
  Ref<DnsRecord> record = recordAt(section, index);
  edit(section).erase(edit(section).begin() + index);
  return record;
}

std::string DnsMessage::toString() const {
  const auto* response = as<DnsResponse>();
  std::string text = fmt::format("{}(id: {}, {}{})", internal::simpleTypeName(typeid(*this)), id_, opCode_.toString(),
                                 response != nullptr ? ", " + response->code().toString() : "");
  for (const Records& section : sections_) {
    for (const Ref<DnsRecord>& record : section) text += "\n\t" + record->toString();
  }
  return text;
}

}  // namespace netty
