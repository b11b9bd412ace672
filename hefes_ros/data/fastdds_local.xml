<?xml version="1.0" encoding="UTF-8"?>
<!-- When a process takes over the shared-memory port of one that has left, Fast DDS loses its first greeting, and the
     newcomer waits for the next periodic announcement. By default that is every 3 s, for each `hefes send`. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="hefes_local" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>250000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
