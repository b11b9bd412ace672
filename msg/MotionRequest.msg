# A wish to move the face. docs/requests.md gives the rules by which requests combine.

# Modes
uint8 OVERRIDE=0  # cover what lies below
uint8 ADD=1       # add to what lies below; values may be negative
uint8 BLEND=2     # priority-weighted mean with what lies below
uint8 CANCEL=3    # fade out the source's live request and drop its waiting ones; the source "*" means all

# Priorities; any value in 0..255 serves
uint8 IDLE=16
uint8 MOOD=64
uint8 NORMAL=128
uint8 GAZE=144
uint8 SPEECH=160
uint8 BLINK=176
uint8 EXPERIMENT=192

string source                  # one live request per source; empty is "anonymous"
uint32 id                      # the sender's own, echoed in events
uint8 priority 128
uint8 mode 0
string expression              # a library name or FACS notation; may be empty
string[] names                 # explicit channels, laid over the expression
float32[] values               # one per name; with times, name n at time t is values[t * len(names) + n]
float32[] times                # optional keyframes, seconds from start
float32 intensity 1.0          # scales the targets, not the weight
builtin_interfaces/Time start  # zero: now
float32 attack 0.3             # seconds
float32 decay 0.0              # seconds
float32 sustain 1.0            # share of the peak
float32 hold -1.0              # seconds; negative: until replaced or cancelled
float32 release 0.3            # seconds
float32[] affect               # optional: the valence, arousal and perhaps dominance that it shows; the behaviour follows
