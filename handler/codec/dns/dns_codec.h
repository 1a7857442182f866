// The handlers that read and write DNS messages, over UDP and over TCP. Other messages pass on.
//
//   ch.pipeline().addLast(make<DatagramDnsQueryDecoder>(), make<DatagramDnsResponseEncoder>(), make<MyServer>());
//
// A malformed message raises CorruptedFrameException, and the next message is read as usual. The encoders never
// truncate: a server must itself keep a datagram within the size that its client takes. All but the two decoders for
// TCP are sharable.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "netty_cpp/handler/codec/dns/dns_record_codec.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/message_to_byte_encoder.h"
#include "netty_cpp/handler/codec/message_to_message_decoder.h"
#include "netty_cpp/handler/codec/message_to_message_encoder.h"
#include "netty_cpp/transport/socket/datagram_packet.h"

namespace netty {

namespace internal {

template <class T>
class DatagramDnsDecoder : public MessageToMessageDecoder<DatagramPacket> {
 public:
  explicit DatagramDnsDecoder(Ref<DnsRecordDecoder> records = DnsRecordDecoder::defaultDecoder())
      : records_(*records) {}
  bool isSharable() const override { return true; }

 protected:
  void decode(ChannelHandlerContext& ctx, DatagramPacket& packet, MessageList& out) override {
    Ref<T> message = make<T>(packet.sender(), packet.recipient(), 0);
    records_->decodeMessage(packet.content().slice(), *message);
    out.add(std::move(message));
  }

 private:
  const Ref<DnsRecordDecoder> records_;
};

template <class T>
class DatagramDnsEncoder : public MessageToMessageEncoder<T> {
 public:
  explicit DatagramDnsEncoder(Ref<DnsRecordEncoder> records = DnsRecordEncoder::defaultEncoder())
      : records_(*records) {}
  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, T& message, MessageList& out) override {
    ByteBuf bytes = ctx.alloc().buffer();
    records_->encodeMessage(message, bytes);
    out.add(make<DatagramPacket>(std::move(bytes), message.recipient()));
  }

 private:
  const Ref<DnsRecordEncoder> records_;
};

template <class T>
class TcpDnsDecoder : public LengthFieldBasedFrameDecoder {
 public:
  // The limit counts the two bytes of the length too, and by default admits every message.
  explicit TcpDnsDecoder(Ref<DnsRecordDecoder> records = DnsRecordDecoder::defaultDecoder(),
                         int32_t maxFrameLength = 65537)
      : LengthFieldBasedFrameDecoder(maxFrameLength, 0, 2, 0, 2), records_(*records) {}

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override {
    Message frame = LengthFieldBasedFrameDecoder::decode(ctx, in);
    if (!frame) return {};
    Ref<T> message = make<T>(0);
    records_->decodeMessage(frame.take<ByteBuf>(), *message);
    return message;
  }

 private:
  const Ref<DnsRecordDecoder> records_;
};

template <class T>
class TcpDnsEncoder : public MessageToByteEncoder<T> {
 public:
  explicit TcpDnsEncoder(Ref<DnsRecordEncoder> records = DnsRecordEncoder::defaultEncoder()) : records_(*records) {}
  bool isSharable() const override { return true; }

 protected:
  void encode(ChannelHandlerContext& ctx, T& message, ByteBuf& out) override {
    records_->encodeMessage(message, out.writeShort(0));
    out.setShort(0, out.readableBytes() - 2);
  }

 private:
  const Ref<DnsRecordEncoder> records_;
};

}  // namespace internal

using DatagramDnsQueryDecoder = internal::DatagramDnsDecoder<DatagramDnsQuery>;
using DatagramDnsQueryEncoder = internal::DatagramDnsEncoder<DatagramDnsQuery>;
using DatagramDnsResponseDecoder = internal::DatagramDnsDecoder<DatagramDnsResponse>;
using DatagramDnsResponseEncoder = internal::DatagramDnsEncoder<DatagramDnsResponse>;
using TcpDnsQueryDecoder = internal::TcpDnsDecoder<DnsQuery>;
using TcpDnsQueryEncoder = internal::TcpDnsEncoder<DnsQuery>;
using TcpDnsResponseDecoder = internal::TcpDnsDecoder<DnsResponse>;
using TcpDnsResponseEncoder = internal::TcpDnsEncoder<DnsResponse>;

}  // namespace netty
