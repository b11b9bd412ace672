# Every expression that the face knows.
Expression[] expressions
