"""What the built-in strategies share."""

import numpy as np

from sim.compiled.structs import Row

Params = Row[np.float64]
