<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <!-- An image of the avatar is larger than the default segment, and best-effort readers would lose most frames. -->
    <transport_descriptor>
      <transport_id>frames</transport_id>
      <type>SHM</type>
      <segment_size>4194304</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="hefes_local" is_default_profile="true">
    <rtps>
      <!-- ROS adds UDP. With a second UDP transport, every packet would be sent twice. -->
      <userTransports><transport_id>frames</transport_id></userTransports>
      <!-- It listens on UDP alone. A restarted process would take over the shared-memory port of the one that was killed,
           and now and then its peers go on writing to the old one for ever. -->
      <defaultUnicastLocatorList><locator><udpv4/></locator></defaultUnicastLocatorList>
      <builtin>
        <discovery_config>
          <!-- A newcomer often has to wait for the next announcement: by default up to 3 s, for each `hefes send`. -->
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>250000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <!-- By default each of a topic's 1,000 buffers grows to the largest message that it has held, and memory creeps up for
       hours. ROS leaves this to the profile only together with data sharing, which it would otherwise switch off.
       A queue holds a burst of as many requests as may wait, where by default it would hold 5,000. -->
  <data_writer profile_name="hefes_writer" is_default_profile="true">
    <topic><resourceLimitsQos><max_samples>20000</max_samples></resourceLimitsQos></topic>
    <qos><data_sharing><kind>OFF</kind></data_sharing></qos>
    <historyMemoryPolicy>DYNAMIC</historyMemoryPolicy>
  </data_writer>
  <data_reader profile_name="hefes_reader" is_default_profile="true">
    <topic><resourceLimitsQos><max_samples>20000</max_samples></resourceLimitsQos></topic>
    <qos><data_sharing><kind>OFF</kind></data_sharing></qos>
    <historyMemoryPolicy>DYNAMIC</historyMemoryPolicy>
  </data_reader>
</profiles>
