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
  AU4: {corrugator_supercilii: 1, depressor_supercilii: 1, procerus: 1, orbicularis_oculi_superior: 1}
  AU5: {levator_palpebrae: 1, levator_palpebrae_fold: 1}
  AU6: {orbicularis_oculi_orbital: 1, malaris: 1, orbicularis_oculi_preseptal: 0.45, orbicularis_oculi_tarsal: 0.45}
  AU7: {orbicularis_oculi_preseptal: 1, orbicularis_oculi_tarsal: 1, orbicularis_oculi_lateral: 1}
  AU8: {orbicularis_oris_seal_upper: 0.75, orbicularis_oris_seal_lower: 0.75, mentalis_seal: 0.75,
        orbicularis_oris_meet_upper: 1, orbicularis_oris_meet_lower: 1}
  AU9: {levator_labii_alaeque_nasi: 1, levator_labii_alaeque_nasi_upper: 1, procerus_nasal: 1,
        levator_labii_superioris: 0.2}
  AU10: {levator_labii_superioris: 1, levator_labii_superioris_lateral: 1}
  AU11: {zygomaticus_minor: 1}
  AU12: {zygomaticus_major: 1, zygomaticus_major_cheek: 1, zygomaticus_major_upper_lip: 1,
         zygomaticus_major_lower_lip: 1}
  AU13: {levator_anguli_oris: 1, levator_anguli_oris_cheek: 1}
  AU14: {buccinator: 1, buccinator_cheek: 1, buccinator_lips: 1}
  AU15: {depressor_anguli_oris: 1, depressor_anguli_oris_lateral: 1}
  AU16: {depressor_labii_inferioris: 1, depressor_labii_inferioris_lateral: 1}
  AU17: {mentalis: 1, mentalis_belly: 1, mentalis_upper_lip: 1}
  AU18: {incisivus_labii_superioris: 1, incisivus_labii_inferioris: 1, incisivus_modiolus: 1}
  AU19: {genioglossus: 1, digastric: 0.3}
  AU20: {risorius: 1, risorius_cheek: 1}
  AU21: {platysma: 1, platysma_modiolar: 1, platysma_mandibular: 1, platysma_perioral: 1, platysma_clavicular: 1,
         platysma_submental: 1}
  AU22: {orbicularis_oris_peripheral_upper: 1, orbicularis_oris_peripheral_lower: 1, orbicularis_oris_modiolus: 1,
         levator_labii_philtrum: 1}
  AU23: {orbicularis_oris_marginal_upper: 1, orbicularis_oris_marginal_lower: 1, orbicularis_oris_marginal_corner: 1,
         depressor_septi: 0.35, mentalis_roll: 0.45}
  AU24: {orbicularis_oris_press_upper: 1, orbicularis_oris_press_lower: 1, buccinator_press: 1}
  AU25: {levator_labii_parting: 1, depressor_labii_parting: 1, digastric: 0.08}
  AU26: {digastric: 0.75, buccinator_stretch: 0.75, depressor_septi_nasi: 0.75, depressor_labii_stretch: 0.75}
  AU27: {digastric: 1, buccinator_stretch: 1, depressor_septi_nasi: 1, depressor_labii_stretch: 1}
  AU28_top: {orbicularis_oris_roll_upper: 1, depressor_septi: 1}
  AU28_bottom: {orbicularis_oris_roll_lower: 1, mentalis_roll: 1}
  AU29: {medial_pterygoid: 1}
  AU30L: {lateral_pterygoid:R: 1}
  AU30R: {lateral_pterygoid:L: 1}
  AU31: {masseter: 1, orbicularis_oris_meet_upper: 0.4, orbicularis_oris_meet_lower: 0.4}
  AU34: {air_in_cheek: 1, air_behind_lips: 1, orbicularis_oris_hold: 1}
  AU35: {suction: 1, incisivus_labii_superioris: 0.5, incisivus_labii_inferioris: 0.5, incisivus_modiolus: 0.5}
  AU38: {dilator_naris: 1, dilator_naris_anterior: 1}
  AU39: {compressor_naris: 1, depressor_alae_nasi: 1}
  AU43: {orbicularis_oculi_palpebral: 1, orbicularis_oculi_fold: 1, orbicularis_oculi_lacrimal: 1,
         orbicularis_oculi_raphe: 1}
  mouth_left: {modiolus_near:L: 1, cheek_near:L: 1, modiolus_far:R: 1, lips_sideways:L: 1}
  mouth_right: {modiolus_near:R: 1, cheek_near:R: 1, modiolus_far:L: 1, lips_sideways:R: 1}
  upper_lip_shrug: {levator_labii_medial: 1, levator_labii_medial_corner: 1}
  # The lids follow the gaze.
  AU63: {superior_rectus: 1, superior_rectus_fold: 1}
  AU64: {inferior_rectus: 1, inferior_rectus_fold: 1, inferior_rectus_canthi: 1}

