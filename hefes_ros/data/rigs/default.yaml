# How the default head shows each channel. docs/avatar.md explains the sections.
# Lengths are millimetres from the point between the eyes: x to the face's left, y up, z forward.
version: 1

# Channel: {shape: weight when the channel is at 1}. The shapes are ARKit's, MakeHuman's expression units, and the
# pulls below. `*` is the channel's own side (Left or left), or both for a channel without sides. A shape without `*`
# under a sided channel is split down the middle of the face.
channels:
  AU1: {browInnerUp: 0.55, inner_brow_lift: 1.0}
  AU2: {browOuterUp*: 0.9, outer_brow_lift: 1.0}
  AU4: {browDown*: 0.75, brow_knit: 0.88}
  AU5: {eyeWide*: 0.9}
  AU6: {cheekSquint*: 0.9, eyeSquint*: 0.45, cheek_lift: 1.0}
  AU7: {eyeSquint*: 1.0}
  AU8: {mouthClose: 0.75, lips_meet: 1.0}
  AU9: {noseSneer*: 1.0, nose-*-elevation: 0.5, mouthUpperUp*: 0.2}
  AU10: {mouthUpperUp*: 0.9}
  AU11: {furrow_lift: 1.0}
  AU12: {mouthSmile*: 0.68, corner_lift: 0.9, lips_lift: 1.0}
  AU13: {corner_lift: 1.9, cheek_lift: 0.6}
  AU14: {mouthDimple*: 1.0, corner_tuck: 1.0}
  AU15: {mouthFrown*: 0.8, corner_drop: 1.0}
  AU16: {mouthLowerDown*: 0.9}
  AU17: {mouthShrugLower: 0.9, mouthShrugUpper: 0.3}
  AU18: {mouthPucker: 1.0}
  AU19: {tongueOut: 1.0, jawOpen: 0.3}
  AU20: {mouthStretch*: 0.9, corner_spread: 1.0}
  AU21: {neck-platysma: 0.7}
  AU22: {mouthFunnel: 0.9}
  AU23: {mouthRollUpper: 0.35, mouthRollLower: 0.45, mouthPucker: 0.3, lips_narrow: 0.4}
  AU24: {mouthPress*: 0.5, lips_meet: 1.0, corner_drop: 1.2}
  AU25: {lips_part: 1.0, jawOpen: 0.08}
  AU26: {jawOpen: 0.75}
  AU27: {jawOpen: 1.0}
  AU28_top: {mouthRollUpper: 1.0}
  AU28_bottom: {mouthRollLower: 1.0}
  AU29: {jawForward: 0.9}
  AU30L: {jawLeft: 1.0}
  AU30R: {jawRight: 1.0}
  AU31: {masseter_bulge: 1.0, lips_meet: 0.4}
  AU34: {cheekPuff: 1.0, cheek_hollow: -0.4}
  AU35: {cheek_hollow: 1.0, mouthPucker: 0.5}
  AU38: {nose-*-dilatation: 1.5}
  AU39: {nose-*-dilatation: -1.0, nose-depression: 0.25, nostril_pinch: 0.3}
  AU43: {eyeBlink*: 1.0}
  mouth_left: {mouthLeft: 0.9}
  mouth_right: {mouthRight: 0.9}
  upper_lip_shrug: {mouthShrugUpper: 1.0}
  # The lids follow the gaze.
  AU63: {eyeLookUp*: 1.0, eyeWide*: 0.5, eyeSquint*: 0.5}
  AU64: {eyeLookDown*: 1.0, eyeBlink*: 0.27, lower_lid_drop: 1.0}

# Shape: the most that it may add up to, as a number or as another shape's weight.
limits:
  jawOpen: 1.0
  mouthClose: jawOpen
  mouthUpperUp*: 1.0
  mouthPucker: 1.0
  mouthRollUpper: 1.0
  mouthRollLower: 1.0
  eyeSquint*: 1.1
  eyeWide*: 1.0

