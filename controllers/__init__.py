from . import blueprint, criteria
