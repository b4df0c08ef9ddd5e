-- One order at a time for each customer, and only from a session that is still good.
-- The hash is `User.get_session_auth_hash`.
SELECT refuse('not_signed_in')
WHERE NOT EXISTS (
    SELECT FROM accounts_user
    WHERE id = %(customer)s
      AND is_active
      AND encode(sha256(convert_to(password, 'UTF8')), 'hex') = %(session_hash)s
    FOR NO KEY UPDATE
);
