"""The commands, which each module lists in `COMMANDS`.

Each imports its libraries when it runs, so that help comes at once.
"""
