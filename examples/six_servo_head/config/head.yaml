# Made by `hefes calibrate new head.yaml --driver ssc32 --from servos.csv`. Then the jaw got `release_after`, and the
# neck the angles that it reaches. These limits are no real head's: find yours with `hefes calibrate jog`.
version: 1

boards:
  head: {driver: ssc32}

servos:
  jaw: {output: 0, min: 1300, max: 1750, neutral: 1320, release_after: 2, curves: {AU26: max}}
  lip_corner_left: {output: 1, min: 1250, max: 1800, neutral: 1450, curves: {AU12L: max, AU15L: min}}
  lip_corner_right: {output: 2, min: 1200, max: 1750, neutral: 1550, curves: {AU12R: min, AU15R: max}}
  brows: {output: 3, min: 1250, max: 1750, neutral: 1500, curves: {AU1: max, AU4: min}}
  lids: {output: 4, min: 1150, max: 1800, neutral: 1300, speed: 12000, acceleration: 600000, curves: {AU43: max, AU5: min}}
  head_pan:
    {output: 5, min: 700, max: 2300, neutral: 1500, speed: 1000, acceleration: 6000, curves: {head_yaw: {-75 deg: min, 75 deg: max}}}
