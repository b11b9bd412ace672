<FACEMotion version="1">
  <Name>smirk</Name>
  <ECSCoord><Pleasure>0.3</Pleasure><Arousal>-0.1</Arousal><Dominance>0.5</Dominance></ECSCoord>
  <ActionUnits>
    <ActionUnit><Name>AU12L</Name><Value>0.6</Value></ActionUnit>
  </ActionUnits>
  <RobotChannels><Channel><Name>ears</Name><Value>0.5</Value></Channel></RobotChannels>
</FACEMotion>
