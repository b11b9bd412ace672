version: 1
boards:
  head: {driver: maestro, port: /dev/ttyACM0}
defaults: {speed: 2000}
servos:
  smile: {output: 1, min: 1250, max: 1800, neutral: 1300, curves: {AU12: {0.2: 200, 1: 400}}}
  frown: {output: 2, min: 1750, max: 1200, neutral: 1700, release_after: 2, curves: {AU15: -440}}
  neck: {output: 5, min: 700, max: 2300, neutral: 1500, curves: {head_yaw: {-75 deg: min, 75 deg: max}}}
opposing:
  - {servos: [smile, frown], limit: 1.2}
