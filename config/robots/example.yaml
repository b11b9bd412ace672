# An example head: 32 hobby servos on one Lynxmotion SSC-32. It is an invented design, so its limits are not yours.
# `hefes calibrate new` starts a file for a real head, and docs/calibration.md explains every key.
#
# A servo's pulse is its neutral plus one offset from each of its curves, kept within min and max (microseconds).
# `AU12L: 520` adds 520 us at full intensity. Left and right are the face's own.
version: 1
name: example

defaults:
  speed: 4000           # us per second; `unlimited` opens a limit
  acceleration: 100000  # us per second squared
  dead_band: 3          # smaller changes wait until the target holds still, so that noise does not buzz
  extreme_time: 60      # seconds near a limit before the servo backs off

boards:
  # Add more boards here, and name one in each servo's `board`. The port is given here or when the robot is started.
  head: {driver: ssc32, baud: 115200}

servos:
  # Brows. Mirrored servos turn opposite ways, so their offsets have opposite signs.
  brow_inner_left:  {output: 0, min: 1100, max: 1950, neutral: 1500, curves: {AU1L: 400, AU4L: -340}}
  brow_inner_right: {output: 1, min: 1050, max: 1900, neutral: 1500, curves: {AU1R: -400, AU4R: 340}}
  brow_outer_left:  {output: 2, min: 1250, max: 1950, neutral: 1480, curves: {AU2L: 420, AU4L: -160}}
  brow_outer_right: {output: 3, min: 1050, max: 1750, neutral: 1520, curves: {AU2R: -420, AU4R: 160}}
  # One servo for both sides takes their mean, or with `sides: max` the stronger.
  brow_knit:        {output: 4, min: 1150, max: 1850, neutral: 1200, sides: max, curves: {AU4: 480, AU9: 100}}

  # Lids. AU43 fades their other curves out, so a blink ends in the same place whatever the expression.
  # They are light and quick: shut in under 80 ms.
  lid_upper_left:
    {output: 5, min: 1080, max: 1800, neutral: 1550, <<: &lid {speed: 12000, acceleration: 600000},
     curves: {AU43L: -430, AU5L: 200, AU7L: -70, eye_pitch: -150}}
  lid_upper_right:
    {output: 6, min: 1200, max: 1920, neutral: 1450, <<: *lid,
     curves: {AU43R: 430, AU5R: -200, AU7R: 70, eye_pitch: 150}}
  lid_lower_left:
    {output: 7, min: 1350, max: 1700, neutral: 1400, <<: *lid, curves: {AU43L: 260, AU7L: 170, AU6L: 80}}
  lid_lower_right:
    {output: 8, min: 1300, max: 1650, neutral: 1600, <<: *lid, curves: {AU43R: -260, AU7R: -170, AU6R: -80}}

  # Eyes. On an angle, a number is microseconds per radian.
  eye_pan_left:  {output: 9, min: 1080, max: 1920, neutral: 1500, curves: {eye_yaw: 640}}
  eye_pan_right: {output: 10, min: 1080, max: 1920, neutral: 1500, curves: {eye_yaw: 640}}
  eye_tilt:      {output: 11, min: 1150, max: 1850, neutral: 1500, curves: {eye_pitch: -530}}

  # Cheeks and nose
  cheek_left:  {output: 12, min: 1250, max: 1900, neutral: 1300, curves: {AU6L: 420, AU12L: 110}}
  cheek_right: {output: 13, min: 1100, max: 1750, neutral: 1700, curves: {AU6R: -420, AU12R: -110}}
  sneer_left:  {output: 14, min: 1300, max: 1850, neutral: 1350, curves: {AU9L: 440}}
  sneer_right: {output: 15, min: 1150, max: 1700, neutral: 1650, curves: {AU9R: -440}}

  # Lip corners. A curve may be points, `intensity: offset`; these take up the slack of a cable first.
  smile_left:
    {output: 16, min: 1150, max: 1950, neutral: 1200, curves: {AU12L: {0.2: 200, 1: 640}, AU13L: 300, AU14L: 60}}
  smile_right:
    {output: 17, min: 1050, max: 1850, neutral: 1800, curves: {AU12R: {0.2: -200, 1: -640}, AU13R: -300, AU14R: -60}}
  frown_left:  {output: 18, min: 1200, max: 1750, neutral: 1700, curves: {AU15L: -440}}
  frown_right: {output: 19, min: 1250, max: 1800, neutral: 1300, curves: {AU15R: 440}}
  stretch_left:
    {output: 20, min: 1100, max: 1950, neutral: 1500, curves: {AU20L: 380, AU14L: 240, AU18: -340, AU22: -200}}
  stretch_right:
    {output: 21, min: 1050, max: 1900, neutral: 1500, curves: {AU20R: -380, AU14R: -240, AU18: 340, AU22: 200}}

  # Lips
  lip_upper_left:
    {output: 22, min: 1250, max: 1950, neutral: 1450, curves: {AU10L: 340, AU25: 90, AU24L: -130}}
  lip_upper_right:
    {output: 23, min: 1050, max: 1750, neutral: 1550, curves: {AU10R: -340, AU25: -90, AU24R: 130}}
  lip_upper_middle:
    {output: 24, min: 1200, max: 1900, neutral: 1500, curves: {AU22: 300, AU18: 180, AU23: -160, AU28_top: -240}}
  lip_lower_left:
    {output: 25, min: 1050, max: 1750, neutral: 1550, curves: {AU16L: -320, AU25: -120, AU24L: 130}}
  lip_lower_right:
    {output: 26, min: 1250, max: 1950, neutral: 1450, curves: {AU16R: 320, AU25: 120, AU24R: -130}}
  chin:
    {output: 27, min: 1250, max: 1950, neutral: 1500, curves: {AU17: 380, AU22: -150, AU28_bottom: -200}}

  jaw: {output: 28, min: 1180, max: 1950, neutral: 1220, curves: {AU26: 420, AU27: 660}}

  # The neck carries the whole head, so it is slow.
  neck_turn:
    {output: 29, min: 680, max: 2320, neutral: 1500, <<: &neck {speed: 1500, acceleration: 9000},
     curves: {head_yaw: 640}}
  neck_nod:  {output: 30, min: 1020, max: 1980, neutral: 1500, <<: *neck, curves: {head_pitch: 640}}
  neck_tilt: {output: 31, min: 1080, max: 1920, neutral: 1500, <<: *neck, curves: {head_roll: -640}}

# Servos that pull on the same piece of skin. The shares of their travel may add up to `limit`.
opposing:
  - {servos: [smile_left, frown_left], limit: 1.2}
  - {servos: [smile_right, frown_right], limit: 1.2}
