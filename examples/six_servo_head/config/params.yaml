/**/behavior:
  ros__parameters:
    saccades: false  # this head has no eyes to move
    micro_movements: false
    head_motion: false

/**/servo_display:
  ros__parameters:
    park_action: release

/**/greeter:
  ros__parameters:
    hold: 3.0
