# Moves single servos, past the action units but through the safety layer.
string[] names        # servo names of the calibration
float64[] positions   # in each servo's own unit: microseconds, encoder counts or radians
float32 hold 1.0      # seconds until they return to the action units; 0 lets them go now
