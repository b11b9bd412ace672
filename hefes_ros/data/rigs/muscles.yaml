# The muscles of the physical skin, and the channels that contract them. docs/skin.md explains the sections.
# Lengths are millimetres from the point between the eyes: x to the face's left, y up, z forward.
# Each muscle is written for the left side and mirrored. `python -m bench.skin_fit` writes the section `muscles` anew,
# from muscles_sketch.yaml.
version: 1

skin: {frequency: 6.5, damping: 0.45, spread: 4, slack: 0.1, stiffening: 3, depth: 1.5}

# The face that these numbers belong to. On another face, the muscles move with these points.
landmarks:
  inner_eye: [14.4, -2.4, 13.3]
  outer_eye: [41.6, -0.5, 10.5]
  mouth_corner: [21.3, -58.9, 17.3]
  upper_lip: [0, -61.5, 27.1]
  nose_tip: [0, -29.5, 44.6]
  chin: [0, -97.1, 17.6]

hinge: [0, -37, -52]

# Channel: {muscle: contraction when the channel is at 1}. A sided channel takes its own side's muscle, and another
# takes both, unless `:L` or `:R` follows the name. A muscle's contractions add up to at most 1.
channels:
  AU1: {frontalis_medial: 1, frontalis_medial_upper: 1}
  AU2: {frontalis_lateral: 1, frontalis_temporal: 1}
  AU4: {corrugator_supercilii: 1, depressor_supercilii: 1, procerus: 1}
  AU5: {levator_palpebrae: 1, levator_palpebrae_fold: 1}
  AU6: {orbicularis_oculi_orbital: 1, malaris: 1, orbicularis_oculi_preseptal: 0.45, orbicularis_oculi_tarsal: 0.45}
  AU7: {orbicularis_oculi_preseptal: 1, orbicularis_oculi_tarsal: 1, orbicularis_oculi_lateral: 1}
  AU8: {orbicularis_oris_seal_upper: 0.75, orbicularis_oris_seal_lower: 0.75, mentalis_seal: 0.75,
        orbicularis_oris_meet_upper: 1, orbicularis_oris_meet_lower: 1}
  AU9: {levator_labii_alaeque_nasi: 1, levator_labii_alaeque_nasi_upper: 1, procerus_nasal: 1, levator_labii_superioris: 0.2}
  AU10: {levator_labii_superioris: 1, levator_labii_superioris_lateral: 1}
  AU11: {zygomaticus_minor: 1}
  AU12: {zygomaticus_major: 1, zygomaticus_major_cheek: 1, zygomaticus_major_upper_lip: 1, zygomaticus_major_lower_lip: 1}
  AU13: {levator_anguli_oris: 1, levator_anguli_oris_cheek: 1}
  AU14: {buccinator: 1, buccinator_cheek: 1, buccinator_lips: 1}
  AU15: {depressor_anguli_oris: 1, depressor_anguli_oris_lateral: 1}
  AU16: {depressor_labii_inferioris: 1, depressor_labii_inferioris_lateral: 1}
  AU17: {mentalis: 1, mentalis_belly: 1, mentalis_upper_lip: 1}
  AU18: {incisivus_labii_superioris: 1, incisivus_labii_inferioris: 1, incisivus_modiolus: 1}
  AU19: {genioglossus: 1, digastric: 0.3}
  AU20: {risorius: 1, risorius_cheek: 1, platysma_labial: 1}
  AU21: {platysma: 1, platysma_lateral: 1, platysma_mandibular: 1, platysma_medial: 1}
  AU22: {orbicularis_oris_peripheral_upper: 1, orbicularis_oris_peripheral_lower: 1, orbicularis_oris_modiolus: 1}
  AU23: {orbicularis_oris_marginal_upper: 1, orbicularis_oris_marginal_lower: 1, orbicularis_oris_marginal_corner: 1}
  AU24: {orbicularis_oris_press_upper: 1, orbicularis_oris_press_lower: 1, buccinator_press: 1}
  AU25: {levator_labii_parting: 1, depressor_labii_parting: 1, digastric: 0.08}
  AU26: {digastric: 0.75}
  AU27: {digastric: 1}
  AU28_top: {orbicularis_oris_roll_upper: 1, depressor_septi: 1}
  AU28_bottom: {orbicularis_oris_roll_lower: 1, mentalis_roll: 1}
  AU29: {medial_pterygoid: 1}
  AU30L: {lateral_pterygoid:R: 1}
  AU30R: {lateral_pterygoid:L: 1}
  AU31: {masseter: 1, orbicularis_oris_meet_upper: 0.4, orbicularis_oris_meet_lower: 0.4}
  AU34: {air_in_cheek: 1, air_behind_lips: 1, orbicularis_oris_hold: 1}
  AU35: {suction: 1, incisivus_labii_superioris: 0.25, incisivus_labii_inferioris: 0.25, incisivus_modiolus: 0.25}
  AU38: {dilator_naris: 1, dilator_naris_anterior: 1}
  AU39: {compressor_naris: 1, depressor_alae_nasi: 1}
  AU43: {orbicularis_oculi_palpebral: 1, orbicularis_oculi_fold: 1}
  mouth_left: {modiolus_near:L: 1, cheek_near:L: 1, modiolus_far:R: 1, lips_sideways:L: 1}
  mouth_right: {modiolus_near:R: 1, cheek_near:R: 1, modiolus_far:L: 1, lips_sideways:R: 1}
  upper_lip_shrug: {levator_labii_medial: 1, levator_labii_medial_corner: 1}
  # The lids follow the gaze.
  AU63: {superior_rectus: 1, superior_rectus_fold: 1}
  AU64: {inferior_rectus: 1, inferior_rectus_fold: 1}

