version: 1
name: smirk            # default: the file's name
description: A knowing look.
valence: 0.3           # -1..1. Without coordinates it is no anchor of the emotional space
arousal: -0.1
dominance: 0.5
action_units:          # or FACS notation, as in `action_units: L12C+L14B`
  AU12L: 0.6
  AU14L: 0.4
robot_channels:        # those that a calibration declares; ignored on other faces
  ears: 0.5
