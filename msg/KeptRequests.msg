# Which requests a sender should repeat after a restart. Each message names those that have had news since the last.
string run_id   # changes when animation restarts

# One entry per source and id. A later entry for the same two replaces it.
string[] sources
uint32[] ids
bool[] is_kept  # live or waiting, and not cancelled