# Muscle: the muscle whose contraction it may not pass. The lips close over the jaw no further than it has opened.
limits:
  orbicularis_oris_seal_upper: digastric
  orbicularis_oris_seal_lower: digastric
  mentalis_seal: digastric

muscles:
  # Brows
  frontalis_medial:
    linear: {attachment: [0, 80, 28], insertion: [9.3, 20.3, 28], zone: [13, 25, 44], pull: 13.6, on: off_lids}
  frontalis_medial_upper:
    linear: {attachment: [22, 92, 23], insertion: [18.1, 19.3, 24.2], zone: [27, 41, 46], pull: 7.2, on: off_lids}
  frontalis_lateral:
    linear: {attachment: [31, 90, 13], insertion: [37, 21.6, 16.7], zone: [34, 26, 47], pull: 7.5, on: off_lids}
  frontalis_temporal:
    linear: {attachment: [56, 71, -10], insertion: [44.8, 16.3, 6.3], zone: [22, 23, 26], pull: 7, on: off_lids}
  corrugator_supercilii:
    linear: {attachment: [-17, 5, 37], insertion: [12.9, 21.4, 30.9], zone: [27, 26, 39], pull: 9.2, on: off_lids}
  depressor_supercilii:
    linear: {attachment: [25, -34, 15], insertion: [43.7, 23.2, 20], zone: [39, 36, 48], pull: 4.9, on: off_lids}
  procerus:
    linear: {attachment: [11, -38, 32], insertion: [18.3, 11.4, 25.9], zone: [26, 31, 33], pull: 7.9, on: off_lids}
  # Eyes
  orbicularis_oculi_palpebral:
    lid: {upper: 0.92, lower: 0.1, reach: 9.2}
  orbicularis_oculi_fold:
    linear: {attachment: [30, -5, 10], insertion: [23.8, 8.5, 6.6], zone: [31, 11, 18], pull: 7.5}
  levator_palpebrae:
    lid: {upper: -0.14, lower: -0.03, reach: 11.2}
  levator_palpebrae_fold:
    linear: {attachment: [25, 52, 26], insertion: [29.8, 2.4, 13.9], zone: [40, 10, 14], pull: 2.6}
  orbicularis_oculi_tarsal:
    lid: {upper: 0.06, lower: 0.15, reach: 6}
  orbicularis_oculi_preseptal:
    sphincter: {centre: [29.1, 5.4, 12.1], zone: [35, 44, 10], squeeze: [-0.01, 0.17, 0], pout: -0.3, roll: -9}
  orbicularis_oculi_lateral:
    linear: {attachment: [15, 11, 10], insertion: [48.7, -19.9, 14.8], zone: [34, 27, 31], pull: 5.3}
  orbicularis_oculi_orbital:
    sphincter: {centre: [36.9, -6.9, 5.4], zone: [34, 45, 46], squeeze: [0.1, 0.2, -0.15], pout: 1.7, roll: -11, on: off_lids}
  malaris:
    linear: {attachment: [55, 36, -4], insertion: [47.8, -29.1, 5], zone: [37, 67, 61], pull: 10.4, on: off_lids}
  superior_rectus:
    lid: {upper: -0.21, lower: 0.18, reach: 11.1}
  superior_rectus_fold:
    linear: {attachment: [27, 47, 26], insertion: [36.3, -10.6, 14.1], zone: [40, 39, 15], pull: 2.6}
  inferior_rectus:
    lid: {upper: 0.7, lower: -0.19, reach: 8.9}
  inferior_rectus_fold:
    linear: {attachment: [28, -42, 13], insertion: [30.4, -11.1, 13.8], zone: [17, 11, 25], pull: 1.1}
  # Nose
  levator_labii_alaeque_nasi:
    linear: {attachment: [33, 6, 22], insertion: [21.2, -36.9, 31], zone: [26, 24, 27], pull: 8.5}
  levator_labii_alaeque_nasi_upper:
    linear: {attachment: [4, 18, 23], insertion: [15.7, -17.5, 20.3], zone: [27, 31, 20], pull: 5, on: off_lids}
  procerus_nasal:
    linear: {attachment: [-13, -22, 32], insertion: [17.2, 22.7, 25.7], zone: [38, 35, 30], pull: 5.8, on: off_lids}
  dilator_naris:
    linear: {attachment: [45, -30, 23], insertion: [15.3, -38.3, 25.5], zone: [7, 12, 7], pull: 3.3}
  dilator_naris_anterior:
    linear: {attachment: [38, -28, 33], insertion: [12.3, -33.4, 32.6], zone: [7, 8, 16], pull: 2.9}
  compressor_naris:
    linear: {attachment: [-29, -46, 28], insertion: [14.5, -35.1, 26.3], zone: [14, 14, 23], pull: 2.7}
  depressor_alae_nasi:
    linear: {attachment: [6, -55, 24], insertion: [8, -33, 36], zone: [14, 14, 18], pull: 0}
  # Raisers of the upper lip and the corners
  levator_labii_superioris:
    linear: {attachment: [25, -2, 30], insertion: [9.4, -57.6, 27.5], zone: [20, 17, 23], pull: 5.7, on: upper_lip}
  levator_labii_superioris_lateral:
    linear: {attachment: [39, 5, 16], insertion: [19.6, -40.1, 25.8], zone: [21, 33, 33], pull: 3.9}
  levator_labii_medial:
    linear: {attachment: [12, -30, 34], insertion: [7.5, -55.7, 34.7], zone: [28, 17, 26], pull: 4.1, on: upper_lip}
  levator_labii_medial_corner:
    linear: {attachment: [26, -35, 1], insertion: [13.4, -48.1, 24.1], zone: [34, 12, 16], pull: 4.3}
  levator_labii_parting:
    linear: {attachment: [12, -18, 21], insertion: [7.5, -58.8, 28.3], zone: [25, 17, 35], pull: 1.2, on: upper_lip}
  zygomaticus_minor:
    linear: {attachment: [53, 10, 31], insertion: [22.2, -45.4, 22.1], zone: [20, 25, 36], pull: 4.3}
  levator_anguli_oris:
    linear: {attachment: [67, -15, 3], insertion: [25.5, -60.6, 17.2], zone: [24, 29, 41], pull: 7.6}
  levator_anguli_oris_cheek:
    linear: {attachment: [45, -3, 37], insertion: [36.6, -27.4, 15.9], zone: [29, 27, 45], pull: 2.2, on: off_lids}
  zygomaticus_major:
    linear: {attachment: [60, -10, -11], insertion: [26.2, -62, 13.2], zone: [23, 35, 33], pull: 16.4}
  zygomaticus_major_cheek:
    linear: {attachment: [58, 0, 19], insertion: [40, -44.5, 12.6], zone: [35, 35, 42], pull: 6.9}
  zygomaticus_major_upper_lip:
    linear: {attachment: [22, -18, 26], insertion: [10.4, -58.3, 29.1], zone: [26, 20, 29], pull: 4.8, on: upper_lip}
  zygomaticus_major_lower_lip:
    linear: {attachment: [35, -29, 18], insertion: [11.6, -70.2, 24.3], zone: [31, 25, 27], pull: 7.1, on: lower_lip}
  # Cheeks
  buccinator:
    linear: {attachment: [63, -36, -25], insertion: [26.3, -61.9, 14.5], zone: [22, 34, 35], pull: 10.6}
  buccinator_cheek:
    linear: {attachment: [64, -27, -7], insertion: [42.3, -50.5, 8.3], zone: [31, 29, 37], pull: 4.9}
  buccinator_lips:
    linear: {attachment: [43, -42, 15], insertion: [15.2, -64.1, 25.3], zone: [22, 31, 26], pull: 4.3}
  buccinator_press:
    linear: {attachment: [80, -45, 13], insertion: [25.6, -62.2, 15.3], zone: [43, 41, 35], pull: 3.9}
  risorius:
    linear: {attachment: [70, -82, -7], insertion: [24.4, -58.8, 20], zone: [29, 33, 36], pull: 9.1}
  risorius_cheek:
    linear: {attachment: [64, -86, -18], insertion: [32.7, -69.2, 6.5], zone: [27, 26, 32], pull: 7.6}
  air_in_cheek:
    swelling: {source: [20, -53, -65], centre: [43.4, -52.7, -1], zone: [40, 42, 44], push: 18.1}
  air_behind_lips:
    swelling: {source: [9, -60, -6], centre: [18.7, -53.5, 26.1], zone: [16, 36, 27], push: 2.6}
  suction:
    swelling: {source: [-8, -56, -24], centre: [44, -55.4, -0.6], zone: [26, 30, 37], push: -9.1}
  # Depressors, the chin and the neck
  depressor_anguli_oris:
    linear: {attachment: [32, -115, 23], insertion: [23.4, -61.4, 19.2], zone: [26, 43, 36], pull: 5.4}
  depressor_anguli_oris_lateral:
    linear: {attachment: [50, -105, 1], insertion: [36.2, -59.5, 8.7], zone: [26, 42, 31], pull: 4.1}
  depressor_labii_inferioris:
    linear: {attachment: [20, -57, 29], insertion: [-9.4, -72.7, 22], zone: [21, 23, 14], pull: 4.8, on: lower_lip}
  depressor_labii_inferioris_lateral:
    linear: {attachment: [31, -125, 30], insertion: [10.4, -76.5, 23.7], zone: [23, 44, 20], pull: 7.6, on: lower_lip}
  depressor_labii_parting:
    linear: {attachment: [13, -104, 20], insertion: [10.7, -68.8, 27.8], zone: [17, 24, 25], pull: 4.1, on: lower_lip}
  mentalis:
    linear: {attachment: [17, -29, 50], insertion: [5.3, -60.3, 25.5], zone: [24, 23, 35], pull: 4.6, on: lower_lip}
  mentalis_belly:
    swelling: {source: [30, -95, 18], centre: [7.3, -76.9, 23.5], zone: [25, 18, 25], push: 4}
  mentalis_upper_lip:
    swelling: {source: [11, -80, 35], centre: [7.8, -52.8, 30.9], zone: [30, 9, 22], push: 1.6, on: upper_lip}
  mentalis_roll:
    swelling: {source: [15, -102, 2], centre: [10, -80, 22.4], zone: [26, 22, 23], push: 7.9, on: lower_lip}
  mentalis_seal:
    linear: {attachment: [22, -18, 50], insertion: [12.5, -67.8, 23.4], zone: [49, 35, 36], pull: 26.5, on: lower_lip}
  platysma:
    swelling: {source: [2, -97, -81], centre: [19, -116.1, -43.2], zone: [29, 49, 30], push: 4.7}
  platysma_lateral:
    linear: {attachment: [70, -159, -49], insertion: [40, -125, -65], zone: [28, 41, 36], pull: 0.2}
  platysma_mandibular:
    linear: {attachment: [47, -106, -36], insertion: [31.5, -60.3, 28.2], zone: [28, 24, 31], pull: 8.4}
  platysma_medial:
    linear: {attachment: [8, -160, -60], insertion: [8, -125, -40], zone: [20, 36, 30], pull: 0}
  platysma_labial:
    linear: {attachment: [45, -95, 0], insertion: [14, -67, 24], zone: [22, 22, 28], pull: 0, on: lower_lip}
  # The ring of the mouth
  incisivus_labii_superioris:
    sphincter: {centre: [0, -57.2, 29.7], zone: [41, 23, 33], squeeze: [0.25, -0.02, -0.1], pout: 7.5, roll: -22, on: upper_lip}
  incisivus_labii_inferioris:
    sphincter: {centre: [0, -65.5, 29.9], zone: [30, 33, 35], squeeze: [0.41, 0.23, -0.12], pout: 6.6, roll: 27, on: lower_lip}
  incisivus_modiolus:
    linear: {attachment: [-9, -56, 64], insertion: [28.6, -58.9, 13.4], zone: [39, 40, 42], pull: 8.8}
  orbicularis_oris_peripheral_upper:
    sphincter: {centre: [0, -60, 24.8], zone: [36, 26, 35], squeeze: [-0.14, 0.38, -0.02], pout: 9.2, roll: -55, on: upper_lip}
  orbicularis_oris_peripheral_lower:
    sphincter: {centre: [0, -61.2, 22], zone: [32, 18, 37], squeeze: [-0.06, 0.03, 0.11], pout: 6.5, roll: 69, on: lower_lip}
  orbicularis_oris_modiolus:
    linear: {attachment: [3, -61, 25], insertion: [23, -53.2, 23.6], zone: [39, 53, 50], pull: 4.3}
  orbicularis_oris_marginal_upper:
    sphincter: {centre: [0, -58, 35.1], zone: [31, 15, 18], squeeze: [-0.01, 0.15, 0.17], pout: -1.8, roll: -5, on: upper_lip}
  orbicularis_oris_marginal_lower:
    sphincter: {centre: [0, -59.7, 32.9], zone: [41, 22, 15], squeeze: [-0.05, 0.07, -0.1], pout: 0.3, roll: 17, on: lower_lip}
  orbicularis_oris_marginal_corner:
    linear: {attachment: [-18, -51, 31], insertion: [20, -62.4, 22.7], zone: [23, 18, 35], pull: 2.9}
  orbicularis_oris_press_upper:
    sphincter: {centre: [0, -55.5, 25.9], zone: [46, 22, 31], squeeze: [-0.01, 0.05, 0.14], pout: 0.9, roll: 6, on: upper_lip}
  orbicularis_oris_press_lower:
    sphincter: {centre: [0, -58.4, 23.5], zone: [35, 34, 29], squeeze: [-0.06, 0.43, 0.13], pout: 0.2, roll: -13, on: lower_lip}
  orbicularis_oris_meet_upper:
    linear: {attachment: [15, -88, 18], insertion: [6.3, -53.1, 32.2], zone: [27, 8, 23], pull: 0.9, on: upper_lip}
  orbicularis_oris_meet_lower:
    linear: {attachment: [15, -37, 16], insertion: [7.5, -71.2, 26.6], zone: [30, 9, 19], pull: 1.7, on: lower_lip}
  orbicularis_oris_seal_upper:
    linear: {attachment: [5, -102, 22], insertion: [1.1, -55.7, 30], zone: [22, 19, 30], pull: 5.7, on: upper_lip}
  orbicularis_oris_seal_lower:
    sphincter: {centre: [0, -63.8, 25.6], zone: [37, 37, 34], squeeze: [-0.17, 0.26, -0.17], pout: 7.8, roll: -54, on: lower_lip}
  orbicularis_oris_roll_upper:
    sphincter: {centre: [0, -56.3, 23], zone: [35, 18, 29], squeeze: [-0.15, 0.53, 0.27], pout: -10.1, roll: 55, on: upper_lip}
  orbicularis_oris_roll_lower:
    sphincter: {centre: [0, -64, 24.1], zone: [38, 25, 31], squeeze: [-0.05, 0.03, 0.52], pout: -0.7, roll: -57, on: lower_lip}
  orbicularis_oris_hold:
    sphincter: {centre: [0, -64.2, 22.3], zone: [60, 35, 36], squeeze: [0.27, 0.02, -0.07], pout: 3.5, roll: 2}
  depressor_septi:
    linear: {attachment: [8, -58, 31], insertion: [6.2, -45.4, 33.2], zone: [36, 37, 33], pull: 1.7, on: upper_lip}
  # The mouth drawn to one side: the near corner's muscles pull, and the far side of the ring follows
  modiolus_near:
    linear: {attachment: [56, -28, -22], insertion: [25.5, -64.4, 17.4], zone: [34, 34, 43], pull: 9.9}
  cheek_near:
    linear: {attachment: [46, -11, 0], insertion: [41.4, -47.5, 8.3], zone: [33, 31, 40], pull: 7}
  modiolus_far:
    linear: {attachment: [-16, -61, 45], insertion: [28.2, -57.8, 17.4], zone: [38, 45, 47], pull: 8}
  lips_sideways:
    linear: {attachment: [60, -64, 19], insertion: [-1.5, -64.3, 32.2], zone: [35, 39, 31], pull: 8.5}
  # Jaw and tongue
  digastric:
    jaw: {opens: 25.7, lifts: -1.6, thrusts: -4}
  medial_pterygoid:
    jaw: {opens: -3, lifts: -5, thrusts: 6.3}
  lateral_pterygoid:
    jaw: {opens: -3, swings: -2.6, shifts: -11.4, lifts: -4.3, thrusts: 6.3}
  masseter:
    swelling: {source: [-28, -63, -36], centre: [52.6, -61.6, -25.3], zone: [38, 34, 46], push: 4.2}
  genioglossus:
    jaw: {tongue: 28}
