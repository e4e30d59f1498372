from . import blueprint, chat, criteria, dialogs, files, mcp
