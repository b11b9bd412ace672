# Copy this file, edit it, and pass it as params_file. docs/reference.md lists every parameter.
# A section named /**/NODE applies under any namespace. The values here are the defaults.
/**/animation:
  ros__parameters:
    rate: 50.0  # the paper's is 25

/**/morphing:
  ros__parameters:
    method: radial  # the paper's is pchip
    profile: ""  # or cheerful, irritable, reserved

/**/behavior:
  ros__parameters:
    blinks: true
    saccades: true
    micro_movements: true
    head_motion: true
    seed: -1

/**/servo_display:
  ros__parameters:
    # calibration: /home/me/head.yaml
    # port: /dev/serial/by-id/usb-...
    autostart: true
