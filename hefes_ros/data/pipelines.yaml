# What `hefes up NAME`, `hefes experiment` and `NAME.launch.py` start: a list of nodes for each process.
# The two that must keep time have a process each; the light ones share one.
sim:
  - [synthesis, morphing, behavior, speech, mirror, player]
  - [animation]
  - [servo_display]
  - [avatar_display]
  - [studio]
robot:
  - [synthesis, morphing, behavior, speech, mirror, player]
  - [animation]
  - [servo_display]
  - [studio]
# No studio, avatar window or behaviour: a participant must see and reach only what the protocol says.
experiment:
  - [morphing]
  - [animation]
  - [servo_display]
  - [experiment]
