version: 1
landmarks:
  inner_eye: [14.4, -2.4, 13.3]
  outer_eye: [41.6, -0.5, 10.5]
  mouth_corner: [21.3, -58.9, 17.3]
  upper_lip: [0, -61.5, 27.1]
  nose_tip: [0, -29.5, 44.6]
  chin: [0, -97.1, 17.6]

hinge: [0, -37, -52]

channels:
  AU11: {zygomaticus_minor: 0.5}
muscles:
  zygomaticus_minor:
    linear: {attachment: [40, -14, 26], insertion: [22, -46, 22], zone: [20, 24, 36], pull: 4.5}
