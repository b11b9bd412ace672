# Where anatomy puts each muscle. `python -m bench.skin_fit` starts here, stays near, and writes muscles.yaml.
muscles:
  # Brows
  frontalis_medial:
    linear: {attachment: [9, 80, 20], insertion: [10, 19, 27], zone: [28, 34, 45], pull: 12, on: off_lids}
  frontalis_medial_upper:
    linear: {attachment: [20, 90, 10], insertion: [20, 35, 25], zone: [28, 34, 45], pull: 2, on: off_lids}
  frontalis_lateral:
    linear: {attachment: [38, 80, 8], insertion: [40, 20, 18], zone: [32, 30, 45], pull: 8, on: off_lids}
  frontalis_temporal:
    linear: {attachment: [48, 70, 0], insertion: [48, 16, 10], zone: [20, 22, 35], pull: 2, on: off_lids}
  corrugator_supercilii:
    linear: {attachment: [0, 0, 32], insertion: [18, 19, 27], zone: [28, 25, 45], pull: 8, on: off_lids}
  depressor_supercilii:
    linear: {attachment: [20, -10, 22], insertion: [32, 17, 22], zone: [28, 20, 40], pull: 3, on: off_lids}
  orbicularis_oculi_superior:
    lid: {upper: 0.08, lower: 0, reach: 12}
  procerus:
    linear: {attachment: [3, -15, 36], insertion: [8, 16, 28], zone: [18, 22, 35], pull: 3, on: off_lids}
  # Eyes
  orbicularis_oculi_palpebral:
    lid: {upper: 0.94, lower: 0.08, reach: 10}
  orbicularis_oculi_fold:
    linear: {attachment: [27, -15, 22], insertion: [27, 11, 17], zone: [20, 9, 14], pull: 1}
  orbicularis_oculi_lacrimal:
    linear: {attachment: [6, -14, 16], insertion: [14, -2, 13], zone: [12, 16, 18], pull: 1.5}
  orbicularis_oculi_raphe:
    linear: {attachment: [36, -16, 8], insertion: [42, 0, 10], zone: [10, 12, 16], pull: 1.5}
  levator_palpebrae:
    lid: {upper: -0.28, lower: -0.05, reach: 9}
  levator_palpebrae_fold:
    linear: {attachment: [27, 35, 10], insertion: [27, 9, 17], zone: [20, 10, 20], pull: 0.6}
  orbicularis_oculi_tarsal:
    lid: {upper: 0.05, lower: 0.2, reach: 10}
  orbicularis_oculi_preseptal:
    sphincter: {centre: [27, -4, 14], zone: [32, 30, 35], squeeze: [0.1, 0.1, 0], pout: 0.3}
  orbicularis_oculi_lateral:
    linear: {attachment: [22, 2, 16], insertion: [44, -19, 11], zone: [22, 20, 30], pull: 3}
  orbicularis_oculi_orbital:
    sphincter: {centre: [32, -8, 14], zone: [38, 45, 45], squeeze: [0.05, 0.1, 0], pout: 0.5, on: off_lids}
  malaris:
    linear: {attachment: [48, 15, 18], insertion: [40, -28, 14], zone: [30, 30, 40], pull: 9, on: off_lids}
  superior_rectus:
    lid: {upper: -0.25, lower: 0.15, reach: 10}
  superior_rectus_fold:
    linear: {attachment: [25, 10, 16], insertion: [42, -17, 11], zone: [22, 20, 30], pull: 1.5}
  inferior_rectus:
    lid: {upper: 0.6, lower: -0.25, reach: 10}
  inferior_rectus_canthi:
    linear: {attachment: [29, -40, 8], insertion: [29, 0, 10], zone: [36, 14, 12], pull: 1.5}
  inferior_rectus_fold:
    linear: {attachment: [29, -40, 8], insertion: [29, -9, 14], zone: [20, 12, 25], pull: 0.6}
  # Nose
  levator_labii_alaeque_nasi:
    linear: {attachment: [18, 5, 20], insertion: [15, -35, 25], zone: [24, 26, 35], pull: 6}
  levator_labii_alaeque_nasi_upper:
    linear: {attachment: [8, 10, 24], insertion: [18, -18, 20], zone: [24, 20, 30], pull: 2, on: off_lids}
  procerus_nasal:
    linear: {attachment: [3, -15, 32], insertion: [10, 14, 27], zone: [24, 20, 30], pull: 2, on: off_lids}
  dilator_naris:
    linear: {attachment: [40, -28, 30], insertion: [14, -34, 30], zone: [11, 12, 16], pull: 2.5}
  dilator_naris_anterior:
    linear: {attachment: [25, -15, 35], insertion: [10, -32, 36], zone: [8, 9, 12], pull: 1}
  depressor_alae_nasi:
    linear: {attachment: [8, -60, 26], insertion: [8, -35, 34], zone: [20, 18, 24], pull: 1}
  compressor_naris:
    linear: {attachment: [0, -35, 29], insertion: [15, -34, 28], zone: [14, 14, 22], pull: 2.5}
  # Raisers of the upper lip and the corners
  levator_labii_superioris:
    linear: {attachment: [24, -15, 26], insertion: [11, -56, 29], zone: [22, 22, 26], pull: 5, on: upper_lip}
  levator_labii_superioris_lateral:
    linear: {attachment: [30, -12, 22], insertion: [22, -42, 22], zone: [22, 24, 28], pull: 2}
  levator_labii_medial:
    linear: {attachment: [3, -20, 32], insertion: [3, -55, 33], zone: [22, 20, 24], pull: 3, on: upper_lip}
  levator_labii_medial_corner:
    linear: {attachment: [20, -20, 26], insertion: [16, -54, 25], zone: [22, 20, 24], pull: 1}
  levator_labii_philtrum:
    linear: {attachment: [2, -25, 40], insertion: [2, -59, 29], zone: [14, 14, 20], pull: 1.5, on: upper_lip}
  levator_labii_parting:
    linear: {attachment: [6, -20, 29], insertion: [6, -59, 29], zone: [32, 18, 36], pull: 1, on: upper_lip}
  zygomaticus_minor:
    linear: {attachment: [40, -14, 26], insertion: [22, -46, 22], zone: [20, 24, 36], pull: 4.5}
  levator_anguli_oris:
    linear: {attachment: [52, -30, 8], insertion: [25, -61, 17], zone: [24, 28, 40], pull: 7.5}
  levator_anguli_oris_cheek:
    linear: {attachment: [45, -5, 35], insertion: [37, -27, 16], zone: [28, 25, 45], pull: 2, on: off_lids}
  zygomaticus_major:
    linear: {attachment: [55, -18, -5], insertion: [25, -59, 15], zone: [28, 28, 36], pull: 14}
  zygomaticus_major_cheek:
    linear: {attachment: [55, -5, 20], insertion: [38, -42, 14], zone: [30, 32, 40], pull: 5}
  zygomaticus_major_upper_lip:
    linear: {attachment: [35, -25, 5], insertion: [8, -57, 30], zone: [24, 20, 28], pull: 3, on: upper_lip}
  zygomaticus_major_lower_lip:
    linear: {attachment: [45, -45, 0], insertion: [12, -68, 25], zone: [24, 22, 28], pull: 2, on: lower_lip}
  # Cheeks
  buccinator:
    linear: {attachment: [52, -42, -8], insertion: [26, -60, 18], zone: [22, 22, 32], pull: 10}
  buccinator_cheek:
    linear: {attachment: [62, -35, 5], insertion: [38, -52, 10], zone: [26, 28, 34], pull: 2}
  buccinator_lips:
    linear: {attachment: [40, -55, -5], insertion: [12, -61, 26], zone: [22, 20, 26], pull: 2}
  buccinator_press:
    linear: {attachment: [55, -55, 15], insertion: [22, -62, 16], zone: [20, 20, 26], pull: 3}
  buccinator_stretch:
    linear: {attachment: [0, -66, 18], insertion: [34, -58, 8], zone: [34, 40, 40], pull: 2}
  risorius:
    linear: {attachment: [60, -76, -5], insertion: [27, -62, 17], zone: [26, 26, 36], pull: 10}
  risorius_cheek:
    linear: {attachment: [65, -70, -10], insertion: [40, -62, 5], zone: [26, 30, 36], pull: 2}
  air_in_cheek:
    swelling: {source: [20, -58, -22], centre: [43, -58, 4], zone: [30, 36, 42], push: 16}
  air_behind_lips:
    swelling: {source: [8, -58, 0], centre: [16, -54, 25], zone: [26, 30, 26], push: 3}
  suction:
    swelling: {source: [15, -56, -15], centre: [45, -56, 2], zone: [24, 30, 40], push: -9}
  # Depressors, the chin and the neck
  depressor_anguli_oris:
    linear: {attachment: [32, -100, 14], insertion: [26, -62, 18], zone: [22, 26, 34], pull: 6}
  depressor_anguli_oris_lateral:
    linear: {attachment: [38, -100, 5], insertion: [34, -62, 12], zone: [22, 28, 30], pull: 1.5}
  depressor_labii_inferioris:
    linear: {attachment: [16, -98, 26], insertion: [8, -64, 27], zone: [18, 20, 24], pull: 4, on: lower_lip}
  depressor_labii_inferioris_lateral:
    linear: {attachment: [24, -98, 20], insertion: [16, -68, 22], zone: [16, 20, 24], pull: 1.5, on: lower_lip}
  depressor_labii_parting:
    linear: {attachment: [10, -100, 24], insertion: [10, -66, 25], zone: [28, 25, 38], pull: 3, on: lower_lip}
  depressor_labii_stretch:
    linear: {attachment: [14, -100, 30], insertion: [8, -64, 26], zone: [22, 18, 24], pull: 1.5, on: lower_lip}
  mentalis:
    linear: {attachment: [3, -40, 42], insertion: [3, -66, 27], zone: [26, 22, 26], pull: 3.5, on: lower_lip}
  mentalis_belly:
    swelling: {source: [4, -100, 8], centre: [4, -86, 23], zone: [26, 22, 26], push: 1.5}
  mentalis_upper_lip:
    swelling: {source: [3, -75, 20], centre: [3, -56, 32], zone: [26, 16, 22], push: 1, on: upper_lip}
  mentalis_roll:
    swelling: {source: [3, -85, 8], centre: [3, -76, 23], zone: [24, 16, 20], push: 3, on: lower_lip}
  mentalis_seal:
    linear: {attachment: [3, -30, 42], insertion: [3, -70, 26], zone: [32, 32, 32], pull: 12, on: lower_lip}
  depressor_septi_nasi:
    linear: {attachment: [3, -75, 28], insertion: [4, -42, 33], zone: [30, 26, 30], pull: 0.5, on: upper_lip}
  platysma:
    swelling: {source: [8, -100, -62], centre: [22, -113, -45], zone: [22, 36, 30], push: 5}
  platysma_modiolar:
    linear: {attachment: [45, -95, -15], insertion: [24, -61, 18], zone: [22, 28, 24], pull: 4}
  platysma_mandibular:
    linear: {attachment: [10, -85, -50], insertion: [22, -98, -12], zone: [30, 16, 30], pull: 1.5}
  platysma_perioral:
    linear: {attachment: [10, -85, 5], insertion: [8, -55, 31], zone: [22, 18, 20], pull: 1.5}
  platysma_clavicular:
    swelling: {source: [20, -150, -80], centre: [25, -145, -52], zone: [26, 30, 30], push: 1.5}
  platysma_submental:
    linear: {attachment: [15, -140, -20], insertion: [15, -103, -25], zone: [26, 20, 30], pull: 1.5}
  # The ring of the mouth
  incisivus_labii_superioris:
    sphincter: {centre: [0, -58, 28], zone: [42, 26, 34], squeeze: [0.3, 0, 0], pout: 6, on: upper_lip}
  incisivus_labii_inferioris:
    sphincter: {centre: [0, -63, 27], zone: [42, 26, 34], squeeze: [0.3, 0, 0], pout: 8, on: lower_lip}
  incisivus_modiolus:
    linear: {attachment: [0, -60, 38], insertion: [28, -60, 15], zone: [28, 30, 34], pull: 3}
  orbicularis_oris_peripheral_upper:
    sphincter: {centre: [0, -56, 28], zone: [38, 24, 30], squeeze: [0.2, 0, 0], pout: 6, roll: -30, on: upper_lip}
  orbicularis_oris_peripheral_lower:
    sphincter: {centre: [0, -66, 24], zone: [38, 24, 30], squeeze: [0.2, 0, 0], pout: 4, roll: 30, on: lower_lip}
  orbicularis_oris_modiolus:
    linear: {attachment: [0, -62, 38], insertion: [26, -60, 15], zone: [28, 30, 34], pull: 3}
  orbicularis_oris_marginal_upper:
    sphincter: {centre: [0, -57, 28], zone: [36, 20, 28], squeeze: [0.05, 0.2, 0], pout: 0, roll: 15, on: upper_lip}
  orbicularis_oris_marginal_lower:
    sphincter: {centre: [0, -65, 26], zone: [36, 20, 28], squeeze: [0.05, 0.2, 0], pout: 1, roll: -18, on: lower_lip}
  orbicularis_oris_marginal_corner:
    linear: {attachment: [0, -70, 26], insertion: [23, -63, 19], zone: [22, 24, 32], pull: 3}
  orbicularis_oris_press_upper:
    sphincter: {centre: [0, -59, 30], zone: [36, 20, 28], squeeze: [0, 0.2, 0], pout: -0.5, roll: 0, on: upper_lip}
  orbicularis_oris_press_lower:
    sphincter: {centre: [0, -62, 28], zone: [36, 22, 28], squeeze: [0, 0.2, 0], pout: -0.5, roll: 0, on: lower_lip}
  orbicularis_oris_meet_upper:
    linear: {attachment: [4, -75, 25], insertion: [4, -53, 34], zone: [32, 9, 22], pull: 0.7, on: upper_lip}
  orbicularis_oris_meet_lower:
    linear: {attachment: [4, -45, 21], insertion: [4, -71, 28], zone: [32, 11, 22], pull: 0.9, on: lower_lip}
  orbicularis_oris_seal_upper:
    linear: {attachment: [3, -100, 20], insertion: [3, -59, 29], zone: [32, 22, 30], pull: 5, on: upper_lip}
  orbicularis_oris_seal_lower:
    sphincter: {centre: [0, -58, 27], zone: [40, 30, 34], squeeze: [0, 0.2, 0], pout: 4, roll: 0, on: lower_lip}
  orbicularis_oris_roll_upper:
    sphincter: {centre: [0, -56, 27], zone: [38, 22, 28], squeeze: [0, 0.2, 0.2], pout: -5, roll: 45, on: upper_lip}
  orbicularis_oris_roll_lower:
    sphincter: {centre: [0, -66, 25], zone: [34, 20, 26], squeeze: [0, 0.2, 0.2], pout: -1, roll: -40, on: lower_lip}
  orbicularis_oris_hold:
    sphincter: {centre: [0, -61, 27], zone: [38, 24, 30], squeeze: [0.1, 0.1, 0], pout: 1}
  depressor_septi:
    linear: {attachment: [3, -80, 20], insertion: [3, -48, 33], zone: [26, 18, 22], pull: 1.5, on: upper_lip}
  # The mouth drawn to one side: the near corner's muscles pull, and the far side of the ring follows
  modiolus_near:
    linear: {attachment: [55, -35, -12], insertion: [27, -60, 17], zone: [28, 28, 36], pull: 8}
  cheek_near:
    linear: {attachment: [65, -25, 10], insertion: [38, -48, 12], zone: [28, 30, 36], pull: 2}
  modiolus_far:
    linear: {attachment: [-15, -60, 32], insertion: [22, -60, 18], zone: [30, 30, 36], pull: 4}
  lips_sideways:
    linear: {attachment: [55, -55, 15], insertion: [2, -60, 29], zone: [30, 28, 30], pull: 5}
  # Jaw and tongue
  digastric:
    jaw: {opens: 21, lifts: 0, thrusts: 0}
  medial_pterygoid:
    jaw: {opens: 0.5, lifts: 0, thrusts: 7}
  lateral_pterygoid:
    jaw: {swings: -9, shifts: 0, opens: 0, thrusts: 0}
  masseter:
    swelling: {source: [25, -62, -28], centre: [54, -62, -25], zone: [32, 32, 42], push: 4.5}
  genioglossus:
    jaw: {tongue: 35}
