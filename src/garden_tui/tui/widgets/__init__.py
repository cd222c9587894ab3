"""The parts of the screen. They draw only the lines in view, so long content costs no more."""
