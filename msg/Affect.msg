# A point of the emotional space to show. Each axis runs -1..1.
float32 valence
float32 arousal
float32 dominance
bool use_dominance false  # false: the third axis is ignored, not set to 0

string source             # empty is "affect"
uint32 id                 # the sender's own, echoed in events
uint8 priority 64
float32 attack 0.3        # seconds
float32 hold -1.0         # seconds; negative: until replaced or cancelled
float32 release 0.3       # seconds
