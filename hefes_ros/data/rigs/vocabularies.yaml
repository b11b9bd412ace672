# Which shapes of a user's head show each channel. The first entry that the head has is used, and no other.
# `*` is the channel's side, however a head writes it (Left, _L, L_ ...). Where a head has one shape for both sides, it
# is split down the middle; where it has two for a channel without sides, both are used.
# In each list: FACS by number, ARKit, FACS by name, Vive, then the VALID library's own.
version: 1

channels:
  AU1: [AU1*, browInnerUp*, innerBrowRaiser*, {"*browUp": 0.8, "*pityful": 0.7}]
  AU2: [AU2*, browOuterUp*, outerBrowRaiser*]
  AU2L: [LLbrowUp]
  AU2R: [RRbrowUp]
  AU4: [AU4*, browDown*, browLowerer*, Eye_Frown*, "*browDown": 1.3]
  AU5: [AU5*, eyeWide*, upperLidRaiser*, Eye_*_Wide, "*eyeOpen"]
  AU6: [AU6*, cheekSquint*, cheekRaiser*, {"*squint": 0.08, "*lowLid": 0.35}]
  AU7: [AU7*, eyeSquint*, lidTightener*, AU44*, "*lowLid": 0.7]
  AU8: [mouthClose, AU8, lipsToward]
  AU9: [AU9*, noseSneer*, noseWrinkler*, "*disgust"]
  AU10: [AU10*, mouthUpperUp*, upperLipRaiser*, Mouth_Upper_Up*, "*lipUp": 0.7]
  AU11: [AU11*, nasolabialDeepener*]
  AU12: [AU12*, mouthSmile*, lipCornerPuller*, Mouth_Raiser*, smile*, {"*smileClose": 1.5, "*smileOpen": 0.5}]
  AU13: [AU13*, sharpLipPuller*]
  AU14: [AU14*, mouthDimple*, dimpler*, "*lipCorner"]
  AU15: [AU15*, mouthFrown*, lipCornerDepressor*, Mouth_Sad*, Mouth_Stretcher*, "*mouthSad"]
  AU16: [AU16*, mouthLowerDown*, lowerLipDepressor*, "*lipDown"]
  AU17: [AU17*, mouthShrugLower*, chinRaiser*, chinRaiserB, Mouth_Lower_Overlay, Chin]
  AU18: [AU18*, mouthPucker*, lipPucker*, lipPuckerer*, Mouth_Pout, Kiss]
  AU19: [tongueOut, AU19, tongueShow, Tongue_LongStep1, OutMiddle_tg]
  AU20: [AU20*, mouthStretch*, lipStretcher*, "*lipSide"]
  AU21: [AU21*, neckTightener*, "*neckTension"]
  AU22: [AU22*, mouthFunnel*, lipFunneler*, {Mouth_Upper_Overturn: 1, Mouth_Lower_Overturn: 1}]
  AU23: [AU23*, lipTightener*]
  AU24: [AU24*, mouthPress*, lipPressor*, lipPresser*, {MPB_Up: 0.7, MPB_Down: 0.7}]
  AU25: [AU25, lipsPart]
  AU26: [jawOpen, AU26, jawDrop, mouthOpen]
  AU27: [jawOpen, AU27, Shout: 0.8]
  AU28_top: [mouthRollUpper, AU28_top, Mouth_Upper_Inside, AU28: 0.5, lipSuck*: 0.5]
  AU28_bottom: [mouthRollLower, AU28_bottom, Mouth_Lower_Inside, AU28: 0.5, lipSuck*: 0.5]
  AU29: [AU29, jawForward, jawThrust, JawOut, JawFront]
  AU30L: [jawLeft, jaw_L, AU30L, jawSidewaysLeft, L_Jaw]
  AU30R: [jawRight, jaw_R, AU30R, jawSidewaysRight, R_Jaw]
  AU31: [AU31*, jawClencher*, JawCompress]
  AU34: [AU34*, cheekPuff*, MouthInflated, "*blow"]
  AU35: [AU35*, Cheek_Suck*, MouthDeflated]
  AU38: [AU38*, nostrilDilator*, NosetrilInflated, "*nostril"]
  AU39: [AU39*, nostrilCompressor*, NosetrilDeflated]
  AU43: [eyeBlink*, AU43*, AU45*, AU46*, eyesClosed*, Eye_*_Blink, blink*, "*eyeClose"]
  mouth_left: [mouthLeft, mouth_L, {Mouth_Upper_Left: 1, Mouth_Lower_Left: 1}, {L_Mouth_Upper: 1, L_Mouth_Lower: 1}]
  mouth_right: [mouthRight, mouth_R, {Mouth_Upper_Right: 1, Mouth_Lower_Right: 1}, {R_Mouth_Upper: 1, R_Mouth_Lower: 1}]
  upper_lip_shrug: [mouthShrugUpper*, chinRaiserT]
  AU61: [{eyeLookOutLeft: 1, eyeLookInRight: 1}, {eyeLookOut_L: 1, eyeLookIn_R: 1}, AU61, eyesLookLeft*, Eye_*_Left]
  AU62: [{eyeLookInLeft: 1, eyeLookOutRight: 1}, {eyeLookIn_L: 1, eyeLookOut_R: 1}, AU62, eyesLookRight*, Eye_*_Right]
  AU63: [AU63*, eyeLookUp*, eyesLookUp*, Eye_*_Up]
  AU64: [AU64*, eyeLookDown*, eyesLookDown*, Eye_*_Down]

# For a channel that has no shape of its own: what comes nearest, as other channels' shapes or as visemes.
# ARKit's missing action units are not here, since facs/arkit.py knows them.
nearest:
  AU13: [{AU12: 0.5}]
  AU18: [viseme_U, viseme_ou, ou]
  AU19: [viseme_TH, TH]
  AU20: [viseme_I: 0.7, viseme_ih: 0.7, ih: 0.7]
  AU22: [viseme_O: 0.6, viseme_oh: 0.6, oh: 0.6, SH_CH]
  AU24: [viseme_PP, PP]
  AU25: [{AU26: 0.15}]
  AU26: [{AU27: 0.7}, viseme_aa, aa]
  AU27: [{AU26: 1.0}]
  AU28_top: [MPB_Up]
  AU28_bottom: [viseme_FF, FF, FV]

# Shapes of well-known libraries that are much stronger or weaker than their action unit.
gains: {AU_25_LipsPart: 0.45, AU_23_LipTightener: 0.5, AU_06_L_CheekRaiser: 0.45, AU_06_R_CheekRaiser: 0.45,
        AU_12_L_LipCornerPuller: 1.5, AU_12_R_LipCornerPuller: 1.5}

# Known, but no channel needs them.
spare: [
  Neutral, Basis, sil, DD, kk, CH, SS, nn, RR, E, viseme_sil, viseme_DD, viseme_kk, viseme_CH, viseme_SS, viseme_nn,
  viseme_RR, viseme_E, Mouth_Ape_Shape, Eye_*_Squeeze, Tongue*, Tongue_LongStep2, Tongue_Up, Tongue_Down, Tongue_Roll,
  Tongue_Up*_Morph, Tongue_Down*_Morph, AE_AA, AO_a, Ax_E, TD_I, UH_OO, UW_U, H_EST, S, KG, MPB]
