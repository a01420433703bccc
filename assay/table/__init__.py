"""`assay play`: people at the keyboard, against each other and the computer."""
