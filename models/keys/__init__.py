from . import res_users_apikeys, res_users_apikeys_description, res_users_apikeys_show
