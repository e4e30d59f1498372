from . import blueprint, chat, compose, criteria, dialogs, files, mcp
