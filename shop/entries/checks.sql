-- Why a customer who is next in line cannot have one more unit, or null if they can. `migrate` installs it.
-- It asks checkout's own checks, and catches their refusals so that a whole batch takes one statement.
CREATE OR REPLACE FUNCTION why_not_offered(
    customer bigint, sale bigint, product bigint, most bigint, lapse_limit bigint, moment timestamptz
) RETURNS text LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM refuse('inactive') FROM accounts_user WHERE id = customer AND NOT is_active;  -- As an erased account is.
    PERFORM check_eligible(customer, sale, lapse_limit, moment);
    PERFORM check_limit(customer, sale, ARRAY[product], most - 1, moment);
    RETURN NULL;
EXCEPTION WHEN raise_exception THEN
    RETURN SQLERRM;
END
$$;
