# H-Anim's facial landmarks at its three levels of expression. Each also names the region round it.
# The names and their order are from J.-J. Choi and M. W. Lee, "H-Anim Facial Animation (Updates)", SC24 WG9 and Web3D
# meetings, Seoul, 2018. Their tables give no positions, so all places are this project's own, model-labelled.
version: 1

# `*` is left and right, the face's own. A place is one of:
#   [x, y, z]  the skin's vertex nearest to this point of the default head, in mm: x to its left, y up, z forward
#   eye        the same on the eyeball
#   mpeg4      one of MPEG-4's feature points, or the left and the right one
places:
  "*_lateral_frontal_scalp": [48, 78, -22]
  "*_medial_frontal_scalp": [24, 87, -10]
  mid_frontal_scalp: [0, 89, -6]
  "*_lateral_upper_forehead": [43, 56, 3]
  "*_medial_upper_forehead": [21, 58, 15]
  mid_upper_forehead: [0, 59, 18]
  "*_forehead": [32, 45, 17]
  mid_forehead: [0, 45, 24]
  "*_lateral_lower_forehead": [43, 36, 12]
  "*_medial_lower_forehead": [21, 36, 24]
  mid_lower_forehead: [0, 36, 26]
  "*_temple": [63, 20, -14]
  "*_eyebrow": {mpeg4: ["4.3", "4.4"]}
  "*_lateral_eyebrow": {mpeg4: ["4.5", "4.6"]}
  "*_medial_eyebrow": {mpeg4: ["4.1", "4.2"]}
  glabella: [0, 17, 28]
  "*_glabella": [5, 15, 28]

  "*_superior_upper_eyelid": [29, 12, 19]
  "*_superior_lateral_upper_eyelid": [38, 11, 16]
  "*_superior_medial_upper_eyelid": [21, 10, 18]
  "*_inferior_lateral_upper_eyelid": [36.5, 4.8, 15.8]
  "*_inferior_medial_upper_eyelid": [20, 3.3, 15.5]
  "*_upper_eyelid": {mpeg4: ["3.1", "3.2"]}
  "*_lateral_canthus": {mpeg4: ["3.7", "3.12"]}
  "*_medial_canthus": {mpeg4: ["3.11", "3.8"]}
  "*_lower_eyelid": {mpeg4: ["3.3", "3.4"]}
  "*_lateral_lower_eyelid": [35.5, -6.5, 14]
  "*_medial_lower_eyelid": [22, -6.5, 14.5]
  "*_pupil": {mpeg4: ["3.5", "3.6"]}
  "*_iris": {eye: [28.7, -3.8, 14.2]}
  "*_bulbar_conjunctiva": {eye: [37.5, 0, 11.5]}
  "*_lateral_bulbar_conjunctiva": {eye: [37.5, 0, 11.5]}
  "*_medial_bulbar_conjunctiva": {eye: [20.5, -1, 12]}

  nasal_root: [0, 3, 28]
  "*_nasal_root": [5, 3, 25]
  "*_superior_nasal_dorsum": [7, -9, 26]
  "*_dorsum": [9, -16, 27]
  mid_nasal_dorsum: [0, -12, 34]
  "*_inferior_nasal_dorsum": [8, -22, 33]
  inferior_nasal_dorsum: [0, -21, 40]
  nasal_tip: {mpeg4: "9.3"}
  inferior_nasal_tip: [0, -37, 41]
  "*_nasal_ala": {mpeg4: ["9.1", "9.2"]}
  "*_nostril": [10, -36, 34]

  "*_cheek": [43, -30, 11]
  "*_malar_cheek": [48, -16, 8]
  "*_supramedial_cheek": [25, -17, 18]
  "*_medial_mid_cheek": [41, -38, 11]
  "*_pre_auricular_cheek": [68, -24, -40]
  "*_superior_pre_auricular_cheek": [70, -12, -40]
  "*_inferior_pre_auricular_cheek": [65, -38, -40]
  "*_superior_nasolabial_cheek": [23, -34, 21]
  "*_nasolabial_cheek": [30, -49, 17]
  "*_inferior_nasolabial_cheek": [31, -53, 16]

  "*_infranasal_upper_cutaneous_lip": [11, -44, 28]
  "*_philtral_column": [4.5, -47, 33]
  philtrum: [0, -46, 33]
  "*_upper_cutaneous_lip": [16, -50, 26]
  "*_vermillion_border_of_upper_lip": [9, -52, 33]
  cupids_bow: {mpeg4: "8.1"}
  "far_*_upper_vermillion_lip": [17.5, -57, 25]
  "*_upper_vermillion_lip": [10, -56, 32]
  mid_upper_vermillion_lip: [0, -56.5, 35]
  "*_lower_oral_commissure": {mpeg4: ["8.3", "8.4"]}
  "*_lower_vermillion_lip": [11, -64, 28]
  center_lower_vermillion_lip: [0, -65, 32]
  "*_lower_cutaneous_lip": [15, -72, 20]

  "*_cheek_near_angle_of_jaw": {mpeg4: ["2.13", "2.14"]}
  "*_inferior_lower_cheek": [38, -73, 1]
  "*_chin": [15, -88, 17]
  median_chin_near_mental_crease: [0, -75, 24]
  chin: {mpeg4: "2.10"}
  mid_chin: {mpeg4: "2.10"}
  upper_teeth: {mpeg4: "9.10"}
  lower_teeth: {mpeg4: "9.11"}
  tongue: {mpeg4: "6.1"}

  "*_ear": [76, -20, -68]
  "*_superior_ear": {mpeg4: ["10.1", "10.2"]}
  "*_inferior_ear": {mpeg4: ["10.5", "10.6"]}
  neck: [0, -118, -39]
  "*_neck": [30, -115, -52]
  occipital_scalp: [0, 20, -155]
  superior_occipital_scalp: [0, 45, -152]
  inferior_occipital_scalp: [0, -15, -149]
  midline_superior_occipital_scalp: [0, 45, -152]
  midline_inferior_occipital_scalp: [0, -15, -149]
  "*_superior_occipital_scalp": [40, 45, -138]
  "*_inferior_occipital_scalp": [38, -15, -134]

