version: 1
model: robot.glb                     # from this file's folder
channels:                            # channel: {shape: weight when the channel is at 1}
  AU12: {Grin: 0.8, CheekUp: 0.3}    # both sides, so each shape is split down the middle
  AU43L: WinkLeft                    # a weight of 1
  AU61: LookLeft                     # gaze is AU61 to AU64
  AU9:                               # not shown
gains: {jawOpen: 0.7}                # scales a shape wherever it is used, -10 to 10
colours: {Shell: "#d8dde2", Visor: hidden}    # by material
up: z                                # x, y or z, with a sign if need be
forward: -y
unit: cm                             # m, dm, cm, mm or in
