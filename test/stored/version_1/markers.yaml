version: 1
markers:
  M01: head              # a reference marker
  M07: 4.1               # a feature point
  M12: left_lip_corner   # or a known name
  Nose: ignore
neutral: 0.5             # seconds, or a take of the face at rest
smoothing: 0.1           # the filter's window, in seconds; 0 is none
longest_gap: 0.25        # seconds
