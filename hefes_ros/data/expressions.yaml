# The built-in expressions. docs/expressions.md names the sources of the action units and the coordinates.
version: 1
expressions:
  neutral:
    valence: 0
    arousal: 0
    action_units: {}
  happiness:
    valence: 0.81
    arousal: 0.51
    dominance: 0.46
    action_units: {AU6: 0.9, AU7: 0.2, AU12: 0.95, AU25: 0.7, AU26: 0.14}
  sadness:
    valence: -0.63
    arousal: -0.27
    dominance: -0.33
    action_units: {AU1: 1.0, AU4: 0.6, AU6: 0.2, AU15: 0.9, AU17: 0.6, AU43: 0.1}
  anger:
    valence: -0.51
    arousal: 0.59
    dominance: 0.25
    action_units: {AU4: 1.0, AU5: 0.3, AU7: 1.0, AU17: 0.5, AU23: 0.9, AU24: 0.7}
  fear:
    valence: -0.64
    arousal: 0.6
    dominance: -0.43
    action_units: {AU1: 1.0, AU2: 0.3, AU4: 0.6, AU5: 1.0, AU7: 0.2, AU20: 0.9, AU25: 0.6, AU26: 0.25}
  surprise:
    valence: 0.4
    arousal: 0.67
    dominance: -0.13
    action_units: {AU1: 0.7, AU2: 1.0, AU5: 1.0, AU25: 0.4, AU26: 0.6}
  disgust:
    valence: -0.6
    arousal: 0.35
    dominance: 0.11
    action_units: {AU4: 0.3, AU6: 0.5, AU7: 0.7, AU9: 1.0, AU10: 0.8, AU15: 0.7, AU16: 0.2, AU17: 0.5}
  contempt:
    valence: -0.45
    arousal: 0.05
    dominance: 0.5
    action_units: {AU12L: 0.4, AU14L: 0.9}
  excited:
    valence: 0.71
    arousal: 0.71
    dominance: 0.35
    action_units: {AU1: 0.6, AU2: 0.7, AU5: 0.5, AU6: 0.4, AU12: 0.9, AU25: 0.7, AU26: 0.35}
  proud:
    description: Not an anchor, since its published point lies on the way from neutral to happiness.
    action_units: {AU6: 0.2, AU12: 0.4, AU17: 0.2}
  content:
    valence: 0.8
    arousal: 0
    dominance: 0.3
    action_units: {AU6: 0.35, AU12: 0.5}
  calm:
    valence: 0.68
    arousal: -0.46
    dominance: 0.06
    action_units: {AU12: 0.25, AU43: 0.2}
  sleepy:
    valence: 0
    arousal: -0.9
    dominance: -0.2
    action_units: {AU2: 0.15, AU25: 0.2, AU43: 0.65}
  bored:
    valence: -0.65
    arousal: -0.62
    dominance: -0.33
    action_units: {AU14: 0.3, AU15: 0.2, AU43: 0.4}
  anxious:
    valence: 0.01
    arousal: 0.59
    dominance: -0.15
    action_units: {AU1: 0.5, AU4: 0.3, AU5: 0.4, AU20: 0.25, AU24: 0.3}
  confused:
    description: Not an anchor, since its published point lies on the way from neutral to disgust.
    action_units: {AU2L: 0.6, AU4R: 0.7, AU4L: 0.2, AU7: 0.4, AU17: 0.3}
  wink:
    action_units: {AU6L: 0.6, AU12L: 0.6, AU12R: 0.25, AU43L: 1.0}
