// MqttProperties: the properties of a packet of MQTT 5. The earlier versions have none, and the encoder leaves them
// out.
//
//   properties.add(make<MqttProperties::StringProperty>(MqttProperties::kContentType, "text/plain"));
//   if (const auto type = properties.getProperty(MqttProperties::kContentType))
//     use(type.cast<MqttProperties::StringProperty>().value());
//
// It is a value. Its copies share the properties, which never change, so the copies may go to different threads.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class MqttProperties {
 public:
  // An IntegerProperty of one byte.
  static constexpr int32_t kPayloadFormatIndicator = 0x01;
  static constexpr int32_t kRequestProblemInformation = 0x17;
  static constexpr int32_t kRequestResponseInformation = 0x19;
  static constexpr int32_t kMaximumQos = 0x24;
  static constexpr int32_t kRetainAvailable = 0x25;
  static constexpr int32_t kWildcardSubscriptionAvailable = 0x28;
  static constexpr int32_t kSubscriptionIdentifierAvailable = 0x29;
  static constexpr int32_t kSharedSubscriptionAvailable = 0x2A;
  // An IntegerProperty of two bytes.
  static constexpr int32_t kServerKeepAlive = 0x13;
  static constexpr int32_t kReceiveMaximum = 0x21;
  static constexpr int32_t kTopicAliasMaximum = 0x22;
  static constexpr int32_t kTopicAlias = 0x23;
  // An IntegerProperty of four bytes.
  static constexpr int32_t kPublicationExpiryInterval = 0x02;
  static constexpr int32_t kSessionExpiryInterval = 0x11;
  static constexpr int32_t kWillDelayInterval = 0x18;
  static constexpr int32_t kMaximumPacketSize = 0x27;
  // An IntegerProperty of 28 bits, of which there may be several.
  static constexpr int32_t kSubscriptionIdentifier = 0x0B;
  // A StringProperty.
  static constexpr int32_t kContentType = 0x03;
  static constexpr int32_t kResponseTopic = 0x08;
  static constexpr int32_t kAssignedClientIdentifier = 0x12;
  static constexpr int32_t kAuthenticationMethod = 0x15;
  static constexpr int32_t kResponseInformation = 0x1A;
  static constexpr int32_t kServerReference = 0x1C;
  static constexpr int32_t kReasonString = 0x1F;
  // A UserProperty, of which there may be several.
  static constexpr int32_t kUserProperty = 0x26;
  // A BinaryProperty.
  static constexpr int32_t kCorrelationData = 0x09;
  static constexpr int32_t kAuthenticationData = 0x16;

  struct StringPair {
    std::string key;
    std::string value;

    bool operator==(const StringPair&) const = default;
  };

  class IntegerProperty;
  class StringProperty;
  class BinaryProperty;
  class UserProperty;
  class UserProperties;

  // The constructors of its subclasses throw IllegalArgumentException for the identifier of another kind of property.
  class MqttProperty : public ReferenceCounted {
   public:
    int32_t propertyId() const { return id_; }

   private:
    // The encoder relies on there being no other subclasses.
    friend IntegerProperty;
    friend StringProperty;
    friend BinaryProperty;
    friend UserProperty;
    friend UserProperties;

    explicit MqttProperty(int32_t id) : id_(id) {}

    const int32_t id_;
  };

  class IntegerProperty final : public MqttProperty {
   public:
    // Throws IllegalArgumentException if the value does not fit the property. Four bytes may be given as Java's signed
    // int, so -1 is 0xFFFFFFFF.
    IntegerProperty(int32_t propertyId, int64_t value);
    // It is never negative.
    int64_t value() const { return value_; }
    std::string toString() const override;

   private:
    const uint32_t value_;
  };

  class StringProperty final : public MqttProperty {
   public:
    StringProperty(int32_t propertyId, std::string value);
    const std::string& value() const { return value_; }
    std::string toString() const override;

   private:
    const std::string value_;
  };

  class BinaryProperty final : public MqttProperty {
   public:
    BinaryProperty(int32_t propertyId, std::string value);
    const std::string& value() const { return value_; }
    std::string toString() const override;

   private:
    const std::string value_;
  };

  class UserProperty final : public MqttProperty {
   public:
    UserProperty(std::string key, std::string value)
        : MqttProperty(kUserProperty), value_{std::move(key), std::move(value)} {}
    const StringPair& value() const { return value_; }
    std::string toString() const override;

   private:
    const StringPair value_;
  };

  // Several user properties together. MqttProperties takes copies of them, and does not see later additions.
  class UserProperties final : public MqttProperty {
   public:
    explicit UserProperties(std::vector<StringPair> values = {})
        : MqttProperty(kUserProperty), values_(std::move(values)) {}
    void add(StringPair pair) { values_.push_back(std::move(pair)); }
    void add(std::string key, std::string value) { add({std::move(key), std::move(value)}); }
    const std::vector<StringPair>& value() const { return values_; }
    std::string toString() const override;

   private:
    std::vector<StringPair> values_;
  };

  // Replaces a property with the same identifier, except for user properties and subscription identifiers.
  MqttProperties& add(Ref<MqttProperty> property);

  bool isEmpty() const { return all_.empty(); }
  // Null if there is none. For kUserProperty it is a UserProperties, and for kSubscriptionIdentifier the first.
  Ref<MqttProperty> getProperty(int32_t propertyId) const;
  // For kUserProperty, each is a UserProperty.
  std::vector<Ref<MqttProperty>> getProperties(int32_t propertyId) const;
  // The user properties come last, as one UserProperties.
  std::vector<Ref<MqttProperty>> listAll() const;
  // In the order in which they are sent, with a UserProperty for each pair. Valid until the next add().
  std::span<const Ref<MqttProperty>> entries() const { return all_; }
  // How many bytes they take in a packet, without the length before them.
  int64_t encodedSize() const;

  std::string toString() const;

 private:
  // Those that may repeat come last, so that a search for any other is short.
  std::vector<Ref<MqttProperty>> all_;
};

}  // namespace netty
