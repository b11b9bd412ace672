"""The pages of an experiment: the operator's and the participant's."""
