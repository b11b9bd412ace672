"""What makes the face alive. Each part is a source of ordinary motion requests, given a time and a seed."""
