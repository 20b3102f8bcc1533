# The confcheck program.