# In the order of their numbers, from 1.
levels:
  # The table leaves the left eye's four without numbers; 13 to 16 are free.
  1: [
    right_forehead, mid_forehead, left_forehead, right_temple, right_eyebrow, left_eyebrow, left_temple, glabella,
    right_upper_eyelid, right_bulbar_conjunctiva, right_pupil, right_lower_eyelid, left_upper_eyelid,
    left_bulbar_conjunctiva, left_pupil, left_lower_eyelid, right_dorsum, mid_nasal_dorsum, left_dorsum, right_cheek,
    left_cheek, right_nostril, nasal_tip, left_nostril, right_nasolabial_cheek, right_upper_cutaneous_lip, philtrum,
    left_upper_cutaneous_lip, left_nasolabial_cheek, right_upper_vermillion_lip, mid_upper_vermillion_lip,
    left_upper_vermillion_lip, right_lower_vermillion_lip, center_lower_vermillion_lip, left_lower_vermillion_lip, chin,
    upper_teeth, lower_teeth, tongue, right_ear, left_ear, neck, occipital_scalp]
  2: [
    right_forehead, mid_forehead, left_forehead, right_temple, right_eyebrow, left_eyebrow, left_temple, glabella,
    right_superior_upper_eyelid, left_superior_upper_eyelid, right_lateral_canthus, right_inferior_lateral_upper_eyelid,
    right_inferior_medial_upper_eyelid, right_medial_canthus, left_medial_canthus, left_inferior_medial_upper_eyelid,
    left_inferior_lateral_upper_eyelid, left_lateral_canthus, right_upper_eyelid, right_bulbar_conjunctiva, right_pupil,
    right_lower_eyelid, left_upper_eyelid, left_bulbar_conjunctiva, left_pupil, left_lower_eyelid, nasal_root,
    right_dorsum, mid_nasal_dorsum, left_dorsum, right_pre_auricular_cheek, right_cheek, left_cheek,
    left_pre_auricular_cheek, right_nostril, nasal_tip, left_nostril, right_superior_nasolabial_cheek,
    right_nasolabial_cheek, left_superior_nasolabial_cheek, left_nasolabial_cheek, right_upper_cutaneous_lip, philtrum,
    left_upper_cutaneous_lip, far_right_upper_vermillion_lip, right_upper_vermillion_lip, mid_upper_vermillion_lip,
    left_upper_vermillion_lip, far_left_upper_vermillion_lip, right_lower_oral_commissure, right_lower_vermillion_lip,
    center_lower_vermillion_lip, left_lower_vermillion_lip, left_lower_oral_commissure, right_lower_cutaneous_lip,
    left_lower_cutaneous_lip, right_cheek_near_angle_of_jaw, right_inferior_lower_cheek, chin,
    left_inferior_lower_cheek, left_cheek_near_angle_of_jaw, upper_teeth, lower_teeth, tongue, right_ear, left_ear,
    right_neck, left_neck, superior_occipital_scalp, inferior_occipital_scalp]
  # The table calls both 3 and 13 "Mid Frontal Scalp"; 13 stands in the row of the lower forehead.
  3: [
    right_lateral_frontal_scalp, right_medial_frontal_scalp, mid_frontal_scalp, left_medial_frontal_scalp,
    left_lateral_frontal_scalp, right_lateral_upper_forehead, right_medial_upper_forehead, mid_upper_forehead,
    left_medial_upper_forehead, left_lateral_upper_forehead, right_lateral_lower_forehead, right_medial_lower_forehead,
    mid_lower_forehead, left_medial_lower_forehead, left_lateral_lower_forehead, right_temple, right_lateral_eyebrow,
    right_medial_eyebrow, left_medial_eyebrow, left_lateral_eyebrow, left_temple, right_glabella, left_glabella,
    right_superior_lateral_upper_eyelid, right_superior_medial_upper_eyelid, left_superior_medial_upper_eyelid,
    left_superior_lateral_upper_eyelid, right_lateral_canthus, right_inferior_lateral_upper_eyelid,
    right_inferior_medial_upper_eyelid, right_medial_canthus, left_medial_canthus, left_inferior_medial_upper_eyelid,
    left_inferior_lateral_upper_eyelid, left_lateral_canthus, right_upper_eyelid, right_lateral_bulbar_conjunctiva,
    right_iris, right_pupil, right_medial_bulbar_conjunctiva, right_lateral_lower_eyelid, right_medial_lower_eyelid,
    left_upper_eyelid, left_medial_bulbar_conjunctiva, left_iris, left_pupil, left_lateral_bulbar_conjunctiva,
    left_medial_lower_eyelid, left_lateral_lower_eyelid, right_nasal_root, left_nasal_root, right_superior_nasal_dorsum,
    mid_nasal_dorsum, left_superior_nasal_dorsum, right_superior_pre_auricular_cheek, right_malar_cheek,
    right_supramedial_cheek, left_supramedial_cheek, left_malar_cheek, left_superior_pre_auricular_cheek,
    right_inferior_nasal_dorsum, inferior_nasal_dorsum, left_inferior_nasal_dorsum, right_nasal_ala, nasal_tip,
    left_nasal_ala, right_nostril, inferior_nasal_tip, left_nostril, right_inferior_pre_auricular_cheek,
    right_medial_mid_cheek, left_medial_mid_cheek, left_inferior_pre_auricular_cheek, right_superior_nasolabial_cheek,
    right_infranasal_upper_cutaneous_lip, right_philtral_column, philtrum, left_philtral_column,
    left_infranasal_upper_cutaneous_lip, left_superior_nasolabial_cheek, right_inferior_nasolabial_cheek,
    right_upper_cutaneous_lip, left_upper_cutaneous_lip, left_inferior_nasolabial_cheek,
    right_vermillion_border_of_upper_lip, cupids_bow, left_vermillion_border_of_upper_lip,
    far_right_upper_vermillion_lip, right_upper_vermillion_lip, mid_upper_vermillion_lip, left_upper_vermillion_lip,
    far_left_upper_vermillion_lip, right_lower_oral_commissure, right_lower_vermillion_lip, center_lower_vermillion_lip,
    left_lower_vermillion_lip, left_lower_oral_commissure, right_lower_cutaneous_lip, left_lower_cutaneous_lip,
    right_cheek_near_angle_of_jaw, right_inferior_lower_cheek, right_chin, median_chin_near_mental_crease, left_chin,
    left_inferior_lower_cheek, left_cheek_near_angle_of_jaw, mid_chin, upper_teeth, lower_teeth, tongue,
    right_superior_ear, right_inferior_ear, left_superior_ear, left_inferior_ear, right_neck, left_neck,
    right_superior_occipital_scalp, midline_superior_occipital_scalp, left_superior_occipital_scalp,
    right_inferior_occipital_scalp, midline_inferior_occipital_scalp, left_inferior_occipital_scalp]
