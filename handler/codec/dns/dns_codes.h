// DnsRecordType, DnsOpCode and DnsResponseCode. They are values, and hold numbers that have no name here too.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/internal/wire_code.h"

namespace netty {

class DnsRecordType : public internal::WireCode<DnsRecordType, uint16_t> {
 public:
  static const DnsRecordType kA, kNs, kCname, kSoa, kPtr, kMx, kTxt, kRp, kAfsdb, kSig, kKey, kAaaa, kLoc, kSrv, kNaptr,
      kKx, kCert, kDname, kOpt, kApl, kDs, kSshfp, kIpseckey, kRrsig, kNsec, kDnskey, kDhcid, kNsec3, kNsec3param,
      kTlsa, kHip, kSvcb, kHttps, kSpf, kTkey, kTsig, kIxfr, kAxfr, kAny, kCaa, kTa, kDlv;

  using WireCode::WireCode;
  std::string_view name() const;
};

inline constexpr DnsRecordType DnsRecordType::kA{1};
inline constexpr DnsRecordType DnsRecordType::kNs{2};
inline constexpr DnsRecordType DnsRecordType::kCname{5};
inline constexpr DnsRecordType DnsRecordType::kSoa{6};
inline constexpr DnsRecordType DnsRecordType::kPtr{12};
inline constexpr DnsRecordType DnsRecordType::kMx{15};
inline constexpr DnsRecordType DnsRecordType::kTxt{16};
inline constexpr DnsRecordType DnsRecordType::kRp{17};
inline constexpr DnsRecordType DnsRecordType::kAfsdb{18};
inline constexpr DnsRecordType DnsRecordType::kSig{24};
inline constexpr DnsRecordType DnsRecordType::kKey{25};
inline constexpr DnsRecordType DnsRecordType::kAaaa{28};
inline constexpr DnsRecordType DnsRecordType::kLoc{29};
inline constexpr DnsRecordType DnsRecordType::kSrv{33};
inline constexpr DnsRecordType DnsRecordType::kNaptr{35};
inline constexpr DnsRecordType DnsRecordType::kKx{36};
inline constexpr DnsRecordType DnsRecordType::kCert{37};
inline constexpr DnsRecordType DnsRecordType::kDname{39};
inline constexpr DnsRecordType DnsRecordType::kOpt{41};
inline constexpr DnsRecordType DnsRecordType::kApl{42};
inline constexpr DnsRecordType DnsRecordType::kDs{43};
inline constexpr DnsRecordType DnsRecordType::kSshfp{44};
inline constexpr DnsRecordType DnsRecordType::kIpseckey{45};
inline constexpr DnsRecordType DnsRecordType::kRrsig{46};
inline constexpr DnsRecordType DnsRecordType::kNsec{47};
inline constexpr DnsRecordType DnsRecordType::kDnskey{48};
inline constexpr DnsRecordType DnsRecordType::kDhcid{49};
inline constexpr DnsRecordType DnsRecordType::kNsec3{50};
inline constexpr DnsRecordType DnsRecordType::kNsec3param{51};
inline constexpr DnsRecordType DnsRecordType::kTlsa{52};
inline constexpr DnsRecordType DnsRecordType::kHip{55};
inline constexpr DnsRecordType DnsRecordType::kSvcb{64};
inline constexpr DnsRecordType DnsRecordType::kHttps{65};
inline constexpr DnsRecordType DnsRecordType::kSpf{99};
inline constexpr DnsRecordType DnsRecordType::kTkey{249};
inline constexpr DnsRecordType DnsRecordType::kTsig{250};
inline constexpr DnsRecordType DnsRecordType::kIxfr{251};
inline constexpr DnsRecordType DnsRecordType::kAxfr{252};
inline constexpr DnsRecordType DnsRecordType::kAny{255};
inline constexpr DnsRecordType DnsRecordType::kCaa{257};
inline constexpr DnsRecordType DnsRecordType::kTa{32768};
inline constexpr DnsRecordType DnsRecordType::kDlv{32769};

class DnsOpCode : public internal::WireCode<DnsOpCode, uint8_t> {
 public:
  static const DnsOpCode kQuery, kIquery, kStatus, kNotify, kUpdate;

  using WireCode::WireCode;
  std::string_view name() const;
};

inline constexpr DnsOpCode DnsOpCode::kQuery{0};
inline constexpr DnsOpCode DnsOpCode::kIquery{1};
inline constexpr DnsOpCode DnsOpCode::kStatus{2};
inline constexpr DnsOpCode DnsOpCode::kNotify{4};
inline constexpr DnsOpCode DnsOpCode::kUpdate{5};

class DnsResponseCode : public internal::WireCode<DnsResponseCode, uint16_t> {
 public:
  static const DnsResponseCode kNoerror, kFormerr, kServfail, kNxdomain, kNotimp, kRefused, kYxdomain, kYxrrset,
      kNxrrset, kNotauth, kNotzone, kBadversOrBadsig, kBadkey, kBadtime, kBadmode, kBadname, kBadalg;

  using WireCode::WireCode;
  std::string_view name() const;
};

inline constexpr DnsResponseCode DnsResponseCode::kNoerror{0};
inline constexpr DnsResponseCode DnsResponseCode::kFormerr{1};
inline constexpr DnsResponseCode DnsResponseCode::kServfail{2};
inline constexpr DnsResponseCode DnsResponseCode::kNxdomain{3};
inline constexpr DnsResponseCode DnsResponseCode::kNotimp{4};
inline constexpr DnsResponseCode DnsResponseCode::kRefused{5};
inline constexpr DnsResponseCode DnsResponseCode::kYxdomain{6};
inline constexpr DnsResponseCode DnsResponseCode::kYxrrset{7};
inline constexpr DnsResponseCode DnsResponseCode::kNxrrset{8};
inline constexpr DnsResponseCode DnsResponseCode::kNotauth{9};
inline constexpr DnsResponseCode DnsResponseCode::kNotzone{10};
inline constexpr DnsResponseCode DnsResponseCode::kBadversOrBadsig{16};
inline constexpr DnsResponseCode DnsResponseCode::kBadkey{17};
inline constexpr DnsResponseCode DnsResponseCode::kBadtime{18};
inline constexpr DnsResponseCode DnsResponseCode::kBadmode{19};
inline constexpr DnsResponseCode DnsResponseCode::kBadname{20};
inline constexpr DnsResponseCode DnsResponseCode::kBadalg{21};

}  // namespace netty
