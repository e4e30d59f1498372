from . import blueprint, chat, criteria, mcp
