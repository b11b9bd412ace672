<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's defaults, but it listens on UDP alone. fastdds_local.xml says why. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="hefes_network" is_default_profile="true">
    <rtps>
      <defaultUnicastLocatorList><locator><udpv4/></locator></defaultUnicastLocatorList>
    </rtps>
  </participant>
</profiles>
