version: 1
model: head.obj
topology: v4905-7e5b36dd     # optional: refuses a mesh whose vertices were numbered anew, but not one that was sculpted
points: {"2.1": 1824, "2.10": 1761, "8.3": 2799}    # and so on; left and right are the face's own
areas:                       # optional, for each point
  "5.1": 2900-2901 2915 4163-4167
gains: {AU12L: 0.8, AU12R: 0.8}    # optional; AU27 scales all that opens the jaw
