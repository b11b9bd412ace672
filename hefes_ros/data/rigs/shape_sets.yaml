# What `hefes shapes` makes, beyond the visemes of facs/visemes.py and one shape for each action unit that is a channel.
# `*` is a side.
#   copy       names under which a head may have the very same shape; the first that it has is used
#   mix        or else these channels. `near` says that they only come near it
#   otherwise  or else these, which come near
#   lip, half  keep only one lip's part, or the side's half
#   lids       keeps only the lids' part in gaze, since Vive's programs turn the eyeballs themselves
#   tongue     bends it: mm that its tip goes to the side, up and forward, and that its edges rise
version: 1

# The VALID library's names
visemes: {PP: [MPB], FF: [FV], DD: [TD_I], kk: [KG], CH: [SH_CH], SS: [S], aa: [AE_AA], E: [Ax_E], oh: [AO_a], ou: [UW_U]}

facs:
  AU41*: {mix: {AU43*: 0.35}, near: yes}
  AU42*: {mix: {AU43*: 0.6}, near: yes}
  AU44*: {mix: {AU7*: 1, AU6*: 0.4}, near: yes}
  AU45: {mix: {AU43: 1}}
  AU61_EyesTurnLeft: {mix: {AU61: 1}}
  AU62_EyesTurnRight: {mix: {AU62: 1}}
  AU63_EyesUp: {mix: {AU63: 1}}
  AU64_EyesDown: {mix: {AU64: 1}}

# SRanipal's 37 lip shapes of version 2, then its 15 eye shapes
vive:
  Jaw_*: {mix: {AU30*: 1}}
  Jaw_Forward: {mix: {AU29: 1}}
  Jaw_Open: {mix: {AU26: 1}}
  Mouth_Ape_Shape: {mix: {AU26: 1, AU8: 1}, otherwise: {AU26: 0.4, AU17: 0.6, AU24: 0.5}}
  Mouth_Upper_Left: {copy: [L_Mouth_Upper], mix: {mouth_left: 1}, lip: upper}
  Mouth_Upper_Right: {copy: [R_Mouth_Upper], mix: {mouth_right: 1}, lip: upper}
  Mouth_Lower_Left: {copy: [L_Mouth_Lower], mix: {mouth_left: 1}, lip: lower}
  Mouth_Lower_Right: {copy: [R_Mouth_Lower], mix: {mouth_right: 1}, lip: lower}
  Mouth_Upper_Overturn: {mix: {AU22: 1}, lip: upper}
  Mouth_Lower_Overturn: {mix: {AU22: 1}, lip: lower}
  Mouth_Pout: {mix: {AU18: 1}}
  Mouth_Smile_*: {copy: [Mouth_Raiser_*], mix: {AU12*: 1}}
  Mouth_Sad_*: {copy: ["*_Mouth_Sad", Mouth_Stretcher_*], mix: {AU15*: 1}}
  Cheek_Puff_*: {copy: ["*_Cheek_Puff"], mix: {AU34: 1}, half: yes}
  Cheek_Suck: {mix: {AU35: 1}}
  Mouth_Upper_Up*: {copy: ["*_Mouth_Upper_Up", mouthUpperUp_*], mix: {AU10*: 1}}
  Mouth_Lower_Down*: {copy: ["*_Mouth_Lower_Down", mouthLowerDown_*], mix: {AU16*: 1}}
  Mouth_Upper_Inside: {mix: {AU28_top: 1}}
  Mouth_Lower_Inside: {mix: {AU28_bottom: 1}}
  Mouth_Lower_Overlay: {mix: {AU17: 1}, near: yes}
  Tongue_LongStep1: {mix: {AU19: 1}}
  Tongue_LongStep2: {tongue: [0, -3, 18, 0]}
  Tongue_*: {copy: ["*_Tongue"], tongue: [14, 0, 0, 0]}
  Tongue_Up: {tongue: [0, 12, 0, 0]}
  Tongue_Down: {tongue: [0, -9, 9, 0]}
  Tongue_Roll: {tongue: [0, 0, 0, 9]}
  Tongue_Up*_Morph: {tongue: [10, 9, 0, 0]}
  Tongue_Down*_Morph: {tongue: [10, -6, 7, 0]}
  Eye_*_Blink: {mix: {AU43*: 1}}
  Eye_*_Wide: {mix: {AU5*: 1}}
  Eye_*_Squeeze: {mix: {AU6*: 0.7, AU4*: 0.4}, near: yes}
  Eye_*_Left: {mix: {AU61: 1}, half: yes, lids: yes}
  Eye_*_Right: {mix: {AU62: 1}, half: yes, lids: yes}
  Eye_*_Up: {mix: {AU63: 1}, half: yes, lids: yes}
  Eye_*_Down: {mix: {AU64: 1}, half: yes, lids: yes}
  Eye_Frown: {mix: {AU4: 1}}
