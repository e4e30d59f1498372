from . import blueprint, chat, compose, consent, criteria, dialogs, files, mcp, oauth