# Muscle: the muscle whose contraction it may not pass. The lips close over the jaw no further than it has opened.
limits:
  orbicularis_oris_seal_upper: digastric
  orbicularis_oris_seal_lower: digastric
  mentalis_seal: digastric

muscles:
  # Brows
  frontalis_medial:
    linear: {attachment: [1, 80, 28], insertion: [9.4, 19.3, 27.8], zone: [15, 25, 45], pull: 13.7, on: off_lids}
  frontalis_medial_upper:
    linear: {attachment: [23, 86, 23], insertion: [18.7, 23, 22.3], zone: [26, 44, 48], pull: 6.4, on: off_lids}
  frontalis_lateral:
    linear: {attachment: [31, 90, 13], insertion: [37, 21.7, 16.7], zone: [34, 26, 46], pull: 7.5, on: off_lids}
  frontalis_temporal:
    linear: {attachment: [56, 72, -10], insertion: [44.8, 16.3, 6.3], zone: [22, 23, 26], pull: 7.1, on: off_lids}
  corrugator_supercilii:
    linear: {attachment: [-19, 1, 37], insertion: [17.5, 25.4, 28.3], zone: [36, 22, 43], pull: 7.8, on: off_lids}
  depressor_supercilii:
    linear: {attachment: [31, -29, 13], insertion: [43.8, 22.6, 20.7], zone: [43, 30, 53], pull: 6.3, on: off_lids}
  orbicularis_oculi_superior:
    lid: {upper: 0.1, reach: 12.4}
  procerus:
    linear: {attachment: [-9, -28, 39], insertion: [13.6, 13.8, 28.7], zone: [23, 23, 36], pull: 9.6, on: off_lids}
  # Eyes
  orbicularis_oculi_palpebral:
    lid: {upper: 0.94, lower: 0.08, reach: 9.2}
  orbicularis_oculi_fold:
    linear: {attachment: [22, 2, 12], insertion: [22.6, 7.3, 6], zone: [27, 11, 17], pull: 8.9}
  orbicularis_oculi_lacrimal:
    linear: {attachment: [17, 10, 12], insertion: [11.9, -0.4, 3.8], zone: [11, 25, 19], pull: 6.9}
  orbicularis_oculi_raphe:
    linear: {attachment: [49, -9, 0], insertion: [33.6, 7.6, 9.7], zone: [16, 17, 12], pull: 6.4}
  levator_palpebrae:
    lid: {upper: -0.15, lower: -0.03, reach: 11.4}
  levator_palpebrae_fold:
    linear: {attachment: [25, 52, 26], insertion: [29.8, 2.4, 13.6], zone: [39, 10, 13], pull: 2.7}
  orbicularis_oculi_tarsal:
    lid: {upper: 0.04, lower: 0.19, reach: 7.8}
  orbicularis_oculi_preseptal:
    sphincter: {centre: [29.2, 5.1, 12], zone: [39, 44, 11], squeeze: [-0.01, 0.14, -0.02], pout: -0.2, roll: -7}
  orbicularis_oculi_lateral:
    linear: {attachment: [15, 11, 11], insertion: [48.5, -20, 14.8], zone: [34, 27, 31], pull: 5.3}
  orbicularis_oculi_orbital:
    sphincter: {centre: [36.1, -7.8, 4], zone: [32, 44, 46], squeeze: [0.09, 0.13, -0.17], pout: 1.4, roll: -12, on: off_lids}
  malaris:
    linear: {attachment: [55, 38, -3], insertion: [47.4, -29.2, 5], zone: [38, 54, 61], pull: 11.3, on: off_lids}
  superior_rectus:
    lid: {upper: -0.23, lower: 0.21, reach: 11.4}
  superior_rectus_fold:
    linear: {attachment: [28, 38, 24], insertion: [36.2, -11.2, 13.4], zone: [39, 41, 13], pull: 2.5}
  inferior_rectus:
    lid: {upper: 0.58, lower: -0.12, reach: 8.9}
  inferior_rectus_canthi:
    linear: {attachment: [43, -20, -20], insertion: [31.8, 4.6, 10.4], zone: [24, 14, 13], pull: 3.5}
  inferior_rectus_fold:
    linear: {attachment: [29, -43, 8], insertion: [30.7, -9.2, 14.1], zone: [16, 12, 24], pull: 1.9}
  # Nose
  levator_labii_alaeque_nasi:
    linear: {attachment: [33, 6, 22], insertion: [21, -36.8, 30.9], zone: [26, 24, 27], pull: 8.4}
  levator_labii_alaeque_nasi_upper:
    linear: {attachment: [4, 18, 23], insertion: [15.6, -17.4, 20.3], zone: [27, 30, 19], pull: 5.1, on: off_lids}
  procerus_nasal:
    linear: {attachment: [-13, -21, 32], insertion: [17.2, 22.7, 25.6], zone: [38, 35, 30], pull: 5.8, on: off_lids}
  dilator_naris:
    linear: {attachment: [45, -30, 23], insertion: [15.3, -38.3, 25.5], zone: [7, 12, 7], pull: 3.3}
  dilator_naris_anterior:
    linear: {attachment: [38, -28, 33], insertion: [12.3, -33.4, 32.6], zone: [7, 8, 16], pull: 2.9}
  depressor_alae_nasi:
    linear: {attachment: [2, -67, 37], insertion: [8.8, -38.6, 38.4], zone: [22, 16, 21], pull: 0.9}
  compressor_naris:
    linear: {attachment: [-17, -56, 27], insertion: [15, -36.5, 31.8], zone: [10, 15, 22], pull: 3.6}
  # Raisers of the upper lip and the corners
  levator_labii_superioris:
    linear: {attachment: [29, -4, 30], insertion: [9.4, -57.5, 27.3], zone: [20, 17, 18], pull: 6.1, on: upper_lip}
  levator_labii_superioris_lateral:
    linear: {attachment: [36, 5, 16], insertion: [19.4, -39.7, 25.2], zone: [21, 34, 34], pull: 3.7}
  levator_labii_medial:
    linear: {attachment: [11, -38, 35], insertion: [7.5, -56.1, 36.3], zone: [30, 21, 29], pull: 4, on: upper_lip}
  levator_labii_medial_corner:
    linear: {attachment: [27, -36, -1], insertion: [11.5, -49.1, 24.9], zone: [32, 12, 17], pull: 4.8}
  levator_labii_philtrum:
    linear: {attachment: [-4, -25, 30], insertion: [1.9, -58.8, 24.7], zone: [13, 19, 16], pull: 7, on: upper_lip}
  levator_labii_parting:
    linear: {attachment: [12, -17, 21], insertion: [9, -58.7, 28.6], zone: [19, 18, 26], pull: 1.8, on: upper_lip}
  zygomaticus_minor:
    linear: {attachment: [53, 9, 31], insertion: [22.6, -44.9, 22.3], zone: [21, 28, 38], pull: 3.7}
  levator_anguli_oris:
    linear: {attachment: [67, -15, 3], insertion: [25.5, -60.8, 17.2], zone: [24, 28, 41], pull: 7.6}
  levator_anguli_oris_cheek:
    linear: {attachment: [45, -3, 37], insertion: [36.5, -27.5, 15.9], zone: [29, 27, 45], pull: 2.2, on: off_lids}
  zygomaticus_major:
    linear: {attachment: [61, -10, -12], insertion: [26.2, -62.1, 12.9], zone: [23, 34, 33], pull: 16.3}
  zygomaticus_major_cheek:
    linear: {attachment: [58, 0, 19], insertion: [39.6, -44.7, 13], zone: [36, 35, 42], pull: 7}
  zygomaticus_major_upper_lip:
    linear: {attachment: [28, -19, 22], insertion: [10.4, -58.4, 29.2], zone: [23, 18, 28], pull: 5.3, on: upper_lip}
  zygomaticus_major_lower_lip:
    linear: {attachment: [30, -24, 20], insertion: [11.5, -68.6, 23.4], zone: [33, 26, 27], pull: 6.1, on: lower_lip}
  # Cheeks
  buccinator:
    linear: {attachment: [63, -36, -25], insertion: [26.6, -62, 14.5], zone: [21, 34, 36], pull: 10.5}
  buccinator_cheek:
    linear: {attachment: [64, -27, -8], insertion: [42.3, -50.6, 8.2], zone: [31, 29, 37], pull: 5}
  buccinator_lips:
    linear: {attachment: [45, -41, 13], insertion: [15.5, -62.6, 25.1], zone: [21, 33, 24], pull: 4.6}
  buccinator_press:
    linear: {attachment: [81, -45, 13], insertion: [25.7, -62.5, 14.9], zone: [42, 41, 35], pull: 3.9}
  buccinator_stretch:
    linear: {attachment: [19, -55, 12], insertion: [27, -61.6, 11.7], zone: [42, 42, 42], pull: 6.5}
  risorius:
    linear: {attachment: [71, -82, -7], insertion: [24.6, -57.7, 20.5], zone: [30, 31, 36], pull: 9}
  risorius_cheek:
    linear: {attachment: [64, -87, -18], insertion: [31.8, -69.6, 7], zone: [27, 25, 33], pull: 8.5}
  air_in_cheek:
    swelling: {source: [24, -55, -50], centre: [43, -53.1, -0.5], zone: [39, 41, 45], push: 18}
  air_behind_lips:
    swelling: {source: [6, -65, -7], centre: [17.5, -56.1, 24.9], zone: [16, 39, 31], push: 2.7}
  suction:
    swelling: {source: [2, -55, -17], centre: [44.3, -55.2, -1.1], zone: [26, 29, 37], push: -9.1}
  # Depressors, the chin and the neck
  depressor_anguli_oris:
    linear: {attachment: [33, -116, 23], insertion: [23.6, -61.1, 19.7], zone: [26, 43, 37], pull: 5.4}
  depressor_anguli_oris_lateral:
    linear: {attachment: [49, -105, 0], insertion: [36, -60.1, 8.4], zone: [27, 42, 30], pull: 4.1}
  depressor_labii_inferioris:
    linear: {attachment: [36, -70, 42], insertion: [-4, -69.8, 22.2], zone: [25, 27, 13], pull: 3.4, on: lower_lip}
  depressor_labii_inferioris_lateral:
    linear: {attachment: [24, -126, 27], insertion: [10.2, -69.9, 23.2], zone: [17, 44, 19], pull: 6.6, on: lower_lip}
  depressor_labii_parting:
    linear: {attachment: [12, -102, 13], insertion: [9.2, -67.3, 26.8], zone: [17, 25, 23], pull: 3.8, on: lower_lip}
  depressor_labii_stretch:
    linear: {attachment: [16, -97, 18], insertion: [4.2, -63.2, 27.2], zone: [16, 19, 23], pull: 4.7, on: lower_lip}
  mentalis:
    linear: {attachment: [20, -23, 48], insertion: [5.1, -59.1, 24], zone: [20, 20, 36], pull: 5.8, on: lower_lip}
  mentalis_belly:
    swelling: {source: [31, -95, 15], centre: [7.6, -75.7, 24], zone: [26, 17, 27], push: 4.5}
  mentalis_upper_lip:
    swelling: {source: [11, -79, 35], centre: [7.6, -52.7, 30.8], zone: [29, 8, 19], push: 1.8, on: upper_lip}
  mentalis_roll:
    swelling: {source: [16, -109, 14], centre: [6.1, -83.7, 16.1], zone: [22, 29, 15], push: 5.2, on: lower_lip}
  mentalis_seal:
    linear: {attachment: [20, -17, 51], insertion: [9.4, -67.7, 26.2], zone: [48, 30, 39], pull: 20.1, on: lower_lip}
  depressor_septi_nasi:
    linear: {attachment: [3, -75, 28], insertion: [3.9, -42.5, 33.1], zone: [29, 27, 30], pull: 0.5, on: upper_lip}
  platysma:
    swelling: {source: [5, -99, -68], centre: [18.4, -112.7, -43], zone: [29, 44, 33], push: 4.3}
  platysma_modiolar:
    linear: {attachment: [46, -91, -27], insertion: [29.2, -60.1, 22.3], zone: [19, 21, 22], pull: 7.5}
  platysma_mandibular:
    linear: {attachment: [13, -74, -45], insertion: [19.7, -100, -13.7], zone: [34, 7, 29], pull: 4.3}
  platysma_perioral:
    linear: {attachment: [17, -90, 0], insertion: [12.2, -54.6, 30.3], zone: [22, 8, 29], pull: 3.9}
  platysma_clavicular:
    swelling: {source: [14, -143, -78], centre: [22.7, -140.1, -49.7], zone: [30, 32, 29], push: 2.9}
  platysma_submental:
    linear: {attachment: [19, -143, -22], insertion: [18.3, -103.2, -30], zone: [28, 18, 28], pull: 2}
  # The ring of the mouth
  incisivus_labii_superioris:
    sphincter: {centre: [0, -57.2, 31.2], zone: [39, 18, 27], squeeze: [0.27, -0.21, 0.02], pout: 7.7, roll: -18, on: upper_lip}
  incisivus_labii_inferioris:
    sphincter: {centre: [0, -65.5, 30.7], zone: [30, 32, 37], squeeze: [0.26, 0.13, -0.26], pout: 7.1, roll: 26, on: lower_lip}
  incisivus_modiolus:
    linear: {attachment: [-11, -58, 66], insertion: [27.8, -59, 14], zone: [40, 40, 43], pull: 9}
  orbicularis_oris_peripheral_upper:
    sphincter: {centre: [0, -59.4, 30.9], zone: [32, 25, 40], squeeze: [-0.2, 0.07, -0.19], pout: 8.8, roll: -74, on: upper_lip}
  orbicularis_oris_peripheral_lower:
    sphincter: {centre: [0, -62.1, 20.2], zone: [24, 12, 37], squeeze: [-0.03, -0.03, 0.12], pout: 5.4, roll: 77, on: lower_lip}
  orbicularis_oris_modiolus:
    linear: {attachment: [5, -57, 30], insertion: [21.4, -54.2, 22.8], zone: [37, 53, 51], pull: 4.2}
  orbicularis_oris_marginal_upper:
    sphincter: {centre: [0, -57.5, 21.1], zone: [33, 24, 30], squeeze: [0.13, 0.13, -0.02], pout: -1.1, roll: 12, on: upper_lip}
  orbicularis_oris_marginal_lower:
    sphincter: {centre: [0, -65, 21], zone: [37, 26, 28], squeeze: [0.16, 0.21, 0.08], pout: 2.4, roll: -24, on: lower_lip}
  orbicularis_oris_marginal_corner:
    linear: {attachment: [-4, -57, 54], insertion: [29, -58.7, 16.3], zone: [30, 39, 43], pull: 3.3}
  orbicularis_oris_press_upper:
    sphincter: {centre: [0, -56, 27.6], zone: [41, 20, 30], squeeze: [-0.04, 0.12, 0.15], pout: 0.7, roll: 6, on: upper_lip}
  orbicularis_oris_press_lower:
    sphincter: {centre: [0, -58.6, 23.7], zone: [37, 32, 30], squeeze: [-0.05, 0.38, 0.19], pout: 0.4, roll: -11, on: lower_lip}
  orbicularis_oris_meet_upper:
    linear: {attachment: [13, -88, 19], insertion: [6.5, -53.3, 32.2], zone: [24, 10, 23], pull: 0.9, on: upper_lip}
  orbicularis_oris_meet_lower:
    linear: {attachment: [15, -37, 16], insertion: [5.7, -70.4, 25.3], zone: [27, 10, 19], pull: 1.3, on: lower_lip}
  orbicularis_oris_seal_upper:
    linear: {attachment: [5, -102, 24], insertion: [1.3, -59.6, 28.5], zone: [20, 22, 31], pull: 6, on: upper_lip}
  orbicularis_oris_seal_lower:
    sphincter: {centre: [0, -61.2, 20.9], zone: [48, 29, 31], squeeze: [-0.16, 0.14, -0.5], pout: -0.7, roll: -60, on: lower_lip}
  orbicularis_oris_roll_upper:
    sphincter: {centre: [0, -57.8, 24.2], zone: [34, 20, 31], squeeze: [-0.16, 0.5, 0.23], pout: -10.9, roll: 47, on: upper_lip}
  orbicularis_oris_roll_lower:
    sphincter: {centre: [0, -62.4, 23.5], zone: [35, 30, 25], squeeze: [-0.05, 0.27, 0.69], pout: -1.3, roll: -69, on: lower_lip}
  orbicularis_oris_hold:
    sphincter: {centre: [0, -63.8, 24], zone: [58, 34, 37], squeeze: [0.29, 0.09, -0.08], pout: 3.5, roll: -2}
  depressor_septi:
    linear: {attachment: [5, -64, 31], insertion: [6.2, -45.2, 33.3], zone: [38, 36, 33], pull: 1.6, on: upper_lip}
  # The mouth drawn to one side: the near corner's muscles pull, and the far side of the ring follows
  modiolus_near:
    linear: {attachment: [53, -28, -19], insertion: [25.1, -64.2, 16.3], zone: [32, 34, 42], pull: 10.4}
  cheek_near:
    linear: {attachment: [48, -12, 0], insertion: [42.5, -47.2, 8], zone: [29, 31, 39], pull: 7.3}
  modiolus_far:
    linear: {attachment: [-17, -61, 45], insertion: [28.1, -57.4, 17.7], zone: [39, 45, 47], pull: 7.9}
  lips_sideways:
    linear: {attachment: [56, -64, 19], insertion: [-0.8, -64.3, 32.2], zone: [36, 39, 31], pull: 8.4}
  # Jaw and tongue
  digastric:
    jaw: {opens: 23.6, lifts: 0.1, thrusts: 1.8}
  medial_pterygoid:
    jaw: {opens: -0.2, lifts: -1.5, thrusts: 6.8}
  lateral_pterygoid:
    jaw: {opens: -2.1, swings: -0.1, shifts: -11.9, lifts: -3.2, thrusts: 6.2}
  masseter:
    swelling: {source: [-3, -63, -33], centre: [52.2, -61.4, -25.5], zone: [38, 33, 44], push: 4.3}
  genioglossus:
    jaw: {tongue: 35}
