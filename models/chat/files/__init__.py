from . import ai_conversation, ai_download, ai_file, ai_message
