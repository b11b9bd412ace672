# An expressive profile: how readily each emotion comes and goes when an affect point moves.
# attack and decay are shares of the full expression per second. response is the two inner control points of a
# Bezier curve from (0, 0) to (1, 1), as x1, y1, x2, y2; it takes the share asked for to the share shown.
#
# Quick to smile and slow to stop; reluctant to show anything unpleasant.
version: 1
default: {attack: 0.7, decay: 3, response: [0.6, 0, 0.9, 0.4]}
emotions:
  happiness: &eager {attack: 4, decay: 0.4, response: [0.1, 0.6, 0.4, 1]}
  excited: *eager
  content: *eager
  calm: *eager
  surprise: {attack: 5, decay: 1.5, response: [0.3, 0.5, 0.6, 0.9]}
