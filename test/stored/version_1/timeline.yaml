version: 1
tracks:
  face:
    - {at: 0, expression: 6+12C, attack: 0.5, hold: 2}
  brows:
    - {at: 1, mode: add, curves: {AU1: {0: 0, 0.5: 0.4, 1: 0}}}
