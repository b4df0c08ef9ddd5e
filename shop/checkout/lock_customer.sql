-- One order at a time for each customer, and only from a session that is still good.
-- The hash is `User.get_session_auth_hash`.
CREATE OR REPLACE FUNCTION lock_customer(customer bigint, session_hash text)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM FROM accounts_user
    WHERE id = customer AND is_active AND encode(sha256(convert_to(password, 'UTF8')), 'hex') = session_hash
    FOR NO KEY UPDATE;

    IF NOT FOUND THEN
        PERFORM refuse('not_signed_in');
    END IF;
END
$$;
