#include "netty_cpp/handler/codec/dns/dns_codes.h"

namespace netty {

std::string_view DnsRecordType::name() const {
  static constexpr Name kNames[] = {{kA, "A"},
                                    {kNs, "NS"},
                                    {kCname, "CNAME"},
                                    {kSoa, "SOA"},
                                    {kPtr, "PTR"},
                                    {kMx, "MX"},
                                    {kTxt, "TXT"},
                                    {kRp, "RP"},
                                    {kAfsdb, "AFSDB"},
                                    {kSig, "SIG"},
                                    {kKey, "KEY"},
                                    {kAaaa, "AAAA"},
                                    {kLoc, "LOC"},
                                    {kSrv, "SRV"},
                                    {kNaptr, "NAPTR"},
                                    {kKx, "KX"},
                                    {kCert, "CERT"},
                                    {kDname, "DNAME"},
                                    {kOpt, "OPT"},
                                    {kApl, "APL"},
                                    {kDs, "DS"},
                                    {kSshfp, "SSHFP"},
                                    {kIpseckey, "IPSECKEY"},
                                    {kRrsig, "RRSIG"},
                                    {kNsec, "NSEC"},
                                    {kDnskey, "DNSKEY"},
                                    {kDhcid, "DHCID"},
                                    {kNsec3, "NSEC3"},
                                    {kNsec3param, "NSEC3PARAM"},
                                    {kTlsa, "TLSA"},
                                    {kHip, "HIP"},
                                    {kSvcb, "SVCB"},
                                    {kHttps, "HTTPS"},
                                    {kSpf, "SPF"},
                                    {kTkey, "TKEY"},
                                    {kTsig, "TSIG"},
                                    {kIxfr, "IXFR"},
                                    {kAxfr, "AXFR"},
                                    {kAny, "ANY"},
                                    {kCaa, "CAA"},
                                    {kTa, "TA"},
                                    {kDlv, "DLV"}};
  return nameAmong(kNames);
}

std::string_view DnsOpCode::name() const {
  static constexpr Name kNames[] = {
      {kQuery, "QUERY"}, {kIquery, "IQUERY"}, {kStatus, "STATUS"}, {kNotify, "NOTIFY"}, {kUpdate, "UPDATE"}};
  return nameAmong(kNames);
}

std::string_view DnsResponseCode::name() const {
  static constexpr Name kNames[] = {
      {kNoerror, "NoError"}, {kFormerr, "FormErr"}, {kServfail, "ServFail"}, {kNxdomain, "NXDomain"},
      {kNotimp, "NotImp"},   {kRefused, "Refused"}, {kYxdomain, "YXDomain"}, {kYxrrset, "YXRRSet"},
      {kNxrrset, "NXRRSet"}, {kNotauth, "NotAuth"}, {kNotzone, "NotZone"},   {kBadversOrBadsig, "BADVERS_OR_BADSIG"},
      {kBadkey, "BADKEY"},   {kBadtime, "BADTIME"}, {kBadmode, "BADMODE"},   {kBadname, "BADNAME"},
      {kBadalg, "BADALG"}};
  return nameAmong(kNames);
}

}  // namespace netty