# Shapes of our own: the skin around `at` moves by `move`, fading over `reach`. Each is mirrored to the right side.
# `only` keeps a pull to the upper lip's side of the mouth, to the jaw's, or off the lids' margins.
pulls:
  inner_brow_lift:
    - {at: [10, 19, 27], reach: [15, 18, 25], move: [-0.3, 9.0, 0], only: off_lids}
    - {at: [22, 5, 16], reach: [8, 4, 10], move: [0, 1.0, 0]}
  outer_brow_lift:
    - {at: [37, 21, 20], reach: [18, 16, 25], move: [0, 4.2, 0], only: off_lids}
  brow_knit:
    - {at: [14, 18, 27], reach: [15, 13, 25], move: [-3.4, -5.6, 1.6], only: off_lids}
    - {at: [22, 5, 16], reach: [8, 4, 10], move: [0, -1.2, 0.3]}
  lower_lid_drop:
    - {at: [29, -7, 14], reach: [11, 7, 14], move: [0, -2.4, -0.7]}
  cheek_lift:
    - {at: [37, -27, 16], reach: [16, 14, 25], move: [0.8, 2.0, 2.2], only: off_lids}
  nostril_pinch:
    - {at: [15, -35, 28], reach: [8, 8, 13], move: [-2.0, -0.5, 0]}
  furrow_lift:
    - {at: [22, -46, 22], reach: [11, 13, 20], move: [1.8, 3.2, 0.6]}
  corner_lift:
    - {at: [25, -61, 17], reach: [13, 15, 22], move: [2.4, 2.4, -0.8]}
  lips_lift:
    - {at: [0, -58, 31], reach: [11, 12, 22], move: [0, 2.6, 0.3], only: upper}
    - {at: [0, -66, 27], reach: [11, 12, 22], move: [0, 1.0, 0], only: jaw}
  corner_tuck:
    - {at: [25, -61, 17], reach: [10, 11, 18], move: [1.2, 1.6, -2.0]}
  corner_drop:
    - {at: [24, -64, 17], reach: [10, 14, 20], move: [0.3, -1.5, 0]}
  corner_spread:
    - {at: [24, -66, 17], reach: [14, 14, 22], move: [3.0, -1.5, -1.5]}
  lips_part:
    - {at: [0, -59, 29], reach: [22, 10, 22], move: [0, 1.6, 0], only: upper}
    - {at: [10, -66, 25], reach: [16, 14, 22], move: [0, -3.0, 0], only: jaw}
  lips_meet:
    - {at: [0, -53, 34], reach: [20, 5, 12], move: [0, -0.9, -0.4], only: upper}
    - {at: [0, -71, 28], reach: [20, 6, 12], move: [0, 1.3, -0.4], only: jaw}
  lips_narrow:
    - {at: [22, -62, 19], reach: [12, 12, 18], move: [-2.2, 0, 0.6]}
  masseter_bulge:
    - {at: [54, -62, -25], reach: [18, 18, 24], move: [4.0, 0, 0.5]}
  cheek_hollow:
    - {at: [45, -56, 2], reach: [13, 16, 22], move: [-7.0, 0, -4.0]}

# Lines that a channel folds into the skin, seen from the front on the face at rest. Each is mirrored too.
creases:
  - {by: {AU1: 0.8, AU2: 0.3}, width: 1.5, depth: 0.42, along: [[-12, 36], [0, 36], [12, 36.5], [26, 35]]}
  - {by: {AU1: 0.8, AU2: 0.3}, width: 1.5, depth: 0.42, along: [[-14, 44], [0, 43.5], [14, 44.5], [30, 42]]}
  - {by: {AU1: 0.6, AU2: 0.3}, width: 1.5, depth: 0.33, along: [[-12, 52], [0, 51.5], [12, 52], [26, 50.5]]}
  - {by: {AU2: 1.0}, width: 1.5, depth: 0.33, along: [[16, 38], [28, 38.5], [39, 36], [49, 30]]}
  - {by: {AU4: 1.0}, width: 1.6, depth: 1.2, along: [[4.5, 7], [5, 14], [5.5, 21], [8, 30]]}
  - {by: {AU9: 1.0, AU4: 0.3}, width: 1.2, depth: 0.55, along: [[-7, 4], [0, 5], [7, 4]]}
  - {by: {AU9: 1.0}, width: 1.2, depth: 0.7, along: [[1.5, 1], [6, -3], [10, -8], [15, -12]]}
  - {by: {AU9: 1.0}, width: 1.2, depth: 0.6, along: [[1.5, -6], [5.5, -10], [9, -15], [13, -20]]}
  - {by: {AU6: 1.0}, width: 1.0, depth: 0.25, along: [[43, -1], [48, -1], [55, 1]]}
  - {by: {AU6: 1.0}, width: 1.0, depth: 0.25, along: [[42, -5], [48, -6.5], [55, -9]]}
  - {by: {AU6: 0.8, AU7: 0.5}, width: 1.4, depth: 0.4, along: [[16, -8], [24, -12], [34, -12.5], [45, -8]]}
  - {by: {AU12: 0.9, AU11: 1.0, AU13: 0.8, AU6: 0.2, AU20: 0.3}, width: 2.4, depth: 1.1,
     along: [[14, -29], [21, -39], [27, -50], [30, -61], [28, -73]]}
  - {by: {AU9: 0.7, AU10: 0.7}, width: 2.1, depth: 1.3, along: [[11, -23], [18, -32], [24, -44], [29, -60]]}
  - {by: {AU14: 1.0}, width: 1.8, depth: 1.0, along: [[26, -54], [28, -61], [26, -69]]}
  - {by: {AU15: 1.0}, width: 1.8, depth: 0.6, along: [[22, -61], [26, -68], [28, -79]]}
  - {by: {AU17: 1.0}, width: 2.0, depth: 0.6, along: [[-12, -80], [0, -77.5], [9, -79], [17, -85]]}
  - {by: {AU21: 1.0}, width: 4.0, depth: -2.2, along: [[17, -104], [20, -125], [25, -156]]}

# The MakeHuman targets that give the head its looks. `*` is both sides (l and r).
identity:
  macrodetails/caucasian-female-young: 0.7
  macrodetails/asian-female-young: 0.15
  macrodetails/african-female-young: 0.15
  head/head-oval: 0.4
  chin/chin-width-decr: 0.25
  chin/chin-bones-decr: 0.3
  neck/neck-scale-horiz-decr: 0.3
  mouth/mouth-lowerlip-height-decr: 0.2
  eyes/*-eye-scale-incr: 0.35
  eyes/*-eye-height2-incr: 0.25
  eyes/*-eye-bag-decr: 0.3
  cheek/*-cheek-bones-incr: 0.2
  nose/nose-point-width-decr: 0.2
  nose/nose-scale-horiz-decr: 0.15
  mouth/mouth-angles-up: 0.35

# Shapes that are part of the face at rest.
rest: {mouthSmile*: 0.08, mouthShrugLower: 0.08, mouthClose: 0.025}
