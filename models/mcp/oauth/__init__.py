from . import ai_oauth_client, ai_oauth_connection, ai_oauth_token, ir_http, ir_rule, res_users, res_users_apikeys
