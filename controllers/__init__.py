from . import blueprint, chat, criteria, files, mcp
