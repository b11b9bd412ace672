version: 1

neutral:
  blink_rate: 17       # blinks a minute
  glance_rate: 40      # saccades a minute
  glance_size: 0.10    # radians; the typical look away
  head_speed: 1.0      # scales the pace of every head movement
  head_motion: 0.025   # radians; the typical drift of the head
  micro_motion: 0.06   # the strength of a facial micro-movement
  head_pitch: 0        # posture, radians; + is down
  head_roll: 0         # + is towards the right shoulder
  eye_pitch: 0         # + is down

anchors:
  joyful:
    {valence: 0.8, arousal: 0.5, blink_rate: 20, head_speed: 1.3, head_motion: 0.04, micro_motion: 0.08,
     head_pitch: -0.05, head_roll: 0.03}
  alert:
    {valence: 0.2, arousal: 0.85, blink_rate: 12, glance_rate: 65, head_speed: 1.6, head_pitch: -0.04}
  tense:
    {valence: -0.6, arousal: 0.6, blink_rate: 29, glance_rate: 80, glance_size: 0.14, head_speed: 1.6,
     head_motion: 0.018, micro_motion: 0.09, head_pitch: 0.04}
  downcast:
    {valence: -0.65, arousal: -0.3, blink_rate: 14, glance_rate: 22, glance_size: 0.07, head_speed: 0.55,
     head_motion: 0.015, micro_motion: 0.04, head_pitch: 0.16, eye_pitch: 0.1}
  drowsy:
    {valence: 0, arousal: -0.9, blink_rate: 21, glance_rate: 14, glance_size: 0.05, head_speed: 0.45,
     micro_motion: 0.03, head_pitch: 0.12, head_roll: 0.07}
  relaxed:
    {valence: 0.7, arousal: -0.45, blink_rate: 14, glance_rate: 28, head_speed: 0.7, head_motion: 0.03, head_roll: 0.05}
