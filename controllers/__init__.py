from . import blueprint, chat, criteria
