-- A copy must not reach the language model or the n8n of production. The environment's are ignored: see ai.settings.
DELETE FROM ir_config_parameter
 WHERE key IN ('ai_sam_base.base_url', 'ai_sam_base.api_key', 'ai_sam_base.api_key_host',
               'ai_sam_base.n8n_url', 'ai_sam_base.n8n_api_key', 'ai_sam_base.n8n_api_key_host');

-- Nor may the keys of production open the copy. An assistant's connection and tokens go with its key.
DELETE FROM res_users_apikeys
 WHERE scope IN ('sam', 'sam_mcp', 'sam_mcp_read');

-- A consent whose code is not yet redeemed has no key. A copy that is still to be upgraded has no such table.
DO $$ BEGIN
    IF to_regclass('ai_oauth_connection') IS NOT NULL THEN
        DELETE FROM ai_oauth_connection;
    END IF;
END $$;
