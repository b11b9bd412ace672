# Measured on the default head by `python -m hefes_ros.avatar.mpeg4_tables`; do not edit.
# The FAPs of each channel at 1. AU8 is measured with the jaw open. AU63 and AU64 are the lids that follow the gaze.
# `lids` is the share of a FAP that the left and the right lid's closure takes over. `units` are millimetres.
version: 1
units: {IRISD: 10.31, ES: 57.31, ENS: 42.21, MNS: 18.96, MW: 45.49}
lids:
- {close_t_l_eyelid: 1.0, close_b_l_eyelid: 1.0}
- {close_t_r_eyelid: 1.0, close_b_r_eyelid: 1.0}
channels:
  AU1L: {close_t_l_eyelid: -68, close_b_l_eyelid: 3, raise_l_i_eyebrow: 244, raise_l_m_eyebrow: 72, raise_l_o_eyebrow: 5,
    squeeze_l_eyebrow: 5}
  AU1R: {close_t_r_eyelid: -68, close_b_r_eyelid: 3, raise_r_i_eyebrow: 244, raise_r_m_eyebrow: 72, raise_r_o_eyebrow: 5,
    squeeze_r_eyebrow: 5}
  AU2L: {close_t_l_eyelid: -16, close_b_l_eyelid: 3, raise_l_i_eyebrow: 26, raise_l_m_eyebrow: 132, raise_l_o_eyebrow: 189}
  AU2R: {close_t_r_eyelid: -16, close_b_r_eyelid: 3, raise_r_i_eyebrow: 26, raise_r_m_eyebrow: 132, raise_r_o_eyebrow: 189}
  AU4L: {close_t_l_eyelid: 114, raise_l_i_eyebrow: -185, raise_l_m_eyebrow: -133, raise_l_o_eyebrow: -91, squeeze_l_eyebrow: 100,
    squeeze_r_eyebrow: 2}
  AU4R: {close_t_r_eyelid: 114, raise_r_i_eyebrow: -185, raise_r_m_eyebrow: -133, raise_r_o_eyebrow: -91, squeeze_l_eyebrow: 2,
    squeeze_r_eyebrow: 100}
  AU5L: {close_t_l_eyelid: -321, close_b_l_eyelid: -18}
  AU5R: {close_t_r_eyelid: -321, close_b_r_eyelid: -18}
  AU6L: {close_b_l_eyelid: 231, raise_l_o_eyebrow: -4, puff_l_cheek: 11, lift_l_cheek: 221, stretch_l_nose: 7}
  AU6R: {close_b_r_eyelid: 231, raise_r_o_eyebrow: -4, puff_r_cheek: 11, lift_r_cheek: 221, stretch_r_nose: 7}
  AU7L: {close_b_l_eyelid: 315, lift_l_cheek: 65}
  AU7R: {close_b_r_eyelid: 315, lift_r_cheek: 65}
  AU8: {lower_t_midlip: 300, raise_b_midlip: 1087, stretch_l_cornerlip: 34, stretch_r_cornerlip: 36, lower_t_lip_lm: 111,
    lower_t_lip_rm: 111, raise_b_lip_lm: 859, raise_b_lip_rm: 859, raise_l_cornerlip: 274, raise_r_cornerlip: 274, push_b_lip: 615,
    push_t_lip: -67, depress_chin: 225, puff_l_cheek: 33, puff_r_cheek: 33, lift_l_cheek: 3, lift_r_cheek: 3, lower_t_midlip_o: 272,
    raise_b_midlip_o: 1112, stretch_l_cornerlip_o: 38, stretch_r_cornerlip_o: 38, lower_t_lip_lm_o: 98, lower_t_lip_rm_o: 98,
    raise_b_lip_lm_o: 811, raise_b_lip_rm_o: 811, raise_l_cornerlip_o: 246, raise_r_cornerlip_o: 246, stretch_l_nose: -16,
    stretch_r_nose: -17}
  AU9L: {lower_t_midlip: -32, stretch_l_cornerlip: -2, lower_t_lip_lm: -56, raise_b_lip_lm: 3, raise_l_cornerlip: 14, push_t_lip: 8,
    raise_l_i_eyebrow: -89, raise_l_m_eyebrow: -61, raise_l_o_eyebrow: -26, squeeze_l_eyebrow: 43, squeeze_r_eyebrow: 2, lift_l_cheek: 6,
    lower_t_midlip_o: -26, lower_t_lip_lm_o: -87, lower_t_lip_rm_o: -3, raise_b_lip_lm_o: 3, raise_l_cornerlip_o: 17, stretch_l_nose: 36,
    raise_nose: 2, bend_nose: -10}
  AU9R: {lower_t_midlip: -32, stretch_r_cornerlip: -2, lower_t_lip_rm: -56, raise_b_lip_rm: 3, raise_r_cornerlip: 14, push_t_lip: 8,
    raise_r_i_eyebrow: -89, raise_r_m_eyebrow: -61, raise_r_o_eyebrow: -26, squeeze_l_eyebrow: 2, squeeze_r_eyebrow: 43, lift_r_cheek: 6,
    lower_t_midlip_o: -26, lower_t_lip_lm_o: -3, lower_t_lip_rm_o: -87, raise_b_lip_rm_o: 3, raise_r_cornerlip_o: 17, stretch_r_nose: 36,
    raise_nose: 2, bend_nose: 10}
  AU10L: {lower_t_midlip: -120, stretch_l_cornerlip: -8, lower_t_lip_lm: -255, lower_t_lip_rm: 10, raise_b_lip_lm: 12, raise_l_cornerlip: 63,
    push_t_lip: 10, puff_l_cheek: -4, lower_t_midlip_o: -92, stretch_l_cornerlip_o: -6, lower_t_lip_lm_o: -250, lower_t_lip_rm_o: 10,
    raise_b_lip_lm_o: 14, raise_l_cornerlip_o: 78, stretch_l_nose: 26}
  AU10R: {lower_t_midlip: -120, stretch_r_cornerlip: -8, lower_t_lip_lm: 10, lower_t_lip_rm: -255, raise_b_lip_rm: 12, raise_r_cornerlip: 63,
    push_t_lip: 10, puff_r_cheek: -4, lower_t_midlip_o: -92, stretch_r_cornerlip_o: -6, lower_t_lip_lm_o: 10, lower_t_lip_rm_o: -250,
    raise_b_lip_rm_o: 14, raise_r_cornerlip_o: 78, stretch_r_nose: 26}
  AU11L: {stretch_l_cornerlip: 14, lower_t_lip_lm: -24, raise_b_lip_lm: 20, raise_l_cornerlip: 60, stretch_l_cornerlip_o: 14,
    lower_t_lip_lm_o: -51, raise_b_lip_lm_o: 5, raise_l_cornerlip_o: 60, stretch_l_nose: 13}
  AU11R: {stretch_r_cornerlip: 14, lower_t_lip_rm: -24, raise_b_lip_rm: 20, raise_r_cornerlip: 60, stretch_r_cornerlip_o: 14,
    lower_t_lip_rm_o: -51, raise_b_lip_rm_o: 5, raise_r_cornerlip_o: 60, stretch_r_nose: 13}
  AU12L: {lower_t_midlip: -123, raise_b_midlip: 132, stretch_l_cornerlip: 159, stretch_r_cornerlip: -2, lower_t_lip_lm: -285,
    lower_t_lip_rm: -18, raise_b_lip_lm: 248, raise_b_lip_rm: 55, raise_l_cornerlip: 576, raise_r_cornerlip: -4, push_b_lip: 4,
    push_t_lip: 14, depress_chin: 23, close_b_l_eyelid: 14, puff_l_cheek: 43, lift_l_cheek: 33, lower_t_midlip_o: -96, raise_b_midlip_o: 153,
    stretch_l_cornerlip_o: 156, stretch_r_cornerlip_o: -3, lower_t_lip_lm_o: -212, lower_t_lip_rm_o: -18, raise_b_lip_lm_o: 305,
    raise_b_lip_rm_o: 63, raise_l_cornerlip_o: 576, raise_r_cornerlip_o: -4, stretch_l_nose: 28, stretch_r_nose: -2, raise_nose: -5,
    bend_nose: -7}
  AU12R: {lower_t_midlip: -123, raise_b_midlip: 132, stretch_l_cornerlip: -2, stretch_r_cornerlip: 158, lower_t_lip_lm: -18,
    lower_t_lip_rm: -285, raise_b_lip_lm: 55, raise_b_lip_rm: 248, raise_l_cornerlip: -4, raise_r_cornerlip: 575, push_b_lip: 4,
    push_t_lip: 14, depress_chin: 23, close_b_r_eyelid: 14, puff_r_cheek: 44, lift_r_cheek: 33, lower_t_midlip_o: -96, raise_b_midlip_o: 153,
    stretch_l_cornerlip_o: -3, stretch_r_cornerlip_o: 156, lower_t_lip_lm_o: -18, lower_t_lip_rm_o: -212, raise_b_lip_lm_o: 63,
    raise_b_lip_rm_o: 305, raise_l_cornerlip_o: -4, raise_r_cornerlip_o: 576, stretch_l_nose: -2, stretch_r_nose: 28, raise_nose: -5,
    bend_nose: 7}
  AU13L: {lower_t_midlip: -3, raise_b_midlip: 4, stretch_l_cornerlip: 93, lower_t_lip_lm: -75, raise_b_lip_lm: 63, raise_l_cornerlip: 224,
    puff_l_cheek: 9, lift_l_cheek: 23, raise_b_midlip_o: 2, stretch_l_cornerlip_o: 96, lower_t_lip_lm_o: -53, raise_b_lip_lm_o: 66,
    raise_l_cornerlip_o: 231, stretch_l_nose: 4}
  AU13R: {lower_t_midlip: -3, raise_b_midlip: 4, stretch_r_cornerlip: 93, lower_t_lip_rm: -75, raise_b_lip_rm: 63, raise_r_cornerlip: 224,
    puff_r_cheek: 9, lift_r_cheek: 23, raise_b_midlip_o: 2, stretch_r_cornerlip_o: 96, lower_t_lip_rm_o: -53, raise_b_lip_rm_o: 66,
    raise_r_cornerlip_o: 231, stretch_r_nose: 4}
  AU14L: {lower_t_midlip: -20, raise_b_midlip: 12, stretch_l_cornerlip: 140, lower_t_lip_lm: -109, raise_b_lip_lm: 73, raise_b_lip_rm: 5,
    raise_l_cornerlip: 224, shift_jaw: -2, push_b_lip: 4, push_t_lip: 5, depress_chin: 18, puff_l_cheek: 44, lower_t_midlip_o: 9,
    raise_b_midlip_o: 34, stretch_l_cornerlip_o: 141, lower_t_lip_lm_o: -72, raise_b_lip_lm_o: 121, raise_b_lip_rm_o: 11,
    raise_l_cornerlip_o: 233, stretch_l_nose: 15}
  AU14R: {lower_t_midlip: -20, raise_b_midlip: 9, stretch_r_cornerlip: 140, lower_t_lip_rm: -109, raise_b_lip_lm: 5, raise_b_lip_rm: 73,
    raise_r_cornerlip: 224, shift_jaw: 2, push_b_lip: 4, push_t_lip: 5, depress_chin: 18, puff_r_cheek: 44, lower_t_midlip_o: 9,
    raise_b_midlip_o: 34, stretch_r_cornerlip_o: 141, lower_t_lip_rm_o: -72, raise_b_lip_lm_o: 11, raise_b_lip_rm_o: 121,
    raise_r_cornerlip_o: 233, stretch_r_nose: 15}
  AU15L: {raise_b_midlip: -7, stretch_l_cornerlip: 27, lower_t_lip_lm: 120, raise_b_lip_lm: -85, raise_l_cornerlip: -293,
    push_t_lip: 8, depress_chin: -2, puff_l_cheek: 11, stretch_l_cornerlip_o: 26, lower_t_lip_lm_o: 110, raise_b_lip_lm_o: -92,
    raise_l_cornerlip_o: -294, stretch_l_nose: 10}
  AU15R: {raise_b_midlip: -7, stretch_r_cornerlip: 27, lower_t_lip_rm: 120, raise_b_lip_rm: -85, raise_r_cornerlip: -293,
    push_t_lip: 8, depress_chin: -2, puff_r_cheek: 11, stretch_r_cornerlip_o: 26, lower_t_lip_rm_o: 110, raise_b_lip_rm_o: -92,
    raise_r_cornerlip_o: -294, stretch_r_nose: 10}
  AU16L: {raise_b_midlip: -95, stretch_l_cornerlip: 4, stretch_r_cornerlip: -2, raise_b_lip_lm: -215, raise_b_lip_rm: 6, raise_l_cornerlip: -43,
    push_b_lip: 28, depress_chin: -111, raise_b_midlip_o: -81, stretch_l_cornerlip_o: 3, stretch_r_cornerlip_o: -2, raise_b_lip_lm_o: -187,
    raise_b_lip_rm_o: 23, raise_l_cornerlip_o: -25}
  AU16R: {raise_b_midlip: -95, stretch_l_cornerlip: -2, stretch_r_cornerlip: 4, raise_b_lip_lm: 6, raise_b_lip_rm: -215, raise_r_cornerlip: -43,
    push_b_lip: 28, depress_chin: -111, raise_b_midlip_o: -81, stretch_l_cornerlip_o: -2, stretch_r_cornerlip_o: 3, raise_b_lip_lm_o: 23,
    raise_b_lip_rm_o: -187, raise_r_cornerlip_o: -25}
  AU17: {lower_t_midlip: -57, raise_b_midlip: 234, stretch_l_cornerlip: -2, stretch_r_cornerlip: -2, lower_t_lip_lm: -34,
    lower_t_lip_rm: -34, raise_b_lip_lm: 143, raise_b_lip_rm: 143, raise_l_cornerlip: 29, raise_r_cornerlip: 29, push_b_lip: 197,
    push_t_lip: 18, depress_chin: 64, lower_t_midlip_o: -81, raise_b_midlip_o: 245, lower_t_lip_lm_o: -53, lower_t_lip_rm_o: -53,
    raise_b_lip_lm_o: 139, raise_b_lip_rm_o: 136, raise_l_cornerlip_o: 20, raise_r_cornerlip_o: 20, stretch_l_nose: 5, stretch_r_nose: 5}
  AU18: {lower_t_midlip: 100, raise_b_midlip: 24, stretch_l_cornerlip: -99, stretch_r_cornerlip: -99, lower_t_lip_lm: 42,
    lower_t_lip_rm: 42, raise_b_lip_lm: 37, raise_b_lip_rm: 37, raise_l_cornerlip: 6, raise_r_cornerlip: 6, push_b_lip: 456,
    push_t_lip: 436, depress_chin: 73, puff_l_cheek: -40, puff_r_cheek: -40, lift_l_cheek: 2, lift_r_cheek: 2, lower_t_midlip_o: -93,
    raise_b_midlip_o: 51, stretch_l_cornerlip_o: -94, stretch_r_cornerlip_o: -94, lower_t_lip_lm_o: -63, lower_t_lip_rm_o: -63,
    raise_b_lip_lm_o: 23, raise_b_lip_rm_o: 23, raise_l_cornerlip_o: -16, raise_r_cornerlip_o: -16, stretch_l_nose: -31, stretch_r_nose: -31,
    raise_nose: -21}
  AU19: {open_jaw: 366, lower_t_midlip: -10, raise_b_midlip: -541, stretch_l_cornerlip: -12, stretch_r_cornerlip: -12, lower_t_lip_lm: 60,
    lower_t_lip_rm: 60, raise_b_lip_lm: -446, raise_b_lip_rm: -446, raise_l_cornerlip: -203, raise_r_cornerlip: -203, push_t_lip: -3,
    puff_l_cheek: -14, puff_r_cheek: -14, raise_tongue_tip: -216, thrust_tongue_tip: 610, raise_tongue: -103, lower_t_midlip_o: 36,
    raise_b_midlip_o: -508, stretch_l_cornerlip_o: -14, stretch_r_cornerlip_o: -14, lower_t_lip_lm_o: 86, lower_t_lip_rm_o: 86,
    raise_b_lip_lm_o: -399, raise_b_lip_rm_o: -398, raise_l_cornerlip_o: -195, raise_r_cornerlip_o: -195, stretch_l_nose: 6,
    stretch_r_nose: 6, raise_nose: -7}
  AU20L: {lower_t_midlip: 8, raise_b_midlip: -23, stretch_l_cornerlip: 159, lower_t_lip_lm: 86, lower_t_lip_rm: 5, raise_b_lip_lm: -78,
    raise_b_lip_rm: -10, raise_l_cornerlip: -183, push_b_lip: -3, push_t_lip: 12, close_b_l_eyelid: -7, puff_l_cheek: 42,
    lower_t_midlip_o: 19, raise_b_midlip_o: -12, stretch_l_cornerlip_o: 157, stretch_r_cornerlip_o: -2, lower_t_lip_lm_o: 95,
    lower_t_lip_rm_o: 10, raise_b_lip_lm_o: -63, raise_b_lip_rm_o: -4, raise_l_cornerlip_o: -189, stretch_l_nose: 19, stretch_r_nose: -2}
  AU20R: {lower_t_midlip: 8, raise_b_midlip: -23, stretch_r_cornerlip: 159, lower_t_lip_lm: 5, lower_t_lip_rm: 86, raise_b_lip_lm: -10,
    raise_b_lip_rm: -78, raise_r_cornerlip: -183, push_b_lip: -3, push_t_lip: 12, close_b_r_eyelid: -7, puff_r_cheek: 41,
    lower_t_midlip_o: 19, raise_b_midlip_o: -12, stretch_l_cornerlip_o: -2, stretch_r_cornerlip_o: 157, lower_t_lip_lm_o: 10,
    lower_t_lip_rm_o: 95, raise_b_lip_lm_o: -4, raise_b_lip_rm_o: -63, raise_r_cornerlip_o: -189, stretch_l_nose: -2, stretch_r_nose: 19}
  AU21: {raise_b_midlip: 25, stretch_l_cornerlip: 26, stretch_r_cornerlip: 26, lower_t_lip_lm: 75, lower_t_lip_rm: 75, raise_b_lip_lm: -13,
    raise_b_lip_rm: -13, raise_l_cornerlip: -102, raise_r_cornerlip: -102, push_b_lip: -8, push_t_lip: -23, depress_chin: 3,
    lower_t_midlip_o: 38, raise_b_midlip_o: 98, stretch_l_cornerlip_o: 33, stretch_r_cornerlip_o: 33, lower_t_lip_lm_o: 79,
    lower_t_lip_rm_o: 79, raise_b_lip_lm_o: 5, raise_b_lip_rm_o: 5, raise_l_cornerlip_o: -129, raise_r_cornerlip_o: -129}
  AU22: {lower_t_midlip: -206, raise_b_midlip: -384, stretch_l_cornerlip: -46, stretch_r_cornerlip: -46, lower_t_lip_lm: 108,
    lower_t_lip_rm: 111, raise_b_lip_lm: -145, raise_b_lip_rm: -135, raise_l_cornerlip: -14, raise_r_cornerlip: -14, push_b_lip: 240,
    push_t_lip: 462, depress_chin: -58, puff_l_cheek: -20, puff_r_cheek: -20, lower_t_midlip_o: -188, raise_b_midlip_o: -148,
    stretch_l_cornerlip_o: -56, stretch_r_cornerlip_o: -56, lower_t_lip_lm_o: 59, lower_t_lip_rm_o: 59, raise_b_lip_lm_o: 26,
    raise_b_lip_rm_o: 24, raise_l_cornerlip_o: -13, raise_r_cornerlip_o: -13, stretch_l_nose: -43, stretch_r_nose: -43, raise_nose: -55}
  AU23: {lower_t_midlip: 56, raise_b_midlip: 79, stretch_l_cornerlip: -44, stretch_r_cornerlip: -42, lower_t_lip_lm: 19, lower_t_lip_rm: 19,
    raise_b_lip_lm: 32, raise_b_lip_rm: 32, raise_l_cornerlip: -4, raise_r_cornerlip: -4, thrust_jaw: 8, push_b_lip: 29, push_t_lip: -46,
    depress_chin: 75, puff_l_cheek: -13, puff_r_cheek: -12, lower_t_midlip_o: 110, raise_b_midlip_o: 136, stretch_l_cornerlip_o: -46,
    stretch_r_cornerlip_o: -44, lower_t_lip_lm_o: 55, lower_t_lip_rm_o: 55, raise_b_lip_lm_o: 71, raise_b_lip_rm_o: 71, stretch_l_nose: -12,
    stretch_r_nose: -12, raise_nose: -26}
  AU24L: {lower_t_midlip: -10, raise_b_midlip: 44, stretch_l_cornerlip: 78, lower_t_lip_lm: -52, lower_t_lip_rm: -5, raise_b_lip_lm: 69,
    raise_b_lip_rm: -6, raise_l_cornerlip: 48, raise_r_cornerlip: -3, shift_jaw: -2, push_t_lip: 5, depress_chin: 26, puff_l_cheek: 26,
    lower_t_midlip_o: 27, raise_b_midlip_o: 85, stretch_l_cornerlip_o: 74, lower_t_lip_lm_o: 19, lower_t_lip_rm_o: 2, raise_b_lip_lm_o: 131,
    raise_b_lip_rm_o: 3, raise_l_cornerlip_o: 46, stretch_l_nose: 10}
  AU24R: {lower_t_midlip: -10, raise_b_midlip: 44, stretch_r_cornerlip: 78, lower_t_lip_lm: -5, lower_t_lip_rm: -52, raise_b_lip_lm: -6,
    raise_b_lip_rm: 68, raise_l_cornerlip: -3, raise_r_cornerlip: 48, shift_jaw: 2, push_t_lip: 5, depress_chin: 26, puff_r_cheek: 26,
    lower_t_midlip_o: 27, raise_b_midlip_o: 85, stretch_r_cornerlip_o: 74, lower_t_lip_lm_o: 2, lower_t_lip_rm_o: 19, raise_b_lip_lm_o: 3,
    raise_b_lip_rm_o: 131, raise_r_cornerlip_o: 46, stretch_r_nose: 10}
  AU25: {open_jaw: 98, lower_t_midlip: -84, raise_b_midlip: -240, stretch_l_cornerlip: -3, stretch_r_cornerlip: -3, lower_t_lip_lm: -47,
    lower_t_lip_rm: -47, raise_b_lip_lm: -242, raise_b_lip_rm: -242, raise_l_cornerlip: -65, raise_r_cornerlip: -65, depress_chin: -16,
    puff_l_cheek: -4, puff_r_cheek: -4, lower_t_midlip_o: -43, raise_b_midlip_o: -242, stretch_l_cornerlip_o: -4, stretch_r_cornerlip_o: -4,
    lower_t_lip_lm_o: -20, lower_t_lip_rm_o: -20, raise_b_lip_lm_o: -253, raise_b_lip_rm_o: -253, raise_l_cornerlip_o: -58,
    raise_r_cornerlip_o: -58, stretch_l_nose: 2, stretch_r_nose: 2, raise_nose: -2}
  AU26: {open_jaw: 916, lower_t_midlip: -25, raise_b_midlip: -1354, stretch_l_cornerlip: -30, stretch_r_cornerlip: -31, lower_t_lip_lm: 149,
    lower_t_lip_rm: 149, raise_b_lip_lm: -1115, raise_b_lip_rm: -1115, raise_l_cornerlip: -507, raise_r_cornerlip: -507, push_t_lip: -7,
    puff_l_cheek: -34, puff_r_cheek: -34, lower_t_midlip_o: 91, raise_b_midlip_o: -1269, stretch_l_cornerlip_o: -34, stretch_r_cornerlip_o: -35,
    lower_t_lip_lm_o: 214, lower_t_lip_rm_o: 214, raise_b_lip_lm_o: -996, raise_b_lip_rm_o: -996, raise_l_cornerlip_o: -486,
    raise_r_cornerlip_o: -486, stretch_l_nose: 14, stretch_r_nose: 16, raise_nose: -18}
  AU27: {open_jaw: 1221, lower_t_midlip: -34, raise_b_midlip: -1805, stretch_l_cornerlip: -41, stretch_r_cornerlip: -41, lower_t_lip_lm: 199,
    lower_t_lip_rm: 199, raise_b_lip_lm: -1487, raise_b_lip_rm: -1487, raise_l_cornerlip: -676, raise_r_cornerlip: -676, push_t_lip: -10,
    puff_l_cheek: -45, puff_r_cheek: -45, lower_t_midlip_o: 121, raise_b_midlip_o: -1692, stretch_l_cornerlip_o: -46, stretch_r_cornerlip_o: -46,
    lower_t_lip_lm_o: 286, lower_t_lip_rm_o: 286, raise_b_lip_lm_o: -1328, raise_b_lip_rm_o: -1328, raise_l_cornerlip_o: -648,
    raise_r_cornerlip_o: -648, stretch_l_nose: 19, stretch_r_nose: 21, raise_nose: -24}
  AU28_top: {lower_t_midlip: 74, stretch_l_cornerlip: 9, stretch_r_cornerlip: 9, lower_t_lip_lm: 19, lower_t_lip_rm: 19, raise_l_cornerlip: 31,
    raise_r_cornerlip: 31, push_t_lip: -507, lower_t_midlip_o: 393, stretch_l_cornerlip_o: 5, stretch_r_cornerlip_o: 5, lower_t_lip_lm_o: 212,
    lower_t_lip_rm_o: 212, raise_l_cornerlip_o: 11, raise_r_cornerlip_o: 11, stretch_l_nose: -7, stretch_r_nose: -7, raise_nose: -57}
  AU28_bottom: {raise_b_midlip: 159, stretch_l_cornerlip: 2, stretch_r_cornerlip: 6, raise_b_lip_lm: 46, raise_b_lip_rm: 46,
    raise_l_cornerlip: -38, raise_r_cornerlip: -38, thrust_jaw: 20, push_b_lip: -241, depress_chin: 119, puff_l_cheek: -2,
    raise_b_midlip_o: 269, stretch_l_cornerlip_o: -2, stretch_r_cornerlip_o: 2, raise_b_lip_lm_o: 143, raise_b_lip_rm_o: 143}
  AU29: {open_jaw: 61, lower_t_midlip: 10, raise_b_midlip: -77, stretch_l_cornerlip: -2, stretch_r_cornerlip: -2, lower_t_lip_lm: 10,
    lower_t_lip_rm: 10, raise_b_lip_lm: -63, raise_b_lip_rm: -63, raise_l_cornerlip: -33, raise_r_cornerlip: -33, thrust_jaw: 486,
    push_b_lip: 447, push_t_lip: 39, depress_chin: 3, raise_tongue_tip: -7, thrust_tongue_tip: 184, raise_tongue: -40, lower_t_midlip_o: 5,
    raise_b_midlip_o: -66, lower_t_lip_lm_o: 5, lower_t_lip_rm_o: 5, raise_b_lip_lm_o: -44, raise_b_lip_rm_o: -44, raise_l_cornerlip_o: -24,
    raise_r_cornerlip_o: -24, stretch_l_nose: 2, stretch_r_nose: 2}
  AU30L: {open_jaw: 36, stretch_l_cornerlip: 90, stretch_r_cornerlip: -58, lower_t_lip_lm: 5, lower_t_lip_rm: 6, raise_b_lip_lm: 19,
    raise_b_lip_rm: -15, raise_l_cornerlip: -16, raise_r_cornerlip: -6, thrust_jaw: 280, shift_jaw: -149, push_b_lip: 201,
    push_t_lip: 26, depress_chin: 13, puff_l_cheek: 42, puff_r_cheek: -19, shift_tongue_tip: -149, raise_tongue_tip: -4, thrust_tongue_tip: 106,
    raise_tongue: -24, lower_t_midlip_o: 5, raise_b_midlip_o: 16, stretch_l_cornerlip_o: 88, stretch_r_cornerlip_o: -54, lower_t_lip_lm_o: 10,
    raise_b_lip_lm_o: 14, raise_b_lip_rm_o: 16, raise_l_cornerlip_o: -11, raise_r_cornerlip_o: -6, stretch_l_nose: 12, stretch_r_nose: -5,
    bend_nose: -5}
  AU30R: {open_jaw: 36, stretch_l_cornerlip: -58, stretch_r_cornerlip: 90, lower_t_lip_lm: 6, lower_t_lip_rm: 5, raise_b_lip_lm: -15,
    raise_b_lip_rm: 19, raise_l_cornerlip: -6, raise_r_cornerlip: -16, thrust_jaw: 280, shift_jaw: 149, push_b_lip: 201, push_t_lip: 26,
    depress_chin: 13, puff_l_cheek: -19, puff_r_cheek: 42, shift_tongue_tip: 149, raise_tongue_tip: -4, thrust_tongue_tip: 106,
    raise_tongue: -24, lower_t_midlip_o: 5, raise_b_midlip_o: 16, stretch_l_cornerlip_o: -54, stretch_r_cornerlip_o: 88, lower_t_lip_rm_o: 10,
    raise_b_lip_lm_o: 16, raise_b_lip_rm_o: 14, raise_l_cornerlip_o: -6, raise_r_cornerlip_o: -11, stretch_l_nose: -5, stretch_r_nose: 12,
    bend_nose: 5}
  AU31: {lower_t_lip_lm: 2, lower_t_lip_rm: 2, puff_l_cheek: 10, puff_r_cheek: 10, lower_t_midlip_o: 18, raise_b_midlip_o: 24,
    lower_t_lip_lm_o: 12, lower_t_lip_rm_o: 12, raise_b_lip_lm_o: 14, raise_b_lip_rm_o: 14}
  AU34: {lower_t_midlip: 48, raise_b_midlip: 15, stretch_l_cornerlip: -63, stretch_r_cornerlip: -63, raise_b_lip_lm: 11, raise_b_lip_rm: 11,
    raise_l_cornerlip: 7, raise_r_cornerlip: 7, push_b_lip: 211, push_t_lip: 142, depress_chin: -16, close_b_l_eyelid: -10,
    close_b_r_eyelid: -10, puff_l_cheek: 99, puff_r_cheek: 99, lift_l_cheek: 4, lift_r_cheek: 4, lower_t_midlip_o: 20, raise_b_midlip_o: -20,
    stretch_l_cornerlip_o: -65, stretch_r_cornerlip_o: -65, lower_t_lip_lm_o: 16, lower_t_lip_rm_o: 16, raise_b_lip_lm_o: -22,
    raise_b_lip_rm_o: -22, stretch_l_nose: -3, stretch_r_nose: -3}
  AU35: {lower_t_midlip: 50, raise_b_midlip: 12, stretch_l_cornerlip: -53, stretch_r_cornerlip: -53, lower_t_lip_lm: 21, lower_t_lip_rm: 21,
    raise_b_lip_lm: 19, raise_b_lip_rm: 19, raise_l_cornerlip: 3, raise_r_cornerlip: 3, push_b_lip: 228, push_t_lip: 218,
    depress_chin: 36, puff_l_cheek: -124, puff_r_cheek: -124, lower_t_midlip_o: -46, raise_b_midlip_o: 25, stretch_l_cornerlip_o: -51,
    stretch_r_cornerlip_o: -51, lower_t_lip_lm_o: -31, lower_t_lip_rm_o: -31, raise_b_lip_lm_o: 12, raise_b_lip_rm_o: 12,
    raise_l_cornerlip_o: -8, raise_r_cornerlip_o: -8, stretch_l_nose: -16, stretch_r_nose: -16, raise_nose: -10}
  AU38: {stretch_l_nose: 38, stretch_r_nose: 38}
  AU39: {stretch_l_nose: -38, stretch_r_nose: -38, raise_nose: -5}
  AU43L: {close_t_l_eyelid: 1090}
  AU43R: {close_t_r_eyelid: 1090}
  mouth_left: {lower_t_midlip: 38, raise_b_midlip: 32, stretch_l_cornerlip: 115, stretch_r_cornerlip: -123, lower_t_lip_lm: -65,
    lower_t_lip_rm: 52, raise_b_lip_lm: 138, raise_b_lip_rm: -19, raise_l_cornerlip: 267, raise_r_cornerlip: -15, shift_jaw: -5,
    push_b_lip: -61, push_t_lip: -40, depress_chin: 10, puff_l_cheek: 15, puff_r_cheek: -55, lift_l_cheek: 7, lower_t_midlip_o: 28,
    raise_b_midlip_o: 42, stretch_l_cornerlip_o: 121, stretch_r_cornerlip_o: -135, lower_t_lip_lm_o: -77, lower_t_lip_rm_o: 53,
    raise_b_lip_lm_o: 163, raise_b_lip_rm_o: -12, raise_l_cornerlip_o: 248, raise_r_cornerlip_o: -10, stretch_l_nose: -2,
    stretch_r_nose: -46, raise_nose: -7, bend_nose: -2}
  mouth_right: {lower_t_midlip: 38, raise_b_midlip: 32, stretch_l_cornerlip: -123, stretch_r_cornerlip: 115, lower_t_lip_lm: 52,
    lower_t_lip_rm: -65, raise_b_lip_lm: -19, raise_b_lip_rm: 138, raise_l_cornerlip: -15, raise_r_cornerlip: 267, shift_jaw: 5,
    push_b_lip: -61, push_t_lip: -40, depress_chin: 10, puff_l_cheek: -55, puff_r_cheek: 15, lift_r_cheek: 7, lower_t_midlip_o: 28,
    raise_b_midlip_o: 42, stretch_l_cornerlip_o: -135, stretch_r_cornerlip_o: 121, lower_t_lip_lm_o: 53, lower_t_lip_rm_o: -77,
    raise_b_lip_lm_o: -12, raise_b_lip_rm_o: 163, raise_l_cornerlip_o: -10, raise_r_cornerlip_o: 248, stretch_l_nose: -46,
    stretch_r_nose: -2, raise_nose: -7, bend_nose: 2}
  upper_lip_shrug: {lower_t_midlip: -191, lower_t_lip_lm: -114, lower_t_lip_rm: -114, push_t_lip: 59, lower_t_midlip_o: -269,
    lower_t_lip_lm_o: -176, lower_t_lip_rm_o: -176, raise_l_cornerlip_o: 17, raise_r_cornerlip_o: 17, stretch_l_nose: 17,
    stretch_r_nose: 17}
  AU63: {close_t_l_eyelid: -305, close_t_r_eyelid: -305, close_b_l_eyelid: 392, close_b_r_eyelid: 392, lift_l_cheek: 36, lift_r_cheek: 36}
  AU64: {close_t_l_eyelid: 666, close_t_r_eyelid: 666, close_b_l_eyelid: -262, close_b_r_eyelid: -262}
