# hefes play greeting.yaml, or hefes render greeting.yaml greeting.webp. docs/timelines.md explains every key.
version: 1
description: Notices somebody on the left, and greets them.

# Later tracks lie over earlier ones. Times are seconds.
tracks:
  feeling:
    - {at: 0, affect: [0.2, -0.5], attack: 0.5}
    - at: 1.2
      expression: surprise
      intensity: 0.7
      envelope: [{attack: 0.15}, {hold: 0.4}, {decay: 0.5, to: 0.4}, {release: 0.4}]
    - {at: 2.3, expression: happiness, intensity: 0.8, attack: 0.6, release: 1}
  brows:
    - {at: 2.8, mode: add, curves: {AU1: {0: 0, 0.15: 0.4, 0.6: 0}, AU2: {0: 0, 0.15: 0.5, 0.6: 0}}}
  gaze:
    - {at: 1.1, look_at: [1, 0.45, 0.05]}
    - {at: 5, look_at: [1, 0, 0]}
  head:
    - {at: 3.1, gesture: nod}
  voice:
    - {at: 3, say: "Hello! Nice to meet you."}
