# A named pose, and where it lies in the emotional space.
string name
string description
string[] names          # action units, head and eye channels
float64[] values
string[] robot_names    # channels that a calibration declares; ignored on faces that lack them
float64[] robot_values
bool anchor true        # false: it has no place in the emotional space
float64 valence
float64 arousal
float64 dominance
bool builtin            # set by synthesis; ignored when saving
