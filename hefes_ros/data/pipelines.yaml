# What `hefes up NAME` and `NAME.launch.py` start: a list of nodes for each process.
# The two that must keep time have a process each; the light ones share one.
sim:
  - [synthesis, morphing, behavior, speech, mirror, player]
  - [animation]
  - [servo_display]
  - [avatar_display]
robot:
  - [synthesis, morphing, behavior, speech, mirror, player]
  - [animation]
  - [servo_display]
