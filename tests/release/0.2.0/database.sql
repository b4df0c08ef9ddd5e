SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.aliases_of(customer bigint) RETURNS bigint[]
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    mine text := mailbox_of(email) FROM accounts_user WHERE id = customer;
BEGIN
    RETURN ARRAY(
        SELECT id FROM accounts_user WHERE mailbox_of(email) = mine
        UNION ALL SELECT user_id FROM accounts_formermailbox WHERE mailbox = mine
    );
END
$$;
CREATE FUNCTION public.check_eligible(customer bigint, sale bigint, lapse_limit bigint, moment timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM account_emailaddress WHERE user_id = customer AND verified) THEN
        PERFORM refuse('email_not_verified');
    END IF;
    IF lapses_of(aliases_of(customer), sale, moment) >= lapse_limit THEN
        PERFORM refuse('too_many_lapses');
    END IF;
END
$$;
CREATE FUNCTION public.check_joining(customer bigint, session_hash text, sale bigint, lapse_limit bigint, moment timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    PERFORM FROM accounts_user
    WHERE id = customer AND is_active AND encode(sha256(convert_to(password, 'UTF8')), 'hex') = session_hash;
    IF NOT FOUND THEN
        PERFORM refuse('not_signed_in');
    END IF;
    PERFORM check_eligible(customer, sale, lapse_limit, moment);
END
$$;
CREATE FUNCTION public.check_limit(customer bigint, sale bigint, products bigint[], most bigint, moment timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    accounts bigint[] := aliases_of(customer);
BEGIN
    PERFORM refuse(CASE WHEN bool_or(o.status = 'held' AND o.expires_at <= moment)
                        THEN 'own_hold_lapsed' ELSE 'limit_reached' END)
    -- "OFFSET 0" makes it find the lines from the orders, however few there were of either when it was planned.
    FROM orders_order o, LATERAL (SELECT product_id, quantity FROM orders_orderline WHERE order_id = o.id OFFSET 0) line
    WHERE o.customer_id = ANY(accounts)
      -- "+ 0" rules out the index by sale, which the planner takes for empty when a sale has just opened.
      AND o.sale_id + 0 = sale
      AND o.status IN ('held', 'paid', 'fulfilled')
      AND line.product_id = ANY(products)
    GROUP BY line.product_id
    HAVING sum(line.quantity) > most;
END
$$;
CREATE FUNCTION public.check_order(customer bigint, sale bigint, offers bigint[], products bigint[], most bigint, lapse_limit bigint, moment timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
    -- The snapshot may not know yet what staff have done.
    PERFORM refuse(CASE WHEN published_at <= moment THEN 'not_open' ELSE 'not_found' END) FROM sales_sale
    WHERE id = sale AND (
        paused OR moment < starts_at OR moment >= ends_at OR (published_at <= moment) IS NOT TRUE
        -- A raffle's units are its entrants' first. The draw sets aside what they need in the commit that marks it.
        OR (draws_at IS NOT NULL AND NOT EXISTS (SELECT FROM entries_draw WHERE sale_id = sale AND drawn_at IS NOT NULL))
    );
    PERFORM refuse('withdrawn') FROM sales_offer WHERE id = ANY(offers) AND withdrawn_at IS NOT NULL;
    PERFORM check_eligible(customer, sale, lapse_limit, moment);
    PERFORM check_limit(customer, sale, products, most, moment);
END
$$;
CREATE FUNCTION public.lapses_of(accounts bigint[], sale bigint, moment timestamp with time zone) RETURNS numeric
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
    RETURN (
        SELECT coalesce(sum(least(
            1, 2 * extract(epoch FROM given_up_at - created_at) / nullif(extract(epoch FROM expires_at - created_at), 0)
        )), 0)
        FROM orders_order
        WHERE customer_id = ANY(accounts)
          -- "+ 0" keeps the planner on the index by customer, as in check_limit.
          AND sale_id + 0 = sale
          AND (status IN ('held', 'expired') OR given_up_at IS NOT NULL)
          AND payment_status = 'unpaid'
          -- Within the last day, or a sale with no end would bar them for life.
          AND coalesce(given_up_at, expires_at) BETWEEN moment - interval '1 day' AND moment
    );
END
$$;
CREATE FUNCTION public.lock_customer(customer bigint, session_hash text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    accounts bigint[] := aliases_of(customer);
BEGIN
    PERFORM refuse('not_signed_in')
    FROM (SELECT id, is_active, password FROM accounts_user WHERE id = ANY(accounts) ORDER BY id FOR NO KEY UPDATE) locked
    HAVING bool_or(id = customer AND is_active AND encode(sha256(convert_to(password, 'UTF8')), 'hex') = session_hash)
           IS NOT TRUE;
END
$$;
CREATE FUNCTION public.mailbox_of(email text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    domain text := split_part(email, '@', -1);
    name text := translate(left(email, -length(domain) - 1), '"\', '');
BEGIN
    name := left(name, 1) || split_part(substr(name, 2), '+', 1);
    IF domain IN ('gmail.com', 'googlemail.com') THEN
        RETURN replace(name, '.', '') || '@gmail.com';
    END IF;
    RETURN name || '@' || domain;
END
$$;
CREATE FUNCTION public.name_spellings(text) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ARRAY[$1, regexp_replace($1, '[''`.\u00b4\u02b9-\u02bf\u2010-\u2019\u2032\uff07-]'::text, ''::text, 'g'::text), regexp_replace(regexp_replace(regexp_replace(NORMALIZE($1, NFD), '([aouAOU])\u0308'::text, '\1e'::text, 'g'::text), '[aA]\u030a'::text, 'aa'::text, 'g'::text), '[\u00f8\u00d8]'::text, 'oe'::text, 'g'::text)];
CREATE FUNCTION public.plain_letters(text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN replace(replace(replace(replace(translate(lower(regexp_replace(NORMALIZE($1, NFKD), '[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u200b-\u200f\ufeff]'::text, ''::text, 'g'::text)), 'đĐðÐłŁøØħĦıəƏςÆŒÞẞ'::text, 'ddddlloohhieeσæœþß'::text), 'ß'::text, 'ss'::text), 'æ'::text, 'ae'::text), 'œ'::text, 'oe'::text), 'þ'::text, 'th'::text);
CREATE FUNCTION public.name_words(text) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN array_remove(string_to_array(regexp_replace(regexp_replace(public.plain_letters($1), '[\u0001-/:-@\u005b-`{-\u00bf\u02b9-\u02bf\u2000-\u206f\u3000-\u3003\u30fb]+'::text, ' '::text, 'g'::text), '([^ ]{40})[^ ]+'::text, '\1'::text, 'g'::text), ' '::text), ''::text);
CREATE FUNCTION public.name_query(text) RETURNS tsquery
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN (SELECT (string_agg(DISTINCT ((''''::text || array_to_string(public.name_words(spelling.spelling), ''':* & '''::text)) || ''':*'::text), ' | '::text))::tsquery AS string_agg FROM unnest(public.name_spellings($1)) spelling(spelling) WHERE (public.name_words(spelling.spelling) <> '{}'::text[]));
CREATE FUNCTION public.name_vector(text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN array_to_tsvector(public.name_words(array_to_string(public.name_spellings($1), ' '::text)));
CREATE FUNCTION public.refuse(code text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION USING MESSAGE = code;
END
$$;
CREATE FUNCTION public.units_ordered(customer bigint, sales bigint[], moment timestamp with time zone) RETURNS TABLE(sale bigint, product bigint, units bigint)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    accounts bigint[] := aliases_of(customer);
BEGIN
    RETURN QUERY SELECT o.sale_id, line.product_id, sum(line.quantity)
    FROM orders_order o, LATERAL (SELECT product_id, quantity FROM orders_orderline WHERE order_id = o.id OFFSET 0) line
    WHERE o.customer_id = ANY(accounts)
      AND o.sale_id + 0 = ANY(sales)
      AND (o.status IN ('paid', 'fulfilled') OR (o.status = 'held' AND o.expires_at > moment))
    GROUP BY o.sale_id, line.product_id;
END
$$;
CREATE FUNCTION public.why_not_offered(customer bigint, sale bigint, product bigint, most bigint, lapse_limit bigint, moment timestamp with time zone) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    PERFORM refuse('inactive') FROM accounts_user WHERE id = customer AND NOT is_active;  -- As an erased account is.
    PERFORM check_eligible(customer, sale, lapse_limit, moment);
    PERFORM check_limit(customer, sale, ARRAY[product], most - 1, moment);
    RETURN NULL;
EXCEPTION WHEN raise_exception THEN
    RETURN SQLERRM;
END
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.access_accesscode (
    id bigint NOT NULL,
    code character varying(40) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    sale_id bigint NOT NULL,
    used_by_id bigint
);
ALTER TABLE public.access_accesscode ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.access_accesscode_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.access_grant (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    customer_id bigint NOT NULL,
    sale_id bigint NOT NULL
);
ALTER TABLE public.access_grant ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.access_grant_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.access_invitation (
    id bigint NOT NULL,
    email character varying(254) NOT NULL,
    sale_id bigint NOT NULL
);
ALTER TABLE public.access_invitation ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.access_invitation_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.account_emailaddress (
    id integer NOT NULL,
    email character varying(254) NOT NULL,
    verified boolean NOT NULL,
    "primary" boolean NOT NULL,
    user_id bigint NOT NULL
);
ALTER TABLE public.account_emailaddress ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.account_emailaddress_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.account_emailconfirmation (
    id integer NOT NULL,
    created timestamp with time zone NOT NULL,
    sent timestamp with time zone,
    key character varying(64) NOT NULL,
    email_address_id integer NOT NULL
);
ALTER TABLE public.account_emailconfirmation ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.account_emailconfirmation_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.accounts_formermailbox (
    id bigint NOT NULL,
    mailbox character varying(254) NOT NULL,
    user_id bigint NOT NULL
);
ALTER TABLE public.accounts_formermailbox ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_formermailbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.accounts_user (
    id bigint NOT NULL,
    password character varying(128) NOT NULL,
    last_login timestamp with time zone,
    is_superuser boolean NOT NULL,
    email character varying(254) NOT NULL,
    is_active boolean NOT NULL,
    is_staff boolean NOT NULL,
    date_joined timestamp with time zone NOT NULL,
    language character varying(16) DEFAULT ''::character varying NOT NULL,
    erased_at timestamp with time zone,
    new_email character varying(254) DEFAULT ''::character varying NOT NULL,
    CONSTRAINT user_email_is_lower_case CHECK (((email)::text = lower((email)::text)))
);
CREATE TABLE public.accounts_user_groups (
    id bigint NOT NULL,
    user_id bigint NOT NULL,
    group_id integer NOT NULL
);
ALTER TABLE public.accounts_user_groups ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_user_groups_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE public.accounts_user ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_user_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.accounts_user_user_permissions (
    id bigint NOT NULL,
    user_id bigint NOT NULL,
    permission_id integer NOT NULL
);
ALTER TABLE public.accounts_user_user_permissions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_user_user_permissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.auth_group (
    id integer NOT NULL,
    name character varying(150) NOT NULL
);
ALTER TABLE public.auth_group ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.auth_group_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.auth_group_permissions (
    id bigint NOT NULL,
    group_id integer NOT NULL,
    permission_id integer NOT NULL
);
ALTER TABLE public.auth_group_permissions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.auth_group_permissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.auth_permission (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    content_type_id integer NOT NULL,
    codename character varying(100) NOT NULL
);
ALTER TABLE public.auth_permission ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.auth_permission_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.backups_lastbackup (
    part character varying NOT NULL,
    taken_at timestamp with time zone NOT NULL
);
CREATE TABLE public.catalog_import (
    id uuid NOT NULL,
    file_name character varying(200) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    rows bytea NOT NULL,
    notes jsonb NOT NULL,
    outcome character varying(100) NOT NULL,
    file bytea DEFAULT '\x'::bytea NOT NULL,
    options jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.catalog_pricecurrency (
    id smallint NOT NULL,
    code character varying(3) NOT NULL,
    CONSTRAINT catalog_pricecurrency_id_check CHECK ((id >= 0)),
    CONSTRAINT one_currency CHECK ((id = 1))
);
CREATE TABLE public.catalog_product (
    id bigint NOT NULL,
    name character varying(200) NOT NULL,
    description text NOT NULL
);
ALTER TABLE public.catalog_product ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_product_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_productimage (
    id bigint NOT NULL,
    file character varying(100) NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    copies integer[] NOT NULL,
    description character varying(200) NOT NULL,
    "position" smallint NOT NULL,
    product_id bigint NOT NULL,
    CONSTRAINT catalog_productimage_height_check CHECK ((height >= 0)),
    CONSTRAINT catalog_productimage_position_check CHECK (("position" >= 0)),
    CONSTRAINT catalog_productimage_width_check CHECK ((width >= 0))
);
ALTER TABLE public.catalog_productimage ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_productimage_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_upload (
    name character varying(100) NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    keep_until timestamp with time zone NOT NULL,
    CONSTRAINT catalog_upload_height_check CHECK ((height >= 0)),
    CONSTRAINT catalog_upload_width_check CHECK ((width >= 0))
);
CREATE TABLE public.catalog_variant (
    id bigint NOT NULL,
    sku character varying(64) NOT NULL,
    name character varying(100) NOT NULL,
    list_price bigint NOT NULL,
    product_id bigint NOT NULL,
    image_id bigint,
    CONSTRAINT catalog_variant_list_price_check CHECK ((list_price >= 0))
);
ALTER TABLE public.catalog_variant ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_variant_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.dashboard_journalentry (
    id bigint NOT NULL,
    text text NOT NULL,
    made_at timestamp with time zone NOT NULL,
    key uuid,
    made_by_id bigint NOT NULL,
    sale_id bigint NOT NULL
);
ALTER TABLE public.dashboard_journalentry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.dashboard_journalentry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.dashboard_latestaudit (
    sale_id bigint NOT NULL,
    asked_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    difference_count integer NOT NULL,
    first_differences jsonb NOT NULL,
    CONSTRAINT dashboard_latestaudit_difference_count_check CHECK ((difference_count >= 0))
);
CREATE TABLE public.django_admin_log (
    id integer NOT NULL,
    action_time timestamp with time zone NOT NULL,
    object_id text,
    object_repr character varying(200) NOT NULL,
    action_flag smallint NOT NULL,
    change_message text NOT NULL,
    content_type_id integer,
    user_id bigint NOT NULL,
    CONSTRAINT django_admin_log_action_flag_check CHECK ((action_flag >= 0))
);
ALTER TABLE public.django_admin_log ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.django_admin_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.django_content_type (
    id integer NOT NULL,
    app_label character varying(100) NOT NULL,
    model character varying(100) NOT NULL
);
ALTER TABLE public.django_content_type ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.django_content_type_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.django_migrations (
    id bigint NOT NULL,
    app character varying(255) NOT NULL,
    name character varying(255) NOT NULL,
    applied timestamp with time zone NOT NULL
);
ALTER TABLE public.django_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.django_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.entries_draw (
    sale_id bigint NOT NULL,
    seed character varying(64) NOT NULL,
    committed_at timestamp with time zone NOT NULL,
    drawn_at timestamp with time zone,
    count integer NOT NULL,
    CONSTRAINT entries_draw_count_check CHECK ((count >= 0))
);
CREATE TABLE public.entries_drawnlist (
    draw_id bigint NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.entries_entry (
    id bigint NOT NULL,
    ticket uuid,
    place integer,
    state character varying(16) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    customer_id bigint NOT NULL,
    offer_id bigint NOT NULL,
    order_id uuid,
    sale_id bigint NOT NULL,
    CONSTRAINT entries_entry_place_check CHECK ((place >= 0))
);
ALTER TABLE public.entries_entry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.entries_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.entries_reminder (
    id bigint NOT NULL,
    mailed_for timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    customer_id bigint NOT NULL,
    sale_id bigint NOT NULL
);
ALTER TABLE public.entries_reminder ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.entries_reminder_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.inventory_stock (
    offer_id bigint NOT NULL,
    available integer NOT NULL,
    held integer NOT NULL,
    sold integer NOT NULL,
    version bigint NOT NULL,
    fence bigint NOT NULL,
    kept integer DEFAULT 0 NOT NULL,
    waiting integer DEFAULT 0 NOT NULL,
    CONSTRAINT inventory_stock_held_check CHECK ((held >= 0)),
    CONSTRAINT inventory_stock_sold_check CHECK ((sold >= 0)),
    CONSTRAINT inventory_stock_waiting_check CHECK ((waiting >= 0)),
    CONSTRAINT stock_goes_to_the_line_first CHECK (((available <= 0) OR (kept = waiting))),
    CONSTRAINT stock_is_never_oversold CHECK ((available >= 0))
);
CREATE TABLE public.inventory_stockadjustment (
    id bigint NOT NULL,
    units integer NOT NULL,
    reason character varying(200) NOT NULL,
    made_at timestamp with time zone NOT NULL,
    made_by_id bigint,
    offer_id bigint NOT NULL
);
ALTER TABLE public.inventory_stockadjustment ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.inventory_stockadjustment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.jobs_jobrun (
    id bigint NOT NULL,
    state character varying NOT NULL,
    due_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    attempts integer NOT NULL,
    worker character varying NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    error text NOT NULL,
    job character varying NOT NULL,
    scheduled_for timestamp with time zone NOT NULL,
    schedule character varying NOT NULL,
    CONSTRAINT jobs_jobrun_attempts_check CHECK ((attempts >= 0))
);
ALTER TABLE public.jobs_jobrun ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.jobs_jobrun_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.mfa_authenticator (
    id bigint NOT NULL,
    type character varying(20) NOT NULL,
    data jsonb NOT NULL,
    user_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone
);
ALTER TABLE public.mfa_authenticator ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.mfa_authenticator_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_address (
    order_id uuid NOT NULL,
    name character varying(200) NOT NULL,
    line1 character varying(200) NOT NULL,
    line2 character varying(200) NOT NULL,
    city character varying(100) NOT NULL,
    postal_code character varying(20) NOT NULL,
    country character varying(2) NOT NULL,
    phone character varying(20) DEFAULT ''::character varying NOT NULL,
    region character varying(100) DEFAULT ''::character varying NOT NULL
);
CREATE TABLE public.orders_order (
    id uuid NOT NULL,
    idempotency_key character varying(255) NOT NULL,
    status character varying(16) NOT NULL,
    payment_status character varying(16) NOT NULL,
    currency character varying(3) NOT NULL,
    shipping_fee bigint NOT NULL,
    total bigint NOT NULL,
    "limit" integer,
    restocked boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    paid_at timestamp with time zone,
    customer_id bigint NOT NULL,
    sale_id bigint NOT NULL,
    terms_id bigint,
    carrier character varying(100) DEFAULT ''::character varying NOT NULL,
    charged_back bigint DEFAULT 0 NOT NULL,
    discount_code character varying(40) DEFAULT ''::character varying NOT NULL,
    dispute character varying(16) DEFAULT ''::character varying NOT NULL,
    flat_shipping_fee bigint,
    refunded bigint DEFAULT 0 NOT NULL,
    sent_to_warehouse_at timestamp with time zone,
    shipped_at timestamp with time zone,
    stored_adjustments jsonb,
    tracking_number character varying(100) DEFAULT ''::character varying NOT NULL,
    tracking_url character varying(1000) DEFAULT ''::character varying NOT NULL,
    is_test boolean DEFAULT false NOT NULL,
    refunded_tax bigint DEFAULT 0 NOT NULL,
    given_up_at timestamp with time zone,
    CONSTRAINT orders_order_charged_back_check CHECK ((charged_back >= 0)),
    CONSTRAINT orders_order_flat_shipping_fee_check CHECK ((flat_shipping_fee >= 0)),
    CONSTRAINT orders_order_limit_check CHECK (("limit" >= 0)),
    CONSTRAINT orders_order_refunded_check CHECK ((refunded >= 0)),
    CONSTRAINT orders_order_refunded_tax_check CHECK ((refunded_tax >= 0)),
    CONSTRAINT orders_order_shipping_fee_check CHECK ((shipping_fee >= 0)),
    CONSTRAINT orders_order_total_check CHECK ((total >= 0))
);
CREATE TABLE public.orders_orderline (
    id bigint NOT NULL,
    sku character varying(64) NOT NULL,
    name text NOT NULL,
    price bigint NOT NULL,
    quantity integer NOT NULL,
    offer_id bigint NOT NULL,
    order_id uuid NOT NULL,
    product_id bigint NOT NULL,
    CONSTRAINT orders_orderline_price_check CHECK ((price >= 0)),
    CONSTRAINT orders_orderline_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.orders_orderline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_orderline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.outbox_outboxmessage (
    id bigint NOT NULL,
    due_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    attempts integer NOT NULL,
    worker character varying NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    error text NOT NULL,
    state character varying NOT NULL,
    key character varying(255) NOT NULL,
    handler character varying NOT NULL,
    arguments jsonb NOT NULL,
    request_id character varying DEFAULT ''::character varying NOT NULL,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    urgent boolean DEFAULT false NOT NULL,
    CONSTRAINT outbox_outboxmessage_attempts_check CHECK ((attempts >= 0))
);
ALTER TABLE public.outbox_outboxmessage ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.outbox_outboxmessage_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.pages_page (
    id bigint NOT NULL,
    kind character varying(16) NOT NULL,
    text text NOT NULL
);
ALTER TABLE public.pages_page ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.pages_page_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.pages_pageversion (
    id bigint NOT NULL,
    kind character varying(16) NOT NULL,
    text text NOT NULL,
    saved_at timestamp with time zone NOT NULL
);
ALTER TABLE public.pages_pageversion ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.pages_pageversion_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.payments_payment (
    id uuid NOT NULL,
    gateway character varying(100) NOT NULL,
    reference character varying(255) NOT NULL,
    url text NOT NULL,
    email character varying(254) NOT NULL,
    amount bigint NOT NULL,
    currency character varying(3) NOT NULL,
    state character varying(16) NOT NULL,
    refund_reason character varying(16) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    order_id uuid NOT NULL,
    asked_at timestamp with time zone,
    charged_back bigint DEFAULT 0 NOT NULL,
    dispute character varying(16) DEFAULT ''::character varying NOT NULL,
    dispute_as_of timestamp with time zone,
    in_doubt boolean DEFAULT false NOT NULL,
    is_test boolean DEFAULT false NOT NULL,
    lines jsonb,
    CONSTRAINT payments_payment_amount_check CHECK ((amount >= 0)),
    CONSTRAINT payments_payment_charged_back_check CHECK ((charged_back >= 0))
);
CREATE TABLE public.payments_refund (
    id uuid NOT NULL,
    key character varying(255) NOT NULL,
    request jsonb,
    amount bigint NOT NULL,
    discount bigint NOT NULL,
    tax bigint NOT NULL,
    units jsonb NOT NULL,
    shipping boolean NOT NULL,
    restock boolean NOT NULL,
    reason character varying(16) NOT NULL,
    at_gateway boolean NOT NULL,
    state character varying(16) NOT NULL,
    failure text NOT NULL,
    reference character varying(255) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    made_at timestamp with time zone,
    changed_at timestamp with time zone NOT NULL,
    order_id uuid NOT NULL,
    payment_id uuid,
    CONSTRAINT payments_refund_amount_check CHECK ((amount >= 0)),
    CONSTRAINT payments_refund_discount_check CHECK ((discount >= 0)),
    CONSTRAINT payments_refund_tax_check CHECK ((tax >= 0))
);
CREATE TABLE public.payments_webhookevent (
    id bigint NOT NULL,
    gateway character varying(100) NOT NULL,
    event_id character varying(255) NOT NULL,
    received_at timestamp with time zone NOT NULL,
    payment_id uuid NOT NULL
);
ALTER TABLE public.payments_webhookevent ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.payments_webhookevent_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.pricing_codeuse (
    order_id uuid NOT NULL,
    released boolean NOT NULL,
    code_id bigint NOT NULL
);
CREATE TABLE public.pricing_discountcode (
    id bigint NOT NULL,
    code character varying(40) NOT NULL,
    percent numeric(5,2),
    amount bigint,
    free_shipping boolean NOT NULL,
    starts_at timestamp with time zone,
    ends_at timestamp with time zone,
    max_uses integer,
    uses_per_customer integer,
    sale_id bigint,
    CONSTRAINT pricing_discountcode_amount_check CHECK ((amount >= 0)),
    CONSTRAINT pricing_discountcode_max_uses_check CHECK ((max_uses >= 0)),
    CONSTRAINT pricing_discountcode_uses_per_customer_check CHECK ((uses_per_customer >= 0))
);
ALTER TABLE public.pricing_discountcode ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.pricing_discountcode_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.pricing_shippingrate (
    id bigint NOT NULL,
    name character varying(100) NOT NULL,
    countries character varying(2)[] NOT NULL,
    fee bigint NOT NULL,
    free_from bigint,
    sale_id bigint,
    CONSTRAINT pricing_shippingrate_fee_check CHECK ((fee >= 0)),
    CONSTRAINT pricing_shippingrate_free_from_check CHECK ((free_from >= 0))
);
ALTER TABLE public.pricing_shippingrate ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.pricing_shippingrate_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.pricing_taxrate (
    id bigint NOT NULL,
    name character varying(50) NOT NULL,
    country character varying(2) NOT NULL,
    region character varying(100) NOT NULL,
    percent numeric(7,4) NOT NULL,
    included boolean NOT NULL,
    on_shipping boolean NOT NULL,
    sale_id bigint
);
ALTER TABLE public.pricing_taxrate ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.pricing_taxrate_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sales_offer (
    id bigint NOT NULL,
    price bigint NOT NULL,
    variant_id bigint NOT NULL,
    sale_id bigint NOT NULL,
    withdrawn_at timestamp with time zone,
    CONSTRAINT sales_offer_price_check CHECK ((price >= 0))
);
ALTER TABLE public.sales_offer ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.sales_offer_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sales_sale (
    id bigint NOT NULL,
    name character varying(200) NOT NULL,
    slug character varying(50) NOT NULL,
    description text NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone,
    paused boolean NOT NULL,
    "limit" integer,
    hold_seconds integer NOT NULL,
    shipping_fee bigint NOT NULL,
    ships_to character varying(2)[] NOT NULL,
    lapse_limit integer,
    queue_rate double precision,
    turn_seconds integer NOT NULL,
    asks_challenge boolean NOT NULL,
    needs_phone boolean DEFAULT false NOT NULL,
    draws_at timestamp with time zone,
    former_slugs character varying(50)[] DEFAULT '{}'::character varying(50)[] NOT NULL,
    has_waitlist boolean DEFAULT false NOT NULL,
    hides_counts boolean DEFAULT false NOT NULL,
    needs_code boolean DEFAULT false NOT NULL,
    public_at timestamp with time zone,
    published_at timestamp with time zone DEFAULT '1993-01-02 03:55:35+00'::timestamp with time zone,
    refuses_throwaway_mail boolean DEFAULT false NOT NULL,
    shared_code character varying(40) DEFAULT ''::character varying NOT NULL,
    unlisted boolean DEFAULT false NOT NULL,
    offer_seconds integer DEFAULT 43200 NOT NULL,
    CONSTRAINT sales_sale_hold_seconds_check CHECK ((hold_seconds >= 0)),
    CONSTRAINT sales_sale_lapse_limit_check CHECK ((lapse_limit >= 0)),
    CONSTRAINT sales_sale_limit_check CHECK (("limit" >= 0)),
    CONSTRAINT sales_sale_offer_seconds_check CHECK ((offer_seconds >= 0)),
    CONSTRAINT sales_sale_shipping_fee_check CHECK ((shipping_fee >= 0)),
    CONSTRAINT sales_sale_turn_seconds_check CHECK ((turn_seconds >= 0))
);
ALTER TABLE public.sales_sale ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.sales_sale_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.warehouse_apiaction (
    id bigint NOT NULL,
    text character varying NOT NULL,
    made_at timestamp with time zone NOT NULL,
    order_id uuid NOT NULL,
    key_id bigint NOT NULL
);
ALTER TABLE public.warehouse_apiaction ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.warehouse_apiaction_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.warehouse_apikey (
    id bigint NOT NULL,
    name character varying(100) NOT NULL,
    digest character varying(64) NOT NULL,
    start character varying(12) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    used_at timestamp with time zone,
    revoked_at timestamp with time zone,
    role_id integer NOT NULL
);
ALTER TABLE public.warehouse_apikey ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.warehouse_apikey_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.warehouse_batch (
    id bigint NOT NULL,
    sent_at timestamp with time zone NOT NULL,
    size integer NOT NULL,
    sent_by_id bigint NOT NULL,
    CONSTRAINT warehouse_batch_size_check CHECK ((size >= 0))
);
ALTER TABLE public.warehouse_batch ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.warehouse_batch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.warehouse_delivery (
    id uuid NOT NULL,
    event character varying NOT NULL,
    amount bigint NOT NULL,
    happened_at timestamp with time zone NOT NULL,
    state character varying NOT NULL,
    attempts integer NOT NULL,
    answers jsonb NOT NULL,
    next_attempt_at timestamp with time zone,
    order_id uuid NOT NULL,
    webhook_id bigint NOT NULL,
    CONSTRAINT warehouse_delivery_amount_check CHECK ((amount >= 0)),
    CONSTRAINT warehouse_delivery_attempts_check CHECK ((attempts >= 0))
);
CREATE TABLE public.warehouse_parcel (
    id bigint NOT NULL,
    line integer NOT NULL,
    carrier character varying NOT NULL,
    tracking_number character varying NOT NULL,
    tracking_url character varying NOT NULL,
    state character varying NOT NULL,
    problem text NOT NULL,
    order_id uuid,
    file_id uuid NOT NULL,
    CONSTRAINT warehouse_parcel_line_check CHECK ((line >= 0))
);
ALTER TABLE public.warehouse_parcel ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.warehouse_parcel_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.warehouse_trackingfile (
    id uuid NOT NULL,
    name character varying(255) NOT NULL,
    notes jsonb NOT NULL,
    uploaded_at timestamp with time zone NOT NULL,
    confirmed_by_id bigint
);
CREATE TABLE public.warehouse_webhook (
    id bigint NOT NULL,
    url character varying(500) NOT NULL,
    events character varying[] NOT NULL,
    is_active boolean NOT NULL,
    is_warehouse boolean NOT NULL,
    secret character varying NOT NULL,
    resting_until timestamp with time zone
);
ALTER TABLE public.warehouse_webhook ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.warehouse_webhook_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
COPY public.access_accesscode (id, code, created_at, sale_id, used_by_id) FROM stdin;
2	WCZZDWBHRHTQ	2019-12-31 23:59:53.40254+00	5	\N
1	THQBHBVVKMWS	2019-12-31 23:59:53.402518+00	5	12
\.
COPY public.access_grant (id, created_at, customer_id, sale_id) FROM stdin;
1	2019-12-31 23:59:53.445103+00	12	5
2	2019-12-31 23:59:53.502008+00	13	5
\.
COPY public.access_invitation (id, email, sale_id) FROM stdin;
1	fan2@example.com	5
\.
COPY public.account_emailaddress (id, email, verified, "primary", user_id) FROM stdin;
1	shopper@example.com	t	t	1
2	rival@example.com	t	t	2
3	third@example.com	t	t	3
4	manager@example.com	t	t	4
5	owner@example.com	t	t	5
7	after@example.com	t	t	6
9	unlucky@example.com	t	t	8
10	thrifty@example.com	t	t	9
11	slow@example.com	t	t	10
12	regular@example.com	t	t	11
13	fan0@example.com	t	t	12
14	fan1@example.com	t	t	13
15	fan2@example.com	t	t	14
16	fan3@example.com	t	t	15
17	guesser@example.com	t	t	16
18	undecided@example.com	t	t	17
\.
COPY public.account_emailconfirmation (id, created, sent, key, email_address_id) FROM stdin;
\.
COPY public.accounts_formermailbox (id, mailbox, user_id) FROM stdin;
1	before@example.com	6
\.
COPY public.accounts_user (id, password, last_login, is_superuser, email, is_active, is_staff, date_joined, language, erased_at, new_email) FROM stdin;
5	pbkdf2_sha256$1500000$ZDgxko1WXPWGfRq7Ru5iio$1TErBdMr7wOQAmkEmAwaVkHpVMFlLunMNut0Ofcr31M=	2019-12-31 23:59:49.834482+00	t	owner@example.com	t	t	2019-12-31 23:59:49.039609+00		\N	
6	pbkdf2_sha256$1500000$9DcbXKw1e8qk0gcpyv1moR$HWKDIbboWLM2NflifBnpmERkiQv8CVuVHg5A8+/V7Ig=	2019-12-31 23:59:51.463059+00	f	after@example.com	t	f	2019-12-31 23:59:50.763557+00		\N	
8	!Wo7jLrmbhfGQWGOl9zz50kBbSTXH2cOgkXLp3Mso	\N	f	unlucky@example.com	t	f	2019-12-31 23:59:52.073453+00		\N	
9	!IL4s1Yo6XTmDJkhsplb5UV8eWBlH8oSO59z9MZte	\N	f	thrifty@example.com	t	f	2019-12-31 23:59:52.369658+00		\N	
10	!oHZUcoR5IPzO9cXfFWE60X3rEdImvprtwghuzUvH	\N	f	slow@example.com	t	f	2019-12-31 23:59:52.375774+00		\N	
11	!spXZuwHSFgQZyl9vgrPx1DZMNMUmuILsQylBUpZl	\N	f	regular@example.com	t	f	2019-12-31 23:59:52.80578+00		\N	
7	!CobvKbJAJtRWZlKwEQm0aaRtkxmM62IvSHIGtbt3	\N	f	erased-0bf3ae5919164a0ab35b4783bb050e83@account.invalid	f	f	2019-12-31 23:59:51.919118+00		2019-12-31 23:59:53.335768+00	
12	!LoyceMwQFFvBqLsdRPX0iyvZ9QnUi7JvwGOtYgCD	\N	f	fan0@example.com	t	f	2019-12-31 23:59:53.341888+00		\N	
13	!60AR7N0U5pDSXA4CtvAH3OwSyGxQ78UAMSt1cq8K	\N	f	fan1@example.com	t	f	2019-12-31 23:59:53.347968+00		\N	
14	!sfBt2Cwh2xOLCpywkZ9oFKjSvQq2bktDUAQvr4Km	\N	f	fan2@example.com	t	f	2019-12-31 23:59:53.356058+00		\N	
15	!IzqphXbaTb1byOaLEiDCSUxMOtmvTz5spp9u1ADr	\N	f	fan3@example.com	t	f	2019-12-31 23:59:53.361057+00		\N	
16	!aldkorW2RYyqROEi7sHvMNYaWlzVIuHqmGyyo4uN	\N	f	guesser@example.com	t	f	2019-12-31 23:59:53.511653+00		\N	
17	!lVKTZyoTdIF8twt8alNGr6pthMJcXZvC8EIaC2jf	\N	f	undecided@example.com	t	f	2019-12-31 23:59:53.922284+00		\N	
1	pbkdf2_sha256$1500000$uMXtm0AMIIUh0ZLoHXmXbH$MnzI4+o2DQ4lhoVJyOcnCTJVmiT+TLzbMyYlQMnfCmU=	2019-12-31 23:59:55.058173+00	f	shopper@example.com	t	f	2019-12-31 23:59:44.508717+00		\N	
2	pbkdf2_sha256$1500000$lzqHVoWG3zAzkIiZE7ZLzL$Kc+BvjdXrNzzqAwVWFnBPfYM70ZCvZg0sK54ZwpIJuQ=	2019-12-31 23:59:55.437093+00	f	rival@example.com	t	f	2019-12-31 23:59:44.976165+00		\N	
3	pbkdf2_sha256$1500000$zvQzKFj6vXPdccCZPQe90J$CDBY3G2l837FU+nIjXLjJGucCox424onOao8WMqITUk=	2019-12-31 23:59:55.825481+00	f	third@example.com	t	f	2019-12-31 23:59:45.424647+00		\N	
4	pbkdf2_sha256$1500000$YQTrj1t8jLbefUAqfyqvGq$dVYcoiua0fcbHghaL2bn+wHnRP1saH7bXv8MyjsIh1c=	2019-12-31 23:59:56.170134+00	f	manager@example.com	t	t	2019-12-31 23:59:45.855792+00		\N	
\.
COPY public.accounts_user_groups (id, user_id, group_id) FROM stdin;
1	4	2
\.
COPY public.accounts_user_user_permissions (id, user_id, permission_id) FROM stdin;
\.
COPY public.auth_group (id, name) FROM stdin;
1	Viewer
2	Sale manager
3	Fulfilment
4	Refunds
\.
COPY public.auth_group_permissions (id, group_id, permission_id) FROM stdin;
1	1	19
2	1	23
3	1	27
4	1	40
5	1	44
6	1	59
7	1	48
8	1	55
9	1	95
10	1	87
11	1	91
12	1	36
13	1	31
14	2	16
15	2	17
16	2	18
17	2	19
18	2	20
19	2	21
20	2	22
21	2	23
22	2	24
23	2	25
24	2	26
25	2	27
26	2	40
27	2	41
28	2	44
29	2	1
30	2	59
31	2	51
32	2	48
33	2	55
34	2	2
35	2	12
36	2	13
37	2	14
38	2	15
39	2	95
40	2	80
41	2	81
42	2	82
43	2	83
44	2	76
45	2	77
46	2	78
47	2	79
48	2	84
49	2	85
50	2	86
51	2	87
52	2	88
53	2	89
54	2	90
55	2	91
56	2	33
57	2	34
58	2	35
59	2	36
60	2	28
61	2	29
62	2	30
63	2	32
64	2	31
65	2	105
66	2	106
67	2	104
68	2	100
69	2	101
70	2	102
71	2	103
72	3	19
73	3	23
74	3	27
75	3	40
76	3	44
77	3	59
78	3	49
79	3	48
80	3	55
81	3	95
82	3	87
83	3	91
84	3	36
85	3	31
86	4	19
87	4	23
88	4	27
89	4	40
90	4	44
91	4	59
92	4	51
93	4	50
94	4	48
95	4	55
96	4	95
97	4	87
98	4	91
99	4	36
100	4	31
\.
COPY public.auth_permission (id, name, content_type_id, codename) FROM stdin;
1	Can view run	2	view_jobrun
2	Can view message	3	view_outboxmessage
3	Can retry message	3	retry_outboxmessage
4	Can add user	1	add_user
5	Can change user	1	change_user
6	Can delete user	1	delete_user
7	Can view user	1	view_user
8	Can add former mailbox	5	add_formermailbox
9	Can change former mailbox	5	change_formermailbox
10	Can delete former mailbox	5	delete_formermailbox
11	Can view former mailbox	5	view_formermailbox
12	Can add page	6	add_page
13	Can change page	6	change_page
14	Can delete page	6	delete_page
15	Can view page	6	view_page
16	Can add product	10	add_product
17	Can change product	10	change_product
18	Can delete product	10	delete_product
19	Can view product	10	view_product
20	Can add image	11	add_productimage
21	Can change image	11	change_productimage
22	Can delete image	11	delete_productimage
23	Can view image	11	view_productimage
24	Can add variant	13	add_variant
25	Can change variant	13	change_variant
26	Can delete variant	13	delete_variant
27	Can view variant	13	view_variant
28	Can add sale	15	add_sale
29	Can change sale	15	change_sale
30	Can delete sale	15	delete_sale
31	Can view sale	15	view_sale
32	Can pause, resume, end and audit a sale, and set its admission rate	15	run_sale
33	Can add offer	14	add_offer
34	Can change offer	14	change_offer
35	Can delete offer	14	delete_offer
36	Can view offer	14	view_offer
37	Can add stock	16	add_stock
38	Can change stock	16	change_stock
39	Can delete stock	16	delete_stock
40	Can view stock	16	view_stock
41	Can add stock adjustment	17	add_stockadjustment
42	Can change stock adjustment	17	change_stockadjustment
43	Can delete stock adjustment	17	delete_stockadjustment
44	Can view stock adjustment	17	view_stockadjustment
45	Can add order	19	add_order
46	Can change order	19	change_order
47	Can delete order	19	delete_order
48	Can view order	19	view_order
49	Can mark an order fulfilled	19	fulfil_order
50	Can refund an order	19	refund_order
51	Can cancel a hold or remove an entry	19	cancel_order
52	Can add order line	20	add_orderline
53	Can change order line	20	change_orderline
54	Can delete order line	20	delete_orderline
55	Can view order line	20	view_orderline
56	Can add address	18	add_address
57	Can change address	18	change_address
58	Can delete address	18	delete_address
59	Can view address	18	view_address
60	Can add draw	24	add_draw
61	Can change draw	24	change_draw
62	Can delete draw	24	delete_draw
63	Can view draw	24	view_draw
64	Can add drawn list	25	add_drawnlist
65	Can change drawn list	25	change_drawnlist
66	Can delete drawn list	25	delete_drawnlist
67	Can view drawn list	25	view_drawnlist
68	Can add entry	26	add_entry
69	Can change entry	26	change_entry
70	Can delete entry	26	delete_entry
71	Can view entry	26	view_entry
72	Can add reminder	27	add_reminder
73	Can change reminder	27	change_reminder
74	Can delete reminder	27	delete_reminder
75	Can view reminder	27	view_reminder
76	Can add discount code	29	add_discountcode
77	Can change discount code	29	change_discountcode
78	Can delete discount code	29	delete_discountcode
79	Can view discount code	29	view_discountcode
80	Can add code use	28	add_codeuse
81	Can change code use	28	change_codeuse
82	Can delete code use	28	delete_codeuse
83	Can view code use	28	view_codeuse
84	Can add shipping rate	30	add_shippingrate
85	Can change shipping rate	30	change_shippingrate
86	Can delete shipping rate	30	delete_shippingrate
87	Can view shipping rate	30	view_shippingrate
88	Can add tax rate	31	add_taxrate
89	Can change tax rate	31	change_taxrate
90	Can delete tax rate	31	delete_taxrate
91	Can view tax rate	31	view_taxrate
92	Can add payment	32	add_payment
93	Can change payment	32	change_payment
94	Can delete payment	32	delete_payment
95	Can view payment	32	view_payment
96	Can add webhook event	34	add_webhookevent
97	Can change webhook event	34	change_webhookevent
98	Can delete webhook event	34	delete_webhookevent
99	Can view webhook event	34	view_webhookevent
100	Can add webhook	41	add_webhook
101	Can change webhook	41	change_webhook
102	Can delete webhook	41	delete_webhook
103	Can view webhook	41	view_webhook
104	Can view webhook delivery	38	view_delivery
105	Can delete webhook delivery	38	delete_delivery
106	Can send a webhook again	38	resend_delivery
107	Can add email address	44	add_emailaddress
108	Can change email address	44	change_emailaddress
109	Can delete email address	44	delete_emailaddress
110	Can view email address	44	view_emailaddress
111	Can add email confirmation	45	add_emailconfirmation
112	Can change email confirmation	45	change_emailconfirmation
113	Can delete email confirmation	45	delete_emailconfirmation
114	Can view email confirmation	45	view_emailconfirmation
115	Can add authenticator	46	add_authenticator
116	Can change authenticator	46	change_authenticator
117	Can delete authenticator	46	delete_authenticator
118	Can view authenticator	46	view_authenticator
119	Can add log entry	47	add_logentry
120	Can change log entry	47	change_logentry
121	Can delete log entry	47	delete_logentry
122	Can view log entry	47	view_logentry
123	Can add permission	49	add_permission
124	Can change permission	49	change_permission
125	Can delete permission	49	delete_permission
126	Can view permission	49	view_permission
127	Can add group	48	add_group
128	Can change group	48	change_group
129	Can delete group	48	delete_group
130	Can view group	48	view_group
131	Can add content type	50	add_contenttype
132	Can change content type	50	change_contenttype
133	Can delete content type	50	delete_contenttype
134	Can view content type	50	view_contenttype
\.
COPY public.backups_lastbackup (part, taken_at) FROM stdin;
database	2019-12-31 23:59:50+00
\.
COPY public.catalog_import (id, file_name, created_at, rows, notes, outcome, file, options) FROM stdin;
b3c8adaa-89b4-44cb-a015-add83438a37f	list.csv	2019-12-31 23:59:50.708932+00	\\x78018b36d25150f2f40df00f0a71755102b2bd534b4a7252412c2836343235d051c82bcdc90189c572010033730bad	[]		\\x736b752c6e616d652c76617269616e742c6465736372697074696f6e2c70726963650a494d504f525445442c4b6574746c652c2c2c31322e35300a	{"sheet": "", "header": {"found": {"sku": "sku", "name": "name", "price": "price", "variant": "variant", "description": "description"}, "doubts": {}, "titles": [[1, "sku"], [2, "name"], [3, "variant"], [4, "description"], [5, "price"]]}, "encoding": ""}
\.
COPY public.catalog_pricecurrency (id, code) FROM stdin;
1	USD
\.
COPY public.catalog_product (id, name, description) FROM stdin;
1	Product A	
2	Product B	
3	Product P	
4	Product ONE	
5	Product DRAFT	
6	Product MEMBER	
7	Product OPEN	
8	Product DRAWN	
9	Product WAIT	
10	Product SOON	
11	Product TOMORROW	
12	Product STAYS	
13	Product GOES	
14	Product PAUSED	
15	Product LOST	
16	Product LAST	
17	Product Q	
\.
COPY public.catalog_productimage (id, file, width, height, copies, description, "position", product_id) FROM stdin;
1	products/bfc4600580cf4cb1913b6085ce105fae.png	400	300	{160,400}	red	0	1
2	products/af919c1cfa73464193eee201d48263c0.png	400	300	{}	blue	0	2
\.
COPY public.catalog_upload (name, width, height, keep_until) FROM stdin;
products/bfc4600580cf4cb1913b6085ce105fae.png	400	300	2019-12-31 23:59:47.686548+00
products/af919c1cfa73464193eee201d48263c0.png	400	300	2019-12-31 23:59:54.660371+00
\.
COPY public.catalog_variant (id, sku, name, list_price, product_id, image_id) FROM stdin;
2	B		2000	2	\N
1	A		2000	1	1
3	P		2000	3	\N
4	ONE		2000	4	\N
5	DRAFT		2000	5	\N
6	MEMBER		2000	6	\N
7	OPEN		2000	7	\N
8	DRAWN		2000	8	\N
9	WAIT		2000	9	\N
10	SOON		2000	10	\N
11	TOMORROW		2000	11	\N
12	STAYS		2000	12	\N
13	GOES		2000	13	\N
14	PAUSED		2000	14	\N
15	LOST		2000	15	\N
16	LAST		2000	16	\N
17	Q		2000	17	\N
\.
COPY public.dashboard_journalentry (id, text, made_at, key, made_by_id, sale_id) FROM stdin;
1	Paused the sale.	2019-12-31 23:59:46.269225+00	\N	4	1
2	Resumed the sale.	2019-12-31 23:59:46.290608+00	\N	4	1
3	Paused the sale.	2019-12-31 23:59:54.340608+00	\N	4	12
4	Asked for an audit.	2019-12-31 23:59:54.667397+00	\N	4	1
\.
COPY public.dashboard_latestaudit (sale_id, asked_at, finished_at, difference_count, first_differences) FROM stdin;
1	2019-12-31 23:59:54.664037+00	\N	0	[]
\.
COPY public.django_admin_log (id, action_time, object_id, object_repr, action_flag, change_message, content_type_id, user_id) FROM stdin;
1	2019-12-31 23:59:50.384873+00	1	Terms of sale	1	[{"added": {}}]	6	5
2	2019-12-31 23:59:51.881644+00	6	before@example.com	2	Gave up an address.	1	6
3	2019-12-31 23:59:53.233028+00	87934941-36a0-45cc-81d8-efbda272adc4	Order 87934941	2	Fulfilled from a file	19	5
\.
COPY public.django_content_type (id, app_label, model) FROM stdin;
1	accounts	user
2	jobs	jobrun
3	outbox	outboxmessage
4	backups	lastbackup
5	accounts	formermailbox
6	pages	page
7	pages	pageversion
8	catalog	import
9	catalog	pricecurrency
10	catalog	product
11	catalog	productimage
12	catalog	upload
13	catalog	variant
14	sales	offer
15	sales	sale
16	inventory	stock
17	inventory	stockadjustment
18	orders	address
19	orders	order
20	orders	orderline
21	access	accesscode
22	access	grant
23	access	invitation
24	entries	draw
25	entries	drawnlist
26	entries	entry
27	entries	reminder
28	pricing	codeuse
29	pricing	discountcode
30	pricing	shippingrate
31	pricing	taxrate
32	payments	payment
33	payments	refund
34	payments	webhookevent
35	warehouse	apiaction
36	warehouse	apikey
37	warehouse	batch
38	warehouse	delivery
39	warehouse	parcel
40	warehouse	trackingfile
41	warehouse	webhook
42	dashboard	journalentry
43	dashboard	latestaudit
44	account	emailaddress
45	account	emailconfirmation
46	mfa	authenticator
47	admin	logentry
48	auth	group
49	auth	permission
50	contenttypes	contenttype
\.
COPY public.django_migrations (id, app, name, applied) FROM stdin;
1	catalog	0001_initial	2019-12-31 23:59:38.729556+00
2	sales	0001_initial	2019-12-31 23:59:38.776431+00
3	sales	0002_needs_phone	2019-12-31 23:59:38.78679+00
4	sales	0003_kinds_of_drop	2019-12-31 23:59:38.875408+00
5	sales	0004_time_to_pay_for_an_offer	2019-12-31 23:59:38.890067+00
6	outbox	0001_initial	2019-12-31 23:59:38.907425+00
7	outbox	0002_erase_delivered	2019-12-31 23:59:38.909597+00
8	contenttypes	0001_initial	2019-12-31 23:59:38.918883+00
9	contenttypes	0002_remove_content_type_name	2019-12-31 23:59:38.92964+00
10	auth	0001_initial	2019-12-31 23:59:38.952265+00
11	auth	0002_alter_permission_name_max_length	2019-12-31 23:59:38.958995+00
12	auth	0003_alter_user_email_max_length	2019-12-31 23:59:38.966938+00
13	auth	0004_alter_user_username_opts	2019-12-31 23:59:38.973278+00
14	auth	0005_alter_user_last_login_null	2019-12-31 23:59:38.981027+00
15	auth	0006_require_contenttypes_0002	2019-12-31 23:59:38.982147+00
16	auth	0007_alter_validators_add_error_messages	2019-12-31 23:59:38.991875+00
17	auth	0008_alter_user_username_max_length	2019-12-31 23:59:38.999321+00
18	auth	0009_alter_user_last_name_max_length	2019-12-31 23:59:39.014356+00
19	auth	0010_alter_group_name_max_length	2019-12-31 23:59:39.028178+00
20	auth	0011_update_proxy_permissions	2019-12-31 23:59:39.05874+00
21	auth	0012_alter_user_first_name_max_length	2019-12-31 23:59:39.06609+00
22	accounts	0001_initial	2019-12-31 23:59:39.098988+00
23	admin	0001_initial	2019-12-31 23:59:39.117844+00
24	admin	0002_logentry_remove_auto_add	2019-12-31 23:59:39.126049+00
25	admin	0003_logentry_add_action_flag_choices	2019-12-31 23:59:39.139161+00
26	accounts	0002_new_email_and_erasure	2019-12-31 23:59:39.167156+00
27	account	0001_initial	2019-12-31 23:59:39.220592+00
28	account	0002_email_max_length	2019-12-31 23:59:39.235672+00
29	account	0003_alter_emailaddress_create_unique_verified_email	2019-12-31 23:59:39.255672+00
30	account	0004_alter_emailaddress_drop_unique_email	2019-12-31 23:59:39.274834+00
31	account	0005_emailaddress_idx_upper_email	2019-12-31 23:59:39.284692+00
32	account	0006_emailaddress_lower	2019-12-31 23:59:39.304324+00
33	account	0007_emailaddress_idx_email	2019-12-31 23:59:39.324936+00
34	account	0008_emailaddress_unique_primary_email_fixup	2019-12-31 23:59:39.34956+00
35	account	0009_emailaddress_unique_primary_email	2019-12-31 23:59:39.363742+00
36	accounts	0003_one_address	2019-12-31 23:59:39.40682+00
37	accounts	0004_mailboxes	2019-12-31 23:59:39.426817+00
38	access	0001_initial	2019-12-31 23:59:39.511095+00
39	accounts	0005_index_mailboxes	2019-12-31 23:59:39.53045+00
40	backups	0001_initial	2019-12-31 23:59:39.537003+00
41	catalog	0002_pricecurrency	2019-12-31 23:59:39.540646+00
42	catalog	0003_variant_image	2019-12-31 23:59:39.562475+00
43	catalog	0004_import_file	2019-12-31 23:59:39.57175+00
44	dashboard	0001_initial	2019-12-31 23:59:39.622279+00
45	pages	0001_initial	2019-12-31 23:59:39.641759+00
46	orders	0001_initial	2019-12-31 23:59:39.906986+00
47	orders	0002_order_terms	2019-12-31 23:59:39.954399+00
48	orders	0003_unconfirmed_buyers	2019-12-31 23:59:40.005338+00
49	orders	0004_price_currency	2019-12-31 23:59:40.050545+00
50	orders	0005_adjustments_and_delivery	2019-12-31 23:59:40.639318+00
51	orders	0006_given_up_at	2019-12-31 23:59:40.707937+00
52	entries	0001_initial	2019-12-31 23:59:40.960994+00
53	inventory	0001_initial	2019-12-31 23:59:41.082278+00
54	inventory	0002_units_kept_for_a_line	2019-12-31 23:59:41.132191+00
55	jobs	0001_initial	2019-12-31 23:59:41.1537+00
56	mfa	0001_initial	2019-12-31 23:59:41.220056+00
57	mfa	0002_authenticator_timestamps	2019-12-31 23:59:41.285689+00
58	mfa	0003_authenticator_type_uniq	2019-12-31 23:59:41.339778+00
59	outbox	0003_urgent	2019-12-31 23:59:41.348555+00
60	outbox	0004_index_queues	2019-12-31 23:59:41.380479+00
61	outbox	0005_refused	2019-12-31 23:59:41.412293+00
62	payments	0001_initial	2019-12-31 23:59:41.602927+00
63	payments	0002_refunds_and_disputes	2019-12-31 23:59:42.325651+00
64	payments	0003_earlier_refunds	2019-12-31 23:59:42.49229+00
65	pricing	0001_initial	2019-12-31 23:59:42.846404+00
66	warehouse	0001_initial	2019-12-31 23:59:43.484223+00
67	warehouse	0002_search	2019-12-31 23:59:43.515318+00
\.
COPY public.entries_draw (sale_id, seed, committed_at, drawn_at, count) FROM stdin;
6	5eea97bf5e884a9e1197f96bd120c467b1fafb49e1d260fb4b53622242faf28a	2019-12-31 23:59:53.591573+00	\N	0
7	a2fbbd6887b8c3f4b49f1e187c2db6c51f56ba58fc4526540a04644b43431e78	2019-12-31 23:59:53.69806+00	2019-12-31 23:59:53.807844+00	3
\.
COPY public.entries_drawnlist (draw_id, text) FROM stdin;
7	ticket,offer,place\nc983d05a-c811-4d5b-ad78-4644a40df3e3,8,1\n96970393-f8f7-4d98-aa7f-69772f4103ac,8,2\nea355d78-1344-4c83-ab23-0e8dd766a4cb,8,3\n
\.
COPY public.entries_entry (id, ticket, place, state, created_at, customer_id, offer_id, order_id, sale_id) FROM stdin;
1	33a1f07c-b2f9-49c2-a6f4-05fa8da1594a	\N	entered	2019-12-31 23:59:53.60922+00	12	7	\N	6
2	f0952797-067e-437e-ac3d-b7ffc5b28ad6	\N	entered	2019-12-31 23:59:53.636353+00	13	7	\N	6
3	96970393-f8f7-4d98-aa7f-69772f4103ac	2	waiting	2019-12-31 23:59:53.710071+00	12	8	\N	7
4	ea355d78-1344-4c83-ab23-0e8dd766a4cb	3	waiting	2019-12-31 23:59:53.734972+00	13	8	\N	7
5	c983d05a-c811-4d5b-ad78-4644a40df3e3	1	offered	2019-12-31 23:59:53.782813+00	14	8	29a757e2-8eee-41de-92ea-c1566b6d22ae	7
7	\N	\N	waiting	2019-12-31 23:59:54.005275+00	13	9	\N	8
8	\N	\N	waiting	2019-12-31 23:59:54.031973+00	14	9	\N	8
9	\N	\N	removed	2019-12-31 23:59:54.084429+00	15	9	\N	8
6	\N	\N	offered	2019-12-31 23:59:53.975566+00	12	9	8cfe7cc5-d2b3-40a8-9f84-3042a1a9b45d	8
\.
COPY public.entries_reminder (id, mailed_for, created_at, customer_id, sale_id) FROM stdin;
2	\N	2019-12-31 23:59:54.222344+00	12	10
1	2020-01-01 00:59:54.165167+00	2019-12-31 23:59:54.19248+00	12	9
\.
COPY public.inventory_stock (offer_id, available, held, sold, version, fence, kept, waiting) FROM stdin;
4	4	1	0	2	0	0	0
3	20	3	7	15	0	0	0
5	5	0	0	1	0	0	0
6	9	0	0	1	0	0	0
7	1	0	0	1	0	0	0
8	0	1	0	3	0	0	2
9	0	2	0	11	0	1	2
10	5	0	0	1	0	0	0
11	5	0	0	1	0	0	0
12	5	0	0	1	0	0	0
13	0	1	0	3	0	0	0
14	5	0	0	1	0	0	0
15	0	0	0	2	0	0	0
1	11	2	5	23	0	0	0
2	3	1	1	6	0	0	0
16	0	0	1	3	0	0	0
17	5	0	0	1	0	0	0
\.
COPY public.inventory_stockadjustment (id, units, reason, made_at, made_by_id, offer_id) FROM stdin;
1	20	Put up for sale	2019-12-31 23:59:46.2239+00	\N	1
2	5	Put up for sale	2019-12-31 23:59:46.245744+00	\N	2
3	-2	Damaged	2019-12-31 23:59:46.262054+00	4	1
4	30	Put up for sale	2019-12-31 23:59:50.738342+00	\N	3
5	5	Put up for sale	2019-12-31 23:59:51.099037+00	\N	4
6	5	Put up for sale	2019-12-31 23:59:53.380835+00	\N	5
7	9	Put up for sale	2019-12-31 23:59:53.397135+00	\N	6
8	1	Put up for sale	2019-12-31 23:59:53.5634+00	\N	7
9	1	Put up for sale	2019-12-31 23:59:53.66357+00	\N	8
10	2	Put up for sale	2019-12-31 23:59:53.91417+00	\N	9
11	5	Put up for sale	2019-12-31 23:59:54.1708+00	\N	10
12	5	Put up for sale	2019-12-31 23:59:54.201864+00	\N	11
13	5	Put up for sale	2019-12-31 23:59:54.251265+00	\N	12
14	5	Put up for sale	2019-12-31 23:59:54.263362+00	\N	13
15	-4	Withdrawn from the sale	2019-12-31 23:59:54.293287+00	4	13
16	5	Put up for sale	2019-12-31 23:59:54.313882+00	\N	14
17	1	Put up for sale	2019-12-31 23:59:54.371016+00	\N	15
18	-1	Lost	2019-12-31 23:59:54.390032+00	4	15
19	1	Put up for sale	2019-12-31 23:59:56.182824+00	\N	16
20	5	Put up for sale	2019-12-31 23:59:59.302982+00	\N	17
\.
COPY public.jobs_jobrun (id, state, due_at, attempts, worker, started_at, finished_at, error, job, scheduled_for, schedule) FROM stdin;
2	waiting	2019-12-31 23:59:55+00	0		\N	\N		close_ended_payments	2019-12-31 23:59:55+00	every 0:00:10
3	waiting	2019-12-31 23:59:55+00	0		\N	\N		lapse_holds	2019-12-31 23:59:55+00	every 0:00:10
4	waiting	2020-01-01 10:55:35+00	0		\N	\N		mail_daily_summary	2020-01-01 10:55:35+00	0 7 * * * (UTC)
5	waiting	2020-01-01 00:55:35+00	0		\N	\N		prune_imports	2020-01-01 00:55:35+00	every 1:00:00
6	waiting	2020-01-01 00:55:35+00	0		\N	\N		prune_outbox	2020-01-01 00:55:35+00	every 1:00:00
7	waiting	2020-01-01 00:55:35+00	0		\N	\N		prune_runs	2020-01-01 00:55:35+00	every 1:00:00
8	waiting	2020-01-01 00:55:35+00	0		\N	\N		prune_warehouse	2020-01-01 00:55:35+00	every 1:00:00
9	waiting	2020-01-01 08:25:35+00	0		\N	\N		reconcile_past_week	2020-01-01 08:25:35+00	30 4 * * * (UTC)
10	waiting	2019-12-31 23:59:55+00	0		\N	\N		reconcile_payments	2019-12-31 23:59:55+00	every 0:00:20
12	waiting	2019-12-31 23:59:55+00	0		\N	\N		send_reminders	2019-12-31 23:59:55+00	every 0:00:10
13	waiting	2020-01-01 00:00:35+00	0		\N	\N		sweep_images	2020-01-01 00:00:35+00	every 0:01:00
1	done	2020-01-01 00:00:19.006376+00	1	worker:24863	2019-12-31 23:59:49.006376+00	2019-12-31 23:59:49.026646+00		advance_lines	2019-12-31 23:59:49+00	every 0:00:02
14	waiting	2019-12-31 23:59:51+00	0		\N	\N		advance_lines	2019-12-31 23:59:51+00	every 0:00:02
11	done	2020-01-01 00:00:19.031902+00	1	worker:24863	2019-12-31 23:59:49.031902+00	2019-12-31 23:59:49.037169+00		relay_outbox	2019-12-31 23:59:49+00	every 0:00:02
15	waiting	2019-12-31 23:59:51+00	0		\N	\N		relay_outbox	2019-12-31 23:59:51+00	every 0:00:02
\.
COPY public.mfa_authenticator (id, type, data, user_id, created_at, last_used_at) FROM stdin;
1	totp	{"secret": "YMPIECHGYG7GPOVVYL6QP47WZYNK5CJQ"}	5	2019-12-31 23:59:50.264715+00	\N
2	recovery_codes	{"seed": "7a44572cdde811277c3607973ca5f0acc94ae7c66b095e328504c92e63bd7b8e7289c28a08558cca", "used_mask": 0, "viewed_at": 1577836790.3030753}	5	2019-12-31 23:59:50.268622+00	\N
\.
COPY public.orders_address (order_id, name, line1, line2, city, postal_code, country, phone, region) FROM stdin;
d7da5aac-026a-48b2-ba7d-4b717bf12b01	A Buyer	1 High Street		Hanoi	100000	VN		
659bd55d-0762-408c-88db-3e8efd084dc7	A Buyer	1 High Street		Hanoi	100000	VN		
b1e5148d-42de-4312-87eb-7ba776b537e3	A Buyer	1 High Street		Hanoi	100000	VN		
8543e047-09b9-447e-b10f-92953e4a7be3	A Buyer	1 High Street		Hanoi	100000	VN		
64fbcfe2-8d31-4f20-a732-1c26fc82e132	A Buyer	1 High Street		Hanoi	100000	VN		
cc82af82-1ff9-44d4-8801-12de0cf81c93	A Buyer	1 High Street		Hanoi	100000	VN		
4d9a77f3-23bd-4497-be98-0d09e005ee74	A Buyer	1 High Street		Hanoi	100000	VN		
dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	A Buyer	1 High Street		Austin	78701	US		TX
936c5dfa-fb7b-4b0b-9eae-3aecee4b75d6	A Buyer	1 High Street		Austin	78701	US		TX
87934941-36a0-45cc-81d8-efbda272adc4	A Buyer	1 High Street		Hanoi	100000	VN		
56ee9d5a-50b5-4dd5-9b53-453717d991da	A Buyer	1 High Street		Hanoi	100000	VN		
3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	A Buyer	1 High Street		Hanoi	100000	VN		
96e7c0f0-cea7-4d04-98f1-d33f5bce3702	A Buyer	1 High Street		Hanoi	100000	VN		
8e9c4df4-e606-4230-bf18-0a78a7749230	A Buyer	1 High Street		Hanoi	100000	VN		
04721dd0-a9a6-4d90-b081-b9a8717dfff7	A Buyer	1 High Street		Hanoi	100000	VN		
0799fc23-5f84-4930-8f46-ed313a831bd3	A Buyer	1 High Street		Hanoi	100000	VN		
\.
COPY public.orders_order (id, idempotency_key, status, payment_status, currency, shipping_fee, total, "limit", restocked, created_at, expires_at, paid_at, customer_id, sale_id, terms_id, carrier, charged_back, discount_code, dispute, flat_shipping_fee, refunded, sent_to_warehouse_at, shipped_at, stored_adjustments, tracking_number, tracking_url, is_test, refunded_tax, given_up_at) FROM stdin;
8543e047-09b9-447e-b10f-92953e4a7be3	0e049e633e51468d99b5438986b14eac	paid	paid	USD	250	1250	\N	f	2019-12-31 23:59:46.357056+00	2019-12-31 23:59:45.981223+00	2019-12-31 23:59:47.038033+00	1	1	\N		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
d7da5aac-026a-48b2-ba7d-4b717bf12b01	5a588fd04f1e499c93e1f892916f093d	paid	paid	USD	250	1250	\N	f	2019-12-31 23:59:46.305755+00	2020-01-01 22:59:46.305755+00	2019-12-31 23:59:46.493293+00	1	1	\N		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
b1e5148d-42de-4312-87eb-7ba776b537e3	e5e7e6c7740547c3b74defc863cbb272	refunded	refunded	USD	250	1250	\N	t	2019-12-31 23:59:46.33133+00	2020-01-01 22:59:46.33133+00	2019-12-31 23:59:46.789342+00	1	1	\N		0			250	1250	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
659bd55d-0762-408c-88db-3e8efd084dc7	cb61d122eb96418f98c7808d05ee8d02	fulfilled	paid	USD	250	1250	\N	f	2019-12-31 23:59:46.32344+00	2020-01-01 22:59:46.32344+00	2019-12-31 23:59:46.703615+00	1	1	\N		0			250	0	\N	2019-12-31 23:59:46.813625+00	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
64fbcfe2-8d31-4f20-a732-1c26fc82e132	59c923b8e2ae4012b9a6d3365340c3b3	cancelled	refunded	USD	250	1250	\N	f	2019-12-31 23:59:46.36354+00	2020-01-01 22:59:46.36354+00	\N	1	1	\N		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	2019-12-31 23:59:46.957092+00
98af57aa-67b3-485a-ab04-00f2600ffd84	5eea9a9a53c0474d8330715506555f20	held	unpaid	USD	0	1000	1	f	2019-12-31 23:59:51.111394+00	2020-01-01 22:59:51.111394+00	\N	6	3	\N		0			\N	0	\N	\N	\N			f	0	\N
c5f6fce9-b4c5-4953-b361-3f33f0f3bd68	f08a05acc9b54433b976caf8ed499272	cancelled	unpaid	USD	250	1250	\N	f	2019-12-31 23:59:46.33796+00	2020-01-01 22:59:46.33796+00	\N	1	1	\N		0			\N	0	\N	\N	\N			f	0	2019-12-31 23:59:46.946024+00
cc82af82-1ff9-44d4-8801-12de0cf81c93	be06a4d308fc46a7b7ea961e8629b544	expired	unpaid	USD	250	1250	\N	f	2019-12-31 23:59:46.348709+00	2019-12-31 23:59:45.965997+00	\N	1	1	\N		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
4d9a77f3-23bd-4497-be98-0d09e005ee74	488dca66c36b491a9ef50e575e0a28d7	paid	paid	USD	900	1900	\N	f	2019-12-31 23:59:52.083534+00	2020-01-01 22:59:52.083534+00	2019-12-31 23:59:52.157856+00	8	2	1		0			0	1800	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 900, "shares": {"delivery": 900}, "included": false}, {"kind": "tax", "name": "VAT", "note": "10%", "amount": 173, "shares": {"10": 91, "delivery": 82}, "included": true}]			f	164	\N
dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	1e10526441c349059e30aec45d8db2d0	paid	paid	USD	400	3294	\N	f	2019-12-31 23:59:52.383371+00	2020-01-01 22:59:52.383371+00	2019-12-31 23:59:52.555247+00	9	2	1		0	TENOFF		0	956	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 400, "shares": {"delivery": 400}, "included": false}, {"kind": "discount", "name": "Discount", "note": "TENOFF", "amount": -300, "shares": {"11": -300}, "included": false}, {"kind": "tax", "name": "Sales tax", "note": "6.25%", "amount": 194, "shares": {"11": 169, "delivery": 25}, "included": false}]			f	56	\N
936c5dfa-fb7b-4b0b-9eae-3aecee4b75d6	03c6b462c1fa43f4b0eb1a6fb846cfdb	held	unpaid	USD	400	3294	\N	f	2019-12-31 23:59:52.388587+00	2020-01-01 22:59:52.388587+00	\N	10	2	1		0	TENOFF		0	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 400, "shares": {"delivery": 400}, "included": false}, {"kind": "discount", "name": "Discount", "note": "TENOFF", "amount": -300, "shares": {"12": -300}, "included": false}, {"kind": "tax", "name": "Sales tax", "note": "6.25%", "amount": 194, "shares": {"12": 169, "delivery": 25}, "included": false}]			f	0	\N
3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	df3f9ad0a0334066b12885fe7d4a6bf7	paid	paid	USD	900	1900	\N	f	2019-12-31 23:59:52.826209+00	2020-01-01 22:59:52.826209+00	2019-12-31 23:59:53.083372+00	11	2	2		0			0	0	2019-12-31 23:59:53.204674+00	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 900, "shares": {"delivery": 900}, "included": false}, {"kind": "tax", "name": "VAT", "note": "10%", "amount": 173, "shares": {"15": 91, "delivery": 82}, "included": true}]			f	0	\N
89b3cabd-72c1-448c-a827-92c0f4f694c8	89b3cabd-72c1-448c-a827-92c0f4f694c8	fulfilled	paid	USD	900	1900	\N	f	2019-12-31 23:59:51.935013+00	2020-01-01 22:59:51.935013+00	2019-12-31 23:59:52.002547+00	7	2	1		0			0	0	\N	2019-12-31 23:59:52.055858+00	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 900, "shares": {"delivery": 900}, "included": false}, {"kind": "tax", "name": "VAT", "note": "10%", "amount": 173, "shares": {"9": 91, "delivery": 82}, "included": true}]			f	0	\N
0799fc23-5f84-4930-8f46-ed313a831bd3	the-last-one	paid	paid	USD	0	1000	1	f	2019-12-31 23:59:56.199494+00	2020-01-01 00:09:56.199494+00	2019-12-31 23:59:56.259896+00	1	14	2		0			0	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 0, "shares": {}, "included": false}]			f	0	\N
56ee9d5a-50b5-4dd5-9b53-453717d991da	605241892e04413598b324a9d0353267	paid	paid	USD	900	1900	\N	f	2019-12-31 23:59:52.821327+00	2020-01-01 22:59:52.821327+00	2019-12-31 23:59:52.990447+00	11	2	2		0			0	0	2019-12-31 23:59:53.204674+00	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 900, "shares": {"delivery": 900}, "included": false}, {"kind": "tax", "name": "VAT", "note": "10%", "amount": 173, "shares": {"14": 91, "delivery": 82}, "included": true}]			f	0	\N
87934941-36a0-45cc-81d8-efbda272adc4	5e9b115b256942b1b5b42922dae79f72	fulfilled	paid	USD	900	1900	\N	f	2019-12-31 23:59:52.816523+00	2020-01-01 22:59:52.816523+00	2019-12-31 23:59:52.903822+00	11	2	2	UPS	0			0	0	2019-12-31 23:59:53.204674+00	2019-12-31 23:59:53.231057+00	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 900, "shares": {"delivery": 900}, "included": false}, {"kind": "tax", "name": "VAT", "note": "10%", "amount": 173, "shares": {"13": 91, "delivery": 82}, "included": true}]	1Z999000	https://www.ups.com/track?tracknum=1Z999000	f	0	\N
29a757e2-8eee-41de-92ea-c1566b6d22ae	offered:60c8b9fe08b048618b76a2a977fc8b3b	held	unpaid	USD	0	1000	1	f	2019-12-31 23:59:53.83873+00	2020-01-01 11:59:53.83873+00	\N	14	7	\N		0			\N	0	\N	\N	\N			f	0	\N
1e16a6a6-0ced-4f35-86fe-009fadf93d97	cdc83ee990af4873a64857bc3fe19aa9	cancelled	unpaid	USD	0	1000	\N	f	2019-12-31 23:59:53.941865+00	2020-01-01 00:09:53.941865+00	\N	17	8	\N		0			\N	0	\N	\N	\N			f	0	2019-12-31 23:59:54.104207+00
8cfe7cc5-d2b3-40a8-9f84-3042a1a9b45d	offered:5638644802ab42c5b370111055818930	held	unpaid	USD	0	1000	\N	f	2019-12-31 23:59:54.134355+00	2020-01-01 11:59:54.134355+00	\N	12	8	\N		0			\N	0	\N	\N	\N			f	0	\N
20e3dbf3-b409-4e98-af3f-beaa455c6242	a053e180461541f684d3ad9fef2feb87	cancelled	unpaid	USD	0	1000	\N	f	2019-12-31 23:59:53.945769+00	2020-01-01 00:09:53.945769+00	\N	17	8	\N		0			\N	0	\N	\N	\N			f	0	2019-12-31 23:59:54.148973+00
f6f86e7e-d76f-4e02-8bf7-d9c680e01a3d	e8f2667db9064cf692db27404b3035dc	held	unpaid	USD	0	1000	1	f	2019-12-31 23:59:54.282174+00	2020-01-01 22:59:54.282174+00	\N	12	11	\N		0			\N	0	\N	\N	\N			f	0	\N
96e7c0f0-cea7-4d04-98f1-d33f5bce3702	86efc69df130498a9ef5d4abd9759e66	refunded	paid	USD	250	3250	\N	f	2019-12-31 23:59:54.416432+00	2020-01-01 22:59:54.416432+00	2019-12-31 23:59:54.500835+00	1	1	2		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
8e9c4df4-e606-4230-bf18-0a78a7749230	0401671e0ef4479686a64ed63637501c	cancelled	unpaid	USD	250	3250	\N	f	2019-12-31 23:59:54.421246+00	2020-01-01 22:59:54.421246+00	\N	1	1	2		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	2019-12-31 23:59:54.586289+00
04721dd0-a9a6-4d90-b081-b9a8717dfff7	f6be2ed5fb4444599e60b5468212d27c	held	unpaid	USD	250	3250	\N	f	2019-12-31 23:59:54.432916+00	2020-01-01 22:59:54.432916+00	\N	1	1	2		0			250	0	\N	\N	[{"kind": "shipping", "name": "Shipping", "note": "", "amount": 250, "shares": {"delivery": 250}, "included": false}]			f	0	\N
\.
COPY public.orders_orderline (id, sku, name, price, quantity, offer_id, order_id, product_id) FROM stdin;
1	A	Product A	1000	1	1	d7da5aac-026a-48b2-ba7d-4b717bf12b01	1
2	A	Product A	1000	1	1	659bd55d-0762-408c-88db-3e8efd084dc7	1
3	A	Product A	1000	1	1	b1e5148d-42de-4312-87eb-7ba776b537e3	1
4	A	Product A	1000	1	1	c5f6fce9-b4c5-4953-b361-3f33f0f3bd68	1
5	A	Product A	1000	1	1	cc82af82-1ff9-44d4-8801-12de0cf81c93	1
6	A	Product A	1000	1	1	8543e047-09b9-447e-b10f-92953e4a7be3	1
7	A	Product A	1000	1	1	64fbcfe2-8d31-4f20-a732-1c26fc82e132	1
8	ONE	Product ONE	1000	1	4	98af57aa-67b3-485a-ab04-00f2600ffd84	4
9	P	Product P	1000	1	3	89b3cabd-72c1-448c-a827-92c0f4f694c8	3
10	P	Product P	1000	1	3	4d9a77f3-23bd-4497-be98-0d09e005ee74	3
11	P	Product P	1000	3	3	dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	3
12	P	Product P	1000	3	3	936c5dfa-fb7b-4b0b-9eae-3aecee4b75d6	3
13	P	Product P	1000	1	3	87934941-36a0-45cc-81d8-efbda272adc4	3
14	P	Product P	1000	1	3	56ee9d5a-50b5-4dd5-9b53-453717d991da	3
15	P	Product P	1000	1	3	3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	3
16	DRAWN	Product DRAWN	1000	1	8	29a757e2-8eee-41de-92ea-c1566b6d22ae	8
17	WAIT	Product WAIT	1000	1	9	1e16a6a6-0ced-4f35-86fe-009fadf93d97	9
18	WAIT	Product WAIT	1000	1	9	20e3dbf3-b409-4e98-af3f-beaa455c6242	9
19	WAIT	Product WAIT	1000	1	9	8cfe7cc5-d2b3-40a8-9f84-3042a1a9b45d	9
20	GOES	Product GOES	1000	1	13	f6f86e7e-d76f-4e02-8bf7-d9c680e01a3d	13
21	A	Product A	1000	2	1	96e7c0f0-cea7-4d04-98f1-d33f5bce3702	1
22	B	Product B	1000	1	2	96e7c0f0-cea7-4d04-98f1-d33f5bce3702	2
23	A	Product A	1000	2	1	8e9c4df4-e606-4230-bf18-0a78a7749230	1
24	B	Product B	1000	1	2	8e9c4df4-e606-4230-bf18-0a78a7749230	2
25	A	Product A	1000	2	1	04721dd0-a9a6-4d90-b081-b9a8717dfff7	1
26	B	Product B	1000	1	2	04721dd0-a9a6-4d90-b081-b9a8717dfff7	2
27	LAST	Product LAST	1000	1	16	0799fc23-5f84-4930-8f46-ed313a831bd3	16
\.
COPY public.outbox_outboxmessage (id, due_at, attempts, worker, started_at, finished_at, error, state, key, handler, arguments, request_id, created_at, urgent) FROM stdin;
2	2020-01-01 00:00:17.389905+00	1	worker:24863	2019-12-31 23:59:47.389905+00	2019-12-31 23:59:47.398653+00		done	paid:659bd55d-0762-408c-88db-3e8efd084dc7	send_mail	{}	202a5739748e75e572f933f0440bf523	2019-12-31 23:59:46.709954+00	t
3	2020-01-01 00:00:17.407295+00	1	worker:24863	2019-12-31 23:59:47.407295+00	2019-12-31 23:59:47.412439+00		done	paid:b1e5148d-42de-4312-87eb-7ba776b537e3	send_mail	{}	5611550f1998ed61236c4441f754a743	2019-12-31 23:59:46.800004+00	t
6	2020-01-01 00:00:17.419843+00	1	worker:24863	2019-12-31 23:59:47.419843+00	2019-12-31 23:59:47.428443+00		done	paid:8543e047-09b9-447e-b10f-92953e4a7be3	send_mail	{}	2a847a7b512307f1a5895dbe0e5a7461	2019-12-31 23:59:47.04604+00	t
4	2020-01-01 00:00:17.434381+00	1	worker:24863	2019-12-31 23:59:47.434381+00	2019-12-31 23:59:47.444355+00		done	shipped:659bd55d-0762-408c-88db-3e8efd084dc7	send_mail	{}		2019-12-31 23:59:46.823166+00	f
5	2020-01-01 00:00:17.450872+00	1	worker:24863	2019-12-31 23:59:47.450872+00	2019-12-31 23:59:47.517851+00		done	refund:d1311e0d-4e12-4c5c-920c-cdca1240c46a	make_refund	{}		2019-12-31 23:59:46.848994+00	f
7	2020-01-01 00:00:17.520699+00	1	worker:24863	2019-12-31 23:59:47.520699+00	2019-12-31 23:59:47.560057+00		done	refund:35c06d24-b5e3-400a-a107-f973ecca6cfd	make_refund	{}	d089248197c1f4f831ad557e8a2ec160	2019-12-31 23:59:47.114873+00	f
8	2020-01-01 00:00:17.578921+00	1	worker:24863	2019-12-31 23:59:47.578921+00	2019-12-31 23:59:47.601657+00		done	close:cef70d00-4cae-4f2b-a4ed-c01696cc42e3	close_page	{}		2019-12-31 23:59:47.127834+00	f
9	2020-01-01 00:00:17.604943+00	1	worker:24863	2019-12-31 23:59:47.604943+00	2019-12-31 23:59:47.692481+00		done	resize:products/bfc4600580cf4cb1913b6085ce105fae.png	resize_image	{}		2019-12-31 23:59:47.371168+00	f
15	2020-01-01 00:00:22.220768+00	1	worker:24863	2019-12-31 23:59:52.220768+00	2019-12-31 23:59:52.228431+00		done	paid:89b3cabd-72c1-448c-a827-92c0f4f694c8	send_mail	{}	59e21bf6e1d8ba3da7b88673b9c908a4	2019-12-31 23:59:52.010758+00	t
16	2020-01-01 00:00:22.248854+00	1	worker:24863	2019-12-31 23:59:52.248854+00	2019-12-31 23:59:52.255249+00		done	shipped:89b3cabd-72c1-448c-a827-92c0f4f694c8	send_mail	{}	3db30977eee4930fc665832a9c5ee3a8	2019-12-31 23:59:52.063989+00	f
26	2020-01-01 00:00:22.762184+00	1	worker:24863	2019-12-31 23:59:52.762184+00	2019-12-31 23:59:52.779799+00		done	webhook:04eb3dd8c474433281299ff3523287e9	send_webhook	{}	4207a84acacaaee89de5809daa56eb10	2019-12-31 23:59:52.74039+00	f
27	2020-01-01 00:00:23.107807+00	1	worker:24863	2019-12-31 23:59:53.107807+00	2019-12-31 23:59:53.112365+00		done	paid:87934941-36a0-45cc-81d8-efbda272adc4	send_mail	{}	3abf8f8aab885af75a75506e63651a0d	2019-12-31 23:59:52.913431+00	t
28	2020-01-01 00:00:23.129061+00	1	worker:24863	2019-12-31 23:59:53.129061+00	2019-12-31 23:59:53.14799+00		done	webhook:7e4d0df771a24897a71941bb31aacc28	send_webhook	{}	3abf8f8aab885af75a75506e63651a0d	2019-12-31 23:59:52.9189+00	f
30	2020-01-01 00:00:23.151753+00	1	worker:24863	2019-12-31 23:59:53.151753+00	2019-12-31 23:59:53.170997+00		done	webhook:51afb811217c4a22bd85735bae5cd730	send_webhook	{}	7468b1999a24ab6d548c08170bea7c69	2019-12-31 23:59:53.001433+00	f
39	2019-12-31 23:59:53.242233+00	0		\N	\N		waiting	webhook:ee5c8dfc30a3453393b7d078cd817f24	send_webhook	{"attempts": 0, "delivery_id": "9a8babe2-c50a-479c-b1dd-ccdf79ab1eeb"}		2019-12-31 23:59:53.242233+00	f
40	2019-12-31 23:59:53.296215+00	0		\N	\N		waiting	check:demo_event_7759d72eafe6b5c7139d51480e729b44	check_payment	{"payment_id": "2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b"}	2fac4535c170c0df02bc10dffd7b1fcb	2019-12-31 23:59:53.296215+00	f
41	2019-12-31 23:59:53.316208+00	0		\N	\N		waiting	sessions:7:8a64066a-9e3b-4524-b0df-0ea2be8861b3	end_sessions	{"user_id": 7, "email_digest": "8a424f9c8c820eb8426e12794a754239"}		2019-12-31 23:59:53.316208+00	f
42	2019-12-31 23:59:53.840972+00	0		\N	\N		waiting	entry:5:75752552a0824896b0c4418a79719299	mail_offer	{"entry_id": 5}		2019-12-31 23:59:53.840972+00	f
43	2019-12-31 23:59:54.097136+00	0		\N	\N		waiting	entry:9:38e839a51dfd485ab7b5ea25851e7a71	mail_line_over	{"entry_id": 9}		2019-12-31 23:59:54.097136+00	f
44	2019-12-31 23:59:54.106444+00	0		\N	\N		waiting	webhook:45f99ab38a8f4b01acd1446cb7222fe0	send_webhook	{"attempts": 0, "delivery_id": "12085b9f-5028-4949-abae-1391c5a25c1b"}		2019-12-31 23:59:54.106444+00	f
45	2019-12-31 23:59:54.136992+00	0		\N	\N		waiting	entry:6:1d07472805f44d5dbbedc4f6e4de8c13	mail_offer	{"entry_id": 6}	afec836f1b7dc0388e15acbe14026037	2019-12-31 23:59:54.136992+00	f
46	2019-12-31 23:59:54.152491+00	0		\N	\N		waiting	webhook:1effe4e84fc64e68bbfb294047b00b67	send_webhook	{"attempts": 0, "delivery_id": "a4b2fe64-4ffc-4414-9cfe-924b77873658"}		2019-12-31 23:59:54.152491+00	f
47	2019-12-31 23:59:54.243366+00	0		\N	\N		waiting	reminder:1:1577840394	mail_reminder	{"reminder_id": 1}		2019-12-31 23:59:54.243366+00	f
48	2019-12-31 23:59:54.51033+00	0		\N	\N		waiting	paid:96e7c0f0-cea7-4d04-98f1-d33f5bce3702	send_mail	{"to": ["shopper@example.com"], "html": "<!doctype html>\\n<html lang=\\"en\\">\\n<head><meta charset=\\"utf-8\\"><meta name=\\"viewport\\" content=\\"width=device-width\\"><title>Order 96E7C0F0 is paid</title></head>\\n<body style=\\"margin: 0; padding: 16px; background: #f7f6f3; color: #1b1a21; font: 16px/1.5 system-ui, sans-serif\\">\\n  <div style=\\"max-width: 520px; margin: auto; overflow: hidden; background: #fff; border-radius: 16px\\">\\n    <p style=\\"margin: 0; padding: 20px 24px; background: #1a1640; color: #ffffff; font-size: 20px; font-weight: bold\\">Doorbuster</p>\\n    <div style=\\"padding: 8px 24px 24px\\">\\n      <h1 style=\\"font-size: 22px\\">Order 96E7C0F0 is paid</h1>\\n      <p>Thank you. We will write again when your order ships.</p>\\n      \\n      \\n      \\n      <table style=\\"width: 100%; border-collapse: collapse\\">\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">2 of Product A</td><td style=\\"text-align: right; white-space: nowrap\\">$20.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">1 of Product B</td><td style=\\"text-align: right; white-space: nowrap\\">$10.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">Shipping</td><td style=\\"text-align: right; white-space: nowrap\\">$2.50</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db; font-weight: bold\\">\\n            <td style=\\"padding: 10px 0\\">Total</td><td style=\\"text-align: right; white-space: nowrap\\">$32.50</td>\\n          </tr>\\n        \\n      </table>\\n      <p>Address: A Buyer, 1 High Street, Hanoi, 100000, Vietnam</p>\\n      \\n      <a href=\\"https://shop.example.com/orders/96e7c0f0-cea7-4d04-98f1-d33f5bce3702/\\" style=\\"display: inline-block; padding: 12px 24px; background: #d6351f; color: #ffffff; border-radius: 10px; font-weight: bold; text-decoration: none\\">See your order</a>\\n    </div>\\n  </div>\\n  <p style=\\"text-align: center; font-size: 14px\\"><a href=\\"https://shop.example.com/pages/terms/2/\\" style=\\"margin: 0 8px; color: #5f5c69\\">Terms of sale</a> </p>\\n</body>\\n</html>\\n", "text": "Thank you. We will write again when your order ships.\\n\\n2 of Product A: $20.00\\n1 of Product B: $10.00\\nShipping: $2.50\\nTotal: $32.50\\n\\nAddress: A Buyer, 1 High Street, Hanoi, 100000, Vietnam\\n\\nYour order: https://shop.example.com/orders/96e7c0f0-cea7-4d04-98f1-d33f5bce3702/\\n\\nDoorbuster\\nTerms of sale: https://shop.example.com/pages/terms/2/\\n", "subject": "[Doorbuster] Order 96E7C0F0 is paid"}	28daf168846c63c995fcbd9f079d7423	2019-12-31 23:59:54.51033+00	t
49	2019-12-31 23:59:54.512504+00	0		\N	\N		waiting	webhook:0e18b74087e84c248d20e0bc2ac22d67	send_webhook	{"attempts": 0, "delivery_id": "2ee061b2-7274-4019-8468-ca6871846d1b"}	28daf168846c63c995fcbd9f079d7423	2019-12-31 23:59:54.512504+00	f
50	2019-12-31 23:59:54.55272+00	0		\N	\N		waiting	refund:a2b1a37e-51b2-4103-9fa9-c49653ea479f	make_refund	{"refund_id": "a2b1a37e-51b2-4103-9fa9-c49653ea479f"}		2019-12-31 23:59:54.55272+00	f
51	2019-12-31 23:59:54.588999+00	0		\N	\N		waiting	webhook:1d8492e7851341c88b14c844cca3bf1d	send_webhook	{"attempts": 0, "delivery_id": "9a526abd-4ad6-42ef-b779-2955943cdc45"}		2019-12-31 23:59:54.588999+00	f
52	2019-12-31 23:59:54.610591+00	0		\N	\N		waiting	close:d57f807c-5c33-4dc5-9fbd-1c09396cbabd	close_page	{"payment_id": "d57f807c-5c33-4dc5-9fbd-1c09396cbabd"}		2019-12-31 23:59:54.610591+00	f
53	2019-12-31 23:59:54.661567+00	0		\N	\N		waiting	resize:products/af919c1cfa73464193eee201d48263c0.png	resize_image	{"name": "products/af919c1cfa73464193eee201d48263c0.png"}		2019-12-31 23:59:54.661567+00	f
1	2020-01-01 00:00:17.376605+00	1	worker:24863	2019-12-31 23:59:47.376605+00	2019-12-31 23:59:47.384421+00		done	paid:d7da5aac-026a-48b2-ba7d-4b717bf12b01	send_mail	{}	6c4c2aec29ad56dca226139a4724b447	2019-12-31 23:59:46.578108+00	t
11	2020-01-01 00:00:17.567963+00	1	worker:24863	2019-12-31 23:59:47.567963+00	2019-12-31 23:59:47.574693+00		done	refunded:35c06d24-b5e3-400a-a107-f973ecca6cfd	send_mail	{}	d089248197c1f4f831ad557e8a2ec160	2019-12-31 23:59:47.552716+00	t
10	2020-01-01 00:00:17.699304+00	1	worker:24863	2019-12-31 23:59:47.699304+00	2019-12-31 23:59:47.705289+00		done	refunded:d1311e0d-4e12-4c5c-920c-cdca1240c46a	send_mail	{}		2019-12-31 23:59:47.513152+00	f
12	2020-01-01 00:00:21.849864+00	1	worker:24863	2019-12-31 23:59:51.849864+00	2019-12-31 23:59:51.855083+00		done	account:5:cc08a664-730a-4507-9dd9-55076a8d083b	send_mail	{}	38ce05aeed6da2726679a679b0cc4ad8	2019-12-31 23:59:50.286395+00	t
13	2020-01-01 00:00:21.860966+00	1	worker:24863	2019-12-31 23:59:51.860966+00	2019-12-31 23:59:51.864739+00		done	account:6:ec36f75b-bd47-4a83-b4b1-15e5593e9f12	send_mail	{}	445f717c9baed325bc6e559ad98930b6	2019-12-31 23:59:51.842797+00	t
14	2020-01-01 00:00:22.210192+00	1	worker:24863	2019-12-31 23:59:52.210192+00	2019-12-31 23:59:52.216242+00		done	account:6:a8928197-8c4c-4b07-9854-93a1b2e46a06	send_mail	{}	5a3ebbd1517c6240978ab4892cebc941	2019-12-31 23:59:51.899802+00	t
17	2020-01-01 00:00:22.234347+00	1	worker:24863	2019-12-31 23:59:52.234347+00	2019-12-31 23:59:52.241432+00		done	paid:4d9a77f3-23bd-4497-be98-0d09e005ee74	send_mail	{}	65d6b586e9fdf36eb6bd434716529013	2019-12-31 23:59:52.166069+00	t
18	2020-01-01 00:00:22.259853+00	1	worker:24863	2019-12-31 23:59:52.259853+00	2019-12-31 23:59:52.333223+00		done	refund:9fb2729d-34d5-4a48-afe1-e65243439a66	make_refund	{}		2019-12-31 23:59:52.205467+00	f
19	2020-01-01 00:00:22.336324+00	1	worker:24863	2019-12-31 23:59:52.336324+00	2019-12-31 23:59:52.341608+00		done	refunded:1770f0ae-b96f-481e-8391-60d272953725	send_mail	{}		2019-12-31 23:59:52.299656+00	f
20	2020-01-01 00:00:22.34621+00	1	worker:24863	2019-12-31 23:59:52.34621+00	2019-12-31 23:59:52.352463+00		done	refund-failed-staff:9fb2729d-34d5-4a48-afe1-e65243439a66	send_mail	{}		2019-12-31 23:59:52.31129+00	f
21	2020-01-01 00:00:22.35734+00	1	worker:24863	2019-12-31 23:59:52.35734+00	2019-12-31 23:59:52.3611+00		done	refunded:3556db91-3354-4ee1-90e5-c03d44574cd8	send_mail	{}		2019-12-31 23:59:52.328144+00	f
22	2020-01-01 00:00:22.657589+00	1	worker:24863	2019-12-31 23:59:52.657589+00	2019-12-31 23:59:52.664051+00		done	paid:dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	send_mail	{}	44b5d8af15bf4eb783f0f5e6a0aeb575	2019-12-31 23:59:52.561729+00	t
23	2020-01-01 00:00:22.67055+00	1	worker:24863	2019-12-31 23:59:52.67055+00	2019-12-31 23:59:52.694156+00		done	webhook:7b675429af7547af80d6f2b15cc8bf9b	send_webhook	{}	44b5d8af15bf4eb783f0f5e6a0aeb575	2019-12-31 23:59:52.564287+00	f
24	2020-01-01 00:00:22.699967+00	1	worker:24863	2019-12-31 23:59:52.699967+00	2019-12-31 23:59:52.747292+00		done	refund:412bd982-c302-4e19-811d-08a1cc93abf1	make_refund	{}	4207a84acacaaee89de5809daa56eb10	2019-12-31 23:59:52.637671+00	f
25	2020-01-01 00:00:22.751663+00	1	worker:24863	2019-12-31 23:59:52.751663+00	2019-12-31 23:59:52.757527+00		done	refunded:412bd982-c302-4e19-811d-08a1cc93abf1	send_mail	{}	4207a84acacaaee89de5809daa56eb10	2019-12-31 23:59:52.737013+00	f
54	2019-12-31 23:59:54.668465+00	0		\N	\N		waiting	audit:4	audit_sale	{"sale_id": 1}		2019-12-31 23:59:54.668465+00	f
29	2020-01-01 00:00:23.117105+00	1	worker:24863	2019-12-31 23:59:53.117105+00	2019-12-31 23:59:53.119767+00		done	paid:56ee9d5a-50b5-4dd5-9b53-453717d991da	send_mail	{}	7468b1999a24ab6d548c08170bea7c69	2019-12-31 23:59:52.999125+00	t
31	2020-01-01 00:00:23.123195+00	1	worker:24863	2019-12-31 23:59:53.123195+00	2019-12-31 23:59:53.126343+00		done	paid:3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	send_mail	{}	49a55ae094b2b0972cbc14fff37f2760	2019-12-31 23:59:53.092334+00	t
33	2019-12-31 23:59:58.142715+00	0		\N	\N		waiting	webhook:27ad2e4f69cf4564be3062a2a3610d42	send_webhook	{"attempts": 1, "delivery_id": "d12323a8-4720-4f86-b847-a67c4cf753d1"}	3abf8f8aab885af75a75506e63651a0d	2019-12-31 23:59:53.142715+00	f
34	2019-12-31 23:59:58.166845+00	0		\N	\N		waiting	webhook:979a7f1c16514d5ead6fa5dace62aa4c	send_webhook	{"attempts": 1, "delivery_id": "189066a4-bbe7-4018-832f-42949e363120"}	7468b1999a24ab6d548c08170bea7c69	2019-12-31 23:59:53.166845+00	f
35	2019-12-31 23:59:58.194394+00	0		\N	\N		waiting	webhook:2774cfe573704cce9ce540bddaecb535	send_webhook	{"attempts": 1, "delivery_id": "3dba35bb-ba0f-40f9-a4f0-95e1411cdefc"}	49a55ae094b2b0972cbc14fff37f2760	2019-12-31 23:59:53.194394+00	f
32	2020-01-01 00:00:23.175338+00	1	worker:24863	2019-12-31 23:59:53.175338+00	2019-12-31 23:59:53.199691+00		done	webhook:cd8e6032960344e2b90c1e8434c2a4e5	send_webhook	{}	49a55ae094b2b0972cbc14fff37f2760	2019-12-31 23:59:53.094408+00	f
36	2019-12-31 23:59:53.226066+00	0		\N	\N		waiting	parcels:cd367afc-4358-4087-a108-32e0cf27f231:1	ship_parcels	{"ids": [1]}		2019-12-31 23:59:53.226066+00	f
37	2019-12-31 23:59:53.226066+00	0		\N	\N		waiting	parcels:cd367afc-4358-4087-a108-32e0cf27f231:2	ship_parcels	{"ids": [2]}		2019-12-31 23:59:53.226066+00	f
38	2019-12-31 23:59:53.240544+00	0		\N	\N		waiting	shipped:87934941-36a0-45cc-81d8-efbda272adc4	send_mail	{"to": ["regular@example.com"], "html": "<!doctype html>\\n<html lang=\\"en\\">\\n<head><meta charset=\\"utf-8\\"><meta name=\\"viewport\\" content=\\"width=device-width\\"><title>Order 87934941 has shipped</title></head>\\n<body style=\\"margin: 0; padding: 16px; background: #f7f6f3; color: #1b1a21; font: 16px/1.5 system-ui, sans-serif\\">\\n  <div style=\\"max-width: 520px; margin: auto; overflow: hidden; background: #fff; border-radius: 16px\\">\\n    <p style=\\"margin: 0; padding: 20px 24px; background: #1a1640; color: #ffffff; font-size: 20px; font-weight: bold\\">Doorbuster</p>\\n    <div style=\\"padding: 8px 24px 24px\\">\\n      <h1 style=\\"font-size: 22px\\">Order 87934941 has shipped</h1>\\n      <p>Your order is on its way.</p>\\n      \\n      <p>Tracking: UPS 1Z999000</p>\\n      <p><a href=\\"https://www.ups.com/track?tracknum=1Z999000\\" style=\\"color: #1b1a21; font-weight: bold\\">Track your parcel</a></p>\\n      <table style=\\"width: 100%; border-collapse: collapse\\">\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">1 of Product P</td><td style=\\"text-align: right; white-space: nowrap\\">$10.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">Shipping</td><td style=\\"text-align: right; white-space: nowrap\\">$9.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db; font-weight: bold\\">\\n            <td style=\\"padding: 10px 0\\">Total</td><td style=\\"text-align: right; white-space: nowrap\\">$19.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">Includes VAT (10%)</td><td style=\\"text-align: right; white-space: nowrap\\">$1.73</td>\\n          </tr>\\n        \\n      </table>\\n      <p>Address: A Buyer, 1 High Street, Hanoi, 100000, Vietnam</p>\\n      \\n      <a href=\\"https://shop.example.com/orders/87934941-36a0-45cc-81d8-efbda272adc4/\\" style=\\"display: inline-block; padding: 12px 24px; background: #d6351f; color: #ffffff; border-radius: 10px; font-weight: bold; text-decoration: none\\">See your order</a>\\n    </div>\\n  </div>\\n  <p style=\\"text-align: center; font-size: 14px\\"><a href=\\"https://shop.example.com/pages/terms/2/\\" style=\\"margin: 0 8px; color: #5f5c69\\">Terms of sale</a> </p>\\n</body>\\n</html>\\n", "text": "Your order is on its way.\\n\\nTracking: UPS 1Z999000\\nTrack your parcel: https://www.ups.com/track?tracknum=1Z999000\\n\\n1 of Product P: $10.00\\nShipping: $9.00\\nTotal: $19.00\\nIncludes VAT (10%): $1.73\\n\\nAddress: A Buyer, 1 High Street, Hanoi, 100000, Vietnam\\n\\nYour order: https://shop.example.com/orders/87934941-36a0-45cc-81d8-efbda272adc4/\\n\\nDoorbuster\\nTerms of sale: https://shop.example.com/pages/terms/2/\\n", "subject": "[Doorbuster] Order 87934941 has shipped"}		2019-12-31 23:59:53.240544+00	f
55	2019-12-31 23:59:56.266435+00	0		\N	\N		waiting	paid:0799fc23-5f84-4930-8f46-ed313a831bd3	send_mail	{"to": ["shopper@example.com"], "html": "<!doctype html>\\n<html lang=\\"en\\">\\n<head><meta charset=\\"utf-8\\"><meta name=\\"viewport\\" content=\\"width=device-width\\"><title>Order 0799FC23 is paid</title></head>\\n<body style=\\"margin: 0; padding: 16px; background: #f7f6f3; color: #1b1a21; font: 16px/1.5 system-ui, sans-serif\\">\\n  <div style=\\"max-width: 520px; margin: auto; overflow: hidden; background: #fff; border-radius: 16px\\">\\n    <p style=\\"margin: 0; padding: 20px 24px; background: #1a1640; color: #ffffff; font-size: 20px; font-weight: bold\\">Doorbuster</p>\\n    <div style=\\"padding: 8px 24px 24px\\">\\n      <h1 style=\\"font-size: 22px\\">Order 0799FC23 is paid</h1>\\n      <p>Thank you. We will write again when your order ships.</p>\\n      \\n      \\n      \\n      <table style=\\"width: 100%; border-collapse: collapse\\">\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">1 of Product LAST</td><td style=\\"text-align: right; white-space: nowrap\\">$10.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db\\">\\n            <td style=\\"padding: 10px 0\\">Shipping</td><td style=\\"text-align: right; white-space: nowrap\\">$0.00</td>\\n          </tr>\\n        \\n          <tr style=\\"border-top: 1px solid #e4e1db; font-weight: bold\\">\\n            <td style=\\"padding: 10px 0\\">Total</td><td style=\\"text-align: right; white-space: nowrap\\">$10.00</td>\\n          </tr>\\n        \\n      </table>\\n      <p>Address: A Buyer, 1 High Street, Hanoi, 100000, Vietnam</p>\\n      \\n      <a href=\\"https://shop.example.com/orders/0799fc23-5f84-4930-8f46-ed313a831bd3/\\" style=\\"display: inline-block; padding: 12px 24px; background: #d6351f; color: #ffffff; border-radius: 10px; font-weight: bold; text-decoration: none\\">See your order</a>\\n    </div>\\n  </div>\\n  <p style=\\"text-align: center; font-size: 14px\\"><a href=\\"https://shop.example.com/pages/terms/2/\\" style=\\"margin: 0 8px; color: #5f5c69\\">Terms of sale</a> </p>\\n</body>\\n</html>\\n", "text": "Thank you. We will write again when your order ships.\\n\\n1 of Product LAST: $10.00\\nShipping: $0.00\\nTotal: $10.00\\n\\nAddress: A Buyer, 1 High Street, Hanoi, 100000, Vietnam\\n\\nYour order: https://shop.example.com/orders/0799fc23-5f84-4930-8f46-ed313a831bd3/\\n\\nDoorbuster\\nTerms of sale: https://shop.example.com/pages/terms/2/\\n", "subject": "[Doorbuster] Order 0799FC23 is paid"}	a00adaf2c31b50ca20fee1c6a5b7f24c	2019-12-31 23:59:56.266435+00	t
56	2019-12-31 23:59:56.268056+00	0		\N	\N		waiting	webhook:dc762eef6f264b7c95520255e1ad27e3	send_webhook	{"attempts": 0, "delivery_id": "998f34c7-57c1-431e-bb1a-1eba9ca8b7bc"}	a00adaf2c31b50ca20fee1c6a5b7f24c	2019-12-31 23:59:56.268056+00	f
\.
COPY public.pages_page (id, kind, text) FROM stdin;
1	terms	The second terms.
\.
COPY public.pages_pageversion (id, kind, text, saved_at) FROM stdin;
1	terms	The first terms.	2019-12-31 23:59:50.383655+00
2	terms	The second terms.	2019-12-31 23:59:52.785921+00
\.
COPY public.payments_payment (id, gateway, reference, url, email, amount, currency, state, refund_reason, created_at, changed_at, order_id, asked_at, charged_back, dispute, dispute_as_of, in_doubt, is_test, lines) FROM stdin;
d1311e0d-4e12-4c5c-920c-cdca1240c46a	demo	demo_18f03cde128686948d99049d3e71b1b3	http://gateway.invalid/pay/demo_18f03cde128686948d99049d3e71b1b3	shopper@example.com	1250	USD	refunded		2019-12-31 23:59:46.738958+00	2019-12-31 23:59:47.495531+00	b1e5148d-42de-4312-87eb-7ba776b537e3	\N	0		\N	f	f	[["1 of Product A", 1000, false], ["Shipping", 250, false]]
2de7e065-699e-4eba-892c-9c2901ba8df8	demo	demo_fe10b25564b98ac8bc9c942d8060612b	http://gateway.invalid/pay/demo_fe10b25564b98ac8bc9c942d8060612b	shopper@example.com	1250	USD	paid		2019-12-31 23:59:46.391601+00	2019-12-31 23:59:46.492438+00	d7da5aac-026a-48b2-ba7d-4b717bf12b01	\N	0		\N	f	f	[["1 of Product A", 1000, false], ["Shipping", 250, false]]
35c06d24-b5e3-400a-a107-f973ecca6cfd	demo	demo_d1d9fc84d0809679d68ee4d86a3839c6	http://gateway.invalid/pay/demo_d1d9fc84d0809679d68ee4d86a3839c6	shopper@example.com	1250	USD	refunded	too_late	2019-12-31 23:59:46.91388+00	2019-12-31 23:59:47.54239+00	64fbcfe2-8d31-4f20-a732-1c26fc82e132	\N	0		\N	f	f	[["1 of Product A", 1000, false], ["Shipping", 250, false]]
cef70d00-4cae-4f2b-a4ed-c01696cc42e3	demo	demo_2d8d7c8f5289c787979823ae8054c858	http://gateway.invalid/pay/demo_2d8d7c8f5289c787979823ae8054c858	shopper@example.com	1250	USD	closed		2019-12-31 23:59:46.937388+00	2019-12-31 23:59:47.126495+00	cc82af82-1ff9-44d4-8801-12de0cf81c93	\N	0		\N	f	f	[["1 of Product A", 1000, false], ["Shipping", 250, false]]
89844e3b-e87f-4296-b80d-68f2923a1251	demo	demo_cf50a24d20b49e738a60abbeb1c3cadb	http://gateway.invalid/pay/demo_cf50a24d20b49e738a60abbeb1c3cadb	shopper@example.com	1250	USD	paid		2019-12-31 23:59:46.638601+00	2019-12-31 23:59:46.702978+00	659bd55d-0762-408c-88db-3e8efd084dc7	\N	0		\N	f	f	[["1 of Product A", 1000, false], ["Shipping", 250, false]]
6af02170-bbea-48ba-bbb4-5a2689f9000e	demo	demo_7ab1667f9caa89f270ff3dd501864bc9	http://gateway.invalid/pay/demo_7ab1667f9caa89f270ff3dd501864bc9	slow@example.com	3294	USD	open		2019-12-31 23:59:52.500896+00	2019-12-31 23:59:52.500902+00	936c5dfa-fb7b-4b0b-9eae-3aecee4b75d6	\N	0		\N	t	f	[["3 of Product P", 3000, false], ["Shipping", 400, false], ["Discount (TENOFF)", -300, false], ["Sales tax (6.25%)", 194, false]]
9ef0c4ba-ebbe-4f22-b002-e99d18b045b7	demo	demo_f233074760bf8338d5c89594c08a59dd	http://gateway.invalid/pay/demo_f233074760bf8338d5c89594c08a59dd	regular@example.com	1900	USD	paid		2019-12-31 23:59:52.944386+00	2019-12-31 23:59:52.9898+00	56ee9d5a-50b5-4dd5-9b53-453717d991da	\N	0		\N	f	f	[["1 of Product P", 1000, false], ["Shipping", 900, false], ["Includes VAT (10%)", 173, true]]
c5100989-d6f7-4da6-a576-23ec5a73750b	demo	demo_60dbbbd38c92c5d25ae2c28b25ce6f5d	http://gateway.invalid/pay/demo_60dbbbd38c92c5d25ae2c28b25ce6f5d	thrifty@example.com	3294	USD	paid		2019-12-31 23:59:52.443143+00	2019-12-31 23:59:52.551759+00	dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	\N	0		\N	f	f	[["3 of Product P", 3000, false], ["Shipping", 400, false], ["Discount (TENOFF)", -300, false], ["Sales tax (6.25%)", 194, false]]
98acc9e0-9fec-41e5-bdda-1139de13572d	demo	demo_744ffc86dd9836703881d3f876ad2bc5	http://gateway.invalid/pay/demo_744ffc86dd9836703881d3f876ad2bc5	shopper@example.com	1250	USD	paid		2019-12-31 23:59:46.884793+00	2019-12-31 23:59:47.036383+00	8543e047-09b9-447e-b10f-92953e4a7be3	\N	0		\N	f	f	[["1 of Product A", 1000, false], ["Shipping", 250, false]]
17df00e3-b288-495b-8688-7f44ecd29f25	demo	demo_9323de3d281916edafb07b3afcb278a5	http://gateway.invalid/pay/demo_9323de3d281916edafb07b3afcb278a5	shopper@example.com	3250	USD	open		2019-12-31 23:59:54.623289+00	2019-12-31 23:59:54.623297+00	04721dd0-a9a6-4d90-b081-b9a8717dfff7	\N	0		\N	t	f	[["2 of Product A", 2000, false], ["1 of Product B", 1000, false], ["Shipping", 250, false]]
2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b	demo	demo_2170857bdf157fb283dd74a0c42f6c58	http://gateway.invalid/pay/demo_2170857bdf157fb283dd74a0c42f6c58	unlucky@example.com	1900	USD	paid		2019-12-31 23:59:52.106784+00	2019-12-31 23:59:52.157207+00	4d9a77f3-23bd-4497-be98-0d09e005ee74	\N	0		\N	f	f	[["1 of Product P", 1000, false], ["Shipping", 900, false], ["Includes VAT (10%)", 173, true]]
4ef9dd8f-fc3e-420e-b15d-46b905a8fe2a	demo	demo_fe0e4e4cb679c1e0360cdc58d5aa569a	http://gateway.invalid/pay/demo_fe0e4e4cb679c1e0360cdc58d5aa569a	regular@example.com	1900	USD	paid		2019-12-31 23:59:52.845+00	2019-12-31 23:59:52.903147+00	87934941-36a0-45cc-81d8-efbda272adc4	\N	0		\N	f	f	[["1 of Product P", 1000, false], ["Shipping", 900, false], ["Includes VAT (10%)", 173, true]]
a2b1a37e-51b2-4103-9fa9-c49653ea479f	demo	demo_5b0527b00b2074a8ace91ca803055e9b	http://gateway.invalid/pay/demo_5b0527b00b2074a8ace91ca803055e9b	shopper@example.com	3250	USD	refunding		2019-12-31 23:59:54.448807+00	2019-12-31 23:59:54.549854+00	96e7c0f0-cea7-4d04-98f1-d33f5bce3702	\N	0		\N	f	f	[["2 of Product A", 2000, false], ["1 of Product B", 1000, false], ["Shipping", 250, false]]
1643da4c-f4e0-4a27-8bd5-aa3a08f53509	demo	demo_284bb6e3bb5de3c5c2fd8257154aa296	http://gateway.invalid/pay/demo_284bb6e3bb5de3c5c2fd8257154aa296	regular@example.com	1900	USD	paid		2019-12-31 23:59:53.025816+00	2019-12-31 23:59:53.082761+00	3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	\N	0		\N	f	f	[["1 of Product P", 1000, false], ["Shipping", 900, false], ["Includes VAT (10%)", 173, true]]
8acf03a6-ab0b-4686-b60a-0a019610d137	demo	demo_a2cfe0c3cf9d8c1e6e02e779586f69da			1900	USD	paid		2019-12-31 23:59:51.953671+00	2019-12-31 23:59:52.00196+00	89b3cabd-72c1-448c-a827-92c0f4f694c8	\N	0		\N	f	f	\N
d57f807c-5c33-4dc5-9fbd-1c09396cbabd	demo	demo_11a6f7dc7ed0ccc7353858dd4ec7ccab	http://gateway.invalid/pay/demo_11a6f7dc7ed0ccc7353858dd4ec7ccab	shopper@example.com	3250	USD	closed		2019-12-31 23:59:54.570184+00	2019-12-31 23:59:54.609355+00	8e9c4df4-e606-4230-bf18-0a78a7749230	\N	0		\N	t	f	[["2 of Product A", 2000, false], ["1 of Product B", 1000, false], ["Shipping", 250, false]]
d9b65e58-50e6-4de8-a15d-f216b550f903	demo	demo_0312960b12379f2f70bf27a12ef3c510	http://gateway.invalid/pay/demo_0312960b12379f2f70bf27a12ef3c510	shopper@example.com	1000	USD	paid		2019-12-31 23:59:56.211611+00	2019-12-31 23:59:56.259268+00	0799fc23-5f84-4930-8f46-ed313a831bd3	\N	0		\N	f	f	[["1 of Product LAST", 1000, false], ["Shipping", 0, false]]
\.
COPY public.payments_refund (id, key, request, amount, discount, tax, units, shipping, restock, reason, at_gateway, state, failure, reference, created_at, made_at, changed_at, order_id, payment_id) FROM stdin;
d1311e0d-4e12-4c5c-920c-cdca1240c46a		{"lines": null, "amount": null, "restock": true, "shipping": false}	1250	0	0	{"3": 1}	t	t	staff	f	made			2019-12-31 23:59:46.841449+00	2019-12-31 23:59:47.488825+00	2019-12-31 23:59:47.488825+00	b1e5148d-42de-4312-87eb-7ba776b537e3	d1311e0d-4e12-4c5c-920c-cdca1240c46a
35c06d24-b5e3-400a-a107-f973ecca6cfd		\N	1250	0	0	{}	f	f	too_late	f	made			2019-12-31 23:59:47.108378+00	2019-12-31 23:59:47.535946+00	2019-12-31 23:59:47.535946+00	64fbcfe2-8d31-4f20-a732-1c26fc82e132	35c06d24-b5e3-400a-a107-f973ecca6cfd
1770f0ae-b96f-481e-8391-60d272953725		\N	1300	0	118	{}	f	f	staff	t	made			2019-12-31 23:59:52.285136+00	2019-12-31 23:59:52.287276+00	2019-12-31 23:59:52.287276+00	4d9a77f3-23bd-4497-be98-0d09e005ee74	2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b
9fb2729d-34d5-4a48-afe1-e65243439a66		{"lines": null, "amount": 500, "restock": false, "shipping": false}	500	0	46	{}	f	f	staff	f	failed	The demo gateway answered 409: b'{"error": "This charge was not paid, or has less than that left."}'		2019-12-31 23:59:52.19558+00	\N	2019-12-31 23:59:52.301318+00	4d9a77f3-23bd-4497-be98-0d09e005ee74	2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b
3556db91-3354-4ee1-90e5-c03d44574cd8		\N	500	0	46	{}	f	f	staff	t	made			2019-12-31 23:59:52.314918+00	2019-12-31 23:59:52.316664+00	2019-12-31 23:59:52.316664+00	4d9a77f3-23bd-4497-be98-0d09e005ee74	2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b
412bd982-c302-4e19-811d-08a1cc93abf1	k	{"lines": {"11": 1}, "amount": null, "restock": true, "shipping": false}	956	100	56	{"11": 1}	f	t	staff	f	made			2019-12-31 23:59:52.628331+00	2019-12-31 23:59:52.716734+00	2019-12-31 23:59:52.716734+00	dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	c5100989-d6f7-4da6-a576-23ec5a73750b
a2b1a37e-51b2-4103-9fa9-c49653ea479f		{"lines": null, "amount": null, "restock": false, "shipping": false}	3250	0	0	{"21": 2, "22": 1}	t	f	staff	f	owed			2019-12-31 23:59:54.53937+00	\N	2019-12-31 23:59:54.539379+00	96e7c0f0-cea7-4d04-98f1-d33f5bce3702	a2b1a37e-51b2-4103-9fa9-c49653ea479f
\.
COPY public.payments_webhookevent (id, gateway, event_id, received_at, payment_id) FROM stdin;
1	demo	demo_event_e0f6d0cedb72dc9bb9312506ff73cffc	2019-12-31 23:59:46.490222+00	2de7e065-699e-4eba-892c-9c2901ba8df8
2	demo	demo_event_43a3712444679a75dbcc61e2b5ef0c07	2019-12-31 23:59:46.701507+00	89844e3b-e87f-4296-b80d-68f2923a1251
3	demo	demo_event_e565643d085e22ec60f37916f56cb7a1	2019-12-31 23:59:46.785208+00	d1311e0d-4e12-4c5c-920c-cdca1240c46a
4	demo	demo_event_a274a69f87480574469fbe4969990da4	2019-12-31 23:59:47.03401+00	98acc9e0-9fec-41e5-bdda-1139de13572d
5	demo	demo_event_ae8ff85347c19e7327964644b53a9552	2019-12-31 23:59:47.098266+00	35c06d24-b5e3-400a-a107-f973ecca6cfd
6	demo	demo_event_80ce6a64d1a3a21e8ec5e8e50dd179bf	2019-12-31 23:59:52.000682+00	8acf03a6-ab0b-4686-b60a-0a019610d137
7	demo	demo_event_2abd5c79febd4d1e7632f1bbbcbe0da4	2019-12-31 23:59:52.155663+00	2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b
8	demo	demo_event_9024353ef5394aeea1d7bd221202c1d5	2019-12-31 23:59:52.550362+00	c5100989-d6f7-4da6-a576-23ec5a73750b
9	demo	demo_event_599fdcbd6fc4f5582022546dab0ad9d3	2019-12-31 23:59:52.901824+00	4ef9dd8f-fc3e-420e-b15d-46b905a8fe2a
10	demo	demo_event_1c66324a617fe872ef98e98c57b183fe	2019-12-31 23:59:52.988375+00	9ef0c4ba-ebbe-4f22-b002-e99d18b045b7
11	demo	demo_event_3960bea79308c3735a2fd281d74a30a1	2019-12-31 23:59:53.081234+00	1643da4c-f4e0-4a27-8bd5-aa3a08f53509
12	demo	demo_event_7759d72eafe6b5c7139d51480e729b44	2019-12-31 23:59:53.290817+00	2dcdd0af-c30b-4f04-ac37-6daf5b3a4c0b
13	demo	demo_event_7832ca3701774cb721fc03ba7bb9ea18	2019-12-31 23:59:54.498433+00	a2b1a37e-51b2-4103-9fa9-c49653ea479f
14	demo	demo_event_bf97ee80eaa30b73ccd1451d896c6fa3	2019-12-31 23:59:56.257421+00	d9b65e58-50e6-4de8-a15d-f216b550f903
\.
COPY public.pricing_codeuse (order_id, released, code_id) FROM stdin;
dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	f	1
936c5dfa-fb7b-4b0b-9eae-3aecee4b75d6	f	1
\.
COPY public.pricing_discountcode (id, code, percent, amount, free_shipping, starts_at, ends_at, max_uses, uses_per_customer, sale_id) FROM stdin;
1	TENOFF	10.00	\N	f	\N	\N	3	1	2
\.
COPY public.pricing_shippingrate (id, name, countries, fee, free_from, sale_id) FROM stdin;
1	Ground	{US}	400	10000	2
2	Abroad	{}	900	\N	2
\.
COPY public.pricing_taxrate (id, name, country, region, percent, included, on_shipping, sale_id) FROM stdin;
1	Sales tax	US	TX	6.2500	f	t	2
2	VAT	VN		10.0000	t	t	2
\.
COPY public.sales_offer (id, price, variant_id, sale_id, withdrawn_at) FROM stdin;
1	1000	1	1	\N
2	1000	2	1	\N
3	1000	3	2	\N
4	1000	4	3	\N
5	1000	5	4	\N
6	1000	6	5	\N
7	1000	7	6	\N
8	1000	8	7	\N
9	1000	9	8	\N
10	1000	10	9	\N
11	1000	11	10	\N
12	1000	12	11	\N
13	1000	13	11	2019-12-31 23:59:54.292373+00
14	1000	14	12	\N
15	1000	15	13	\N
16	1000	16	14	\N
17	1000	17	15	\N
\.
COPY public.sales_sale (id, name, slug, description, starts_at, ends_at, paused, "limit", hold_seconds, shipping_fee, ships_to, lapse_limit, queue_rate, turn_seconds, asks_challenge, needs_phone, draws_at, former_slugs, has_waitlist, hides_counts, needs_code, public_at, published_at, refuses_throwaway_mail, shared_code, unlisted, offer_seconds) FROM stdin;
1	Drop	drop		2019-12-31 23:59:46.210165+00	\N	f	\N	82800	250	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
2	Priced	priced		2019-12-31 23:59:50.729311+00	\N	f	\N	82800	0	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
3	One-Each	one-each		2019-12-31 23:59:51.093495+00	\N	f	1	82800	0	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
4	Draft	draft		2019-12-31 23:59:53.369423+00	\N	f	1	600	0	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	\N	f		f	43200
5	Members	members		2019-12-31 23:59:53.388391+00	\N	f	1	600	0	{}	3	\N	120	f	f	\N	{}	f	t	t	\N	1993-01-02 03:55:35+00	f	FRIENDS	t	43200
6	Open-Raffle	open-raffle		2019-12-31 22:59:53.55462+00	\N	f	1	600	0	{}	3	\N	120	f	f	2020-01-01 23:59:53.55462+00	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
7	Drawn-Raffle	drawn-raffle		2019-12-31 22:59:53.648743+00	\N	f	1	600	0	{}	3	\N	120	f	f	2019-12-31 23:59:53.79365+00	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
8	Waiting-List	waiting-list		2019-12-31 23:59:53.904477+00	\N	f	\N	600	0	{}	3	\N	120	f	f	\N	{}	t	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
9	Soon	soon		2020-01-01 00:59:54.165167+00	\N	f	1	600	0	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
10	Tomorrow	tomorrow		2020-01-01 23:59:54.195467+00	\N	f	1	600	0	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
11	Old-Name	new-name		2019-12-31 23:59:54.244906+00	\N	f	1	82800	0	{}	3	\N	120	f	f	\N	{old-name}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
12	Paused	paused		2019-12-31 23:59:54.303513+00	\N	t	1	600	0	{}	3	0.001	3600	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
13	Interrupted	interrupted		2019-12-31 23:59:54.360253+00	\N	f	1	600	0	{}	3	0.001	3600	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
14	Last-One	last-one		2019-12-31 23:59:56.17283+00	\N	f	1	600	0	{}	3	\N	120	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
15	Queued	queued		2019-12-31 23:59:59.294416+00	\N	f	1	600	0	{}	3	0.001	3600	f	f	\N	{}	f	f	f	\N	1993-01-02 03:55:35+00	f		f	43200
\.
COPY public.warehouse_apiaction (id, text, made_at, order_id, key_id) FROM stdin;
1	Fulfilled	2019-12-31 23:59:52.05699+00	89b3cabd-72c1-448c-a827-92c0f4f694c8	1
2	Refunded a part and restocked	2019-12-31 23:59:52.630787+00	dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	2
\.
COPY public.warehouse_apikey (id, name, digest, start, created_at, used_at, revoked_at, role_id) FROM stdin;
1	Fulfilment key	349ff63c71d6f9e89fa81cbaf17b20768e6364cfc51eb9696c9baa00efc4148b	dbk_9R1F8n	2019-12-31 23:59:52.023189+00	2019-12-31 23:59:52.045126+00	\N	3
2	Refunds key	6202ee75e2bc14f971da083cf4858dc052e6130627cffc039a41de852765c5be	dbk_GcFSFX	2019-12-31 23:59:52.580162+00	2019-12-31 23:59:52.603159+00	\N	4
3	Viewer key	fc64041f65419b1f80a14dc3877b7768e8efd8431864a5eb802dfed52e31c643	dbk_73x8uZ	2019-12-31 23:59:53.247038+00	\N	2019-12-31 23:59:53.214916+00	1
\.
COPY public.warehouse_batch (id, sent_at, size, sent_by_id) FROM stdin;
1	2019-12-31 23:59:53.204674+00	3	5
\.
COPY public.warehouse_delivery (id, event, amount, happened_at, state, attempts, answers, next_attempt_at, order_id, webhook_id) FROM stdin;
70b716f1-92b9-43a3-b34b-dead5beae50a	paid	0	2019-12-31 23:59:52.555971+00	delivered	1	[["2019-12-31T23:59:52.690020+00:00", "HTTP 200"]]	\N	dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	1
145683a3-62aa-4a77-83e1-aeaf9c3ce5d7	refunded	956	2019-12-31 23:59:52.724755+00	delivered	1	[["2019-12-31T23:59:52.775853+00:00", "HTTP 200"]]	\N	dcdaf2b4-ca70-4c33-82e5-6aecbd4beacc	1
d12323a8-4720-4f86-b847-a67c4cf753d1	paid	0	2019-12-31 23:59:52.90507+00	waiting	1	[["2019-12-31T23:59:53.140849+00:00", "HTTP 503"]]	2019-12-31 23:59:58.140849+00	87934941-36a0-45cc-81d8-efbda272adc4	1
189066a4-bbe7-4018-832f-42949e363120	paid	0	2019-12-31 23:59:52.991051+00	waiting	1	[["2019-12-31T23:59:53.165263+00:00", "HTTP 503"]]	2019-12-31 23:59:58.165263+00	56ee9d5a-50b5-4dd5-9b53-453717d991da	1
3dba35bb-ba0f-40f9-a4f0-95e1411cdefc	paid	0	2019-12-31 23:59:53.083937+00	waiting	1	[["2019-12-31T23:59:53.191511+00:00", "HTTP 503"]]	2019-12-31 23:59:58.191511+00	3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	1
9a8babe2-c50a-479c-b1dd-ccdf79ab1eeb	shipped	0	2019-12-31 23:59:53.233795+00	waiting	0	[]	\N	87934941-36a0-45cc-81d8-efbda272adc4	1
12085b9f-5028-4949-abae-1391c5a25c1b	cancelled	0	2019-12-31 23:59:54.10494+00	waiting	0	[]	\N	1e16a6a6-0ced-4f35-86fe-009fadf93d97	1
a4b2fe64-4ffc-4414-9cfe-924b77873658	cancelled	0	2019-12-31 23:59:54.149903+00	waiting	0	[]	\N	20e3dbf3-b409-4e98-af3f-beaa455c6242	1
2ee061b2-7274-4019-8468-ca6871846d1b	paid	0	2019-12-31 23:59:54.501505+00	waiting	0	[]	\N	96e7c0f0-cea7-4d04-98f1-d33f5bce3702	1
9a526abd-4ad6-42ef-b779-2955943cdc45	cancelled	0	2019-12-31 23:59:54.587158+00	waiting	0	[]	\N	8e9c4df4-e606-4230-bf18-0a78a7749230	1
998f34c7-57c1-431e-bb1a-1eba9ca8b7bc	paid	0	2019-12-31 23:59:56.260381+00	waiting	0	[]	\N	0799fc23-5f84-4930-8f46-ed313a831bd3	1
\.
COPY public.warehouse_parcel (id, line, carrier, tracking_number, tracking_url, state, problem, order_id, file_id) FROM stdin;
2	3	UPS	1Z999001		ready		56ee9d5a-50b5-4dd5-9b53-453717d991da	cd367afc-4358-4087-a108-32e0cf27f231
3	2	UPS	1Z999002		ready		3c1bdac6-73ba-44b9-86ae-ce06fe1e3314	d210e6af-5563-4a92-95b4-7c8adad32363
1	2	UPS	1Z999000		shipped		87934941-36a0-45cc-81d8-efbda272adc4	cd367afc-4358-4087-a108-32e0cf27f231
\.
COPY public.warehouse_trackingfile (id, name, notes, uploaded_at, confirmed_by_id) FROM stdin;
d210e6af-5563-4a92-95b4-7c8adad32363	parcels.csv	[]	2019-12-31 23:59:53.221712+00	\N
cd367afc-4358-4087-a108-32e0cf27f231	parcels.csv	[]	2019-12-31 23:59:53.214916+00	5
\.
COPY public.warehouse_webhook (id, url, events, is_active, is_warehouse, secret, resting_until) FROM stdin;
1	https://warehouse.invalid/orders	{paid,shipped,refunded,cancelled,expired,disputed}	t	f	whsec_egJNJ4aAr9SkQTu8eP1D7Yr5MVVo+Cz+vEVu0n9xKmw=	\N
\.
SELECT pg_catalog.setval('public.access_accesscode_id_seq', 2, true);
SELECT pg_catalog.setval('public.access_grant_id_seq', 3, true);
SELECT pg_catalog.setval('public.access_invitation_id_seq', 1, true);
SELECT pg_catalog.setval('public.account_emailaddress_id_seq', 18, true);
SELECT pg_catalog.setval('public.account_emailconfirmation_id_seq', 1, false);
SELECT pg_catalog.setval('public.accounts_formermailbox_id_seq', 1, true);
SELECT pg_catalog.setval('public.accounts_user_groups_id_seq', 1, true);
SELECT pg_catalog.setval('public.accounts_user_id_seq', 17, true);
SELECT pg_catalog.setval('public.accounts_user_user_permissions_id_seq', 1, false);
SELECT pg_catalog.setval('public.auth_group_id_seq', 4, true);
SELECT pg_catalog.setval('public.auth_group_permissions_id_seq', 100, true);
SELECT pg_catalog.setval('public.auth_permission_id_seq', 134, true);
SELECT pg_catalog.setval('public.catalog_product_id_seq', 17, true);
SELECT pg_catalog.setval('public.catalog_productimage_id_seq', 2, true);
SELECT pg_catalog.setval('public.catalog_variant_id_seq', 17, true);
SELECT pg_catalog.setval('public.dashboard_journalentry_id_seq', 4, true);
SELECT pg_catalog.setval('public.django_admin_log_id_seq', 3, true);
SELECT pg_catalog.setval('public.django_content_type_id_seq', 50, true);
SELECT pg_catalog.setval('public.django_migrations_id_seq', 67, true);
SELECT pg_catalog.setval('public.entries_entry_id_seq', 9, true);
SELECT pg_catalog.setval('public.entries_reminder_id_seq', 2, true);
SELECT pg_catalog.setval('public.inventory_stockadjustment_id_seq', 20, true);
SELECT pg_catalog.setval('public.jobs_jobrun_id_seq', 15, true);
SELECT pg_catalog.setval('public.mfa_authenticator_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_orderline_id_seq', 27, true);
SELECT pg_catalog.setval('public.outbox_outboxmessage_id_seq', 56, true);
SELECT pg_catalog.setval('public.pages_page_id_seq', 1, true);
SELECT pg_catalog.setval('public.pages_pageversion_id_seq', 2, true);
SELECT pg_catalog.setval('public.payments_webhookevent_id_seq', 14, true);
SELECT pg_catalog.setval('public.pricing_discountcode_id_seq', 1, true);
SELECT pg_catalog.setval('public.pricing_shippingrate_id_seq', 2, true);
SELECT pg_catalog.setval('public.pricing_taxrate_id_seq', 2, true);
SELECT pg_catalog.setval('public.sales_offer_id_seq', 17, true);
SELECT pg_catalog.setval('public.sales_sale_id_seq', 15, true);
SELECT pg_catalog.setval('public.warehouse_apiaction_id_seq', 2, true);
SELECT pg_catalog.setval('public.warehouse_apikey_id_seq', 3, true);
SELECT pg_catalog.setval('public.warehouse_batch_id_seq', 1, true);
SELECT pg_catalog.setval('public.warehouse_parcel_id_seq', 3, true);
SELECT pg_catalog.setval('public.warehouse_webhook_id_seq', 1, true);
ALTER TABLE ONLY public.access_accesscode
    ADD CONSTRAINT access_accesscode_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.access_grant
    ADD CONSTRAINT access_grant_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.access_invitation
    ADD CONSTRAINT access_invitation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.account_emailaddress
    ADD CONSTRAINT account_emailaddress_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.account_emailaddress
    ADD CONSTRAINT account_emailaddress_user_id_email_987c8728_uniq UNIQUE (user_id, email);
ALTER TABLE ONLY public.account_emailconfirmation
    ADD CONSTRAINT account_emailconfirmation_key_key UNIQUE (key);
ALTER TABLE ONLY public.account_emailconfirmation
    ADD CONSTRAINT account_emailconfirmation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_formermailbox
    ADD CONSTRAINT accounts_formermailbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_user
    ADD CONSTRAINT accounts_user_email_key UNIQUE (email);
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_user_id_group_id_59c0b32f_uniq UNIQUE (user_id, group_id);
ALTER TABLE ONLY public.accounts_user
    ADD CONSTRAINT accounts_user_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_permi_user_id_permission_id_2ab516c2_uniq UNIQUE (user_id, permission_id);
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_permissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.auth_group
    ADD CONSTRAINT auth_group_name_key UNIQUE (name);
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissions_group_id_permission_id_0cd325b0_uniq UNIQUE (group_id, permission_id);
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.auth_group
    ADD CONSTRAINT auth_group_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.auth_permission
    ADD CONSTRAINT auth_permission_content_type_id_codename_01ab375a_uniq UNIQUE (content_type_id, codename);
ALTER TABLE ONLY public.auth_permission
    ADD CONSTRAINT auth_permission_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.backups_lastbackup
    ADD CONSTRAINT backups_lastbackup_pkey PRIMARY KEY (part);
ALTER TABLE ONLY public.catalog_import
    ADD CONSTRAINT catalog_import_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_pricecurrency
    ADD CONSTRAINT catalog_pricecurrency_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_product
    ADD CONSTRAINT catalog_product_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_productimage
    ADD CONSTRAINT catalog_productimage_file_key UNIQUE (file);
ALTER TABLE ONLY public.catalog_productimage
    ADD CONSTRAINT catalog_productimage_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_upload
    ADD CONSTRAINT catalog_upload_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_sku_key UNIQUE (sku);
ALTER TABLE ONLY public.dashboard_journalentry
    ADD CONSTRAINT dashboard_journalentry_key_key UNIQUE (key);
ALTER TABLE ONLY public.dashboard_journalentry
    ADD CONSTRAINT dashboard_journalentry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.dashboard_latestaudit
    ADD CONSTRAINT dashboard_latestaudit_pkey PRIMARY KEY (sale_id);
ALTER TABLE ONLY public.django_admin_log
    ADD CONSTRAINT django_admin_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.django_content_type
    ADD CONSTRAINT django_content_type_app_label_model_76bd3d3b_uniq UNIQUE (app_label, model);
ALTER TABLE ONLY public.django_content_type
    ADD CONSTRAINT django_content_type_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.django_migrations
    ADD CONSTRAINT django_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.entries_draw
    ADD CONSTRAINT entries_draw_pkey PRIMARY KEY (sale_id);
ALTER TABLE ONLY public.entries_drawnlist
    ADD CONSTRAINT entries_drawnlist_pkey PRIMARY KEY (draw_id);
ALTER TABLE ONLY public.entries_entry
    ADD CONSTRAINT entries_entry_order_id_key UNIQUE (order_id);
ALTER TABLE ONLY public.entries_entry
    ADD CONSTRAINT entries_entry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.entries_reminder
    ADD CONSTRAINT entries_reminder_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_stock
    ADD CONSTRAINT inventory_stock_pkey PRIMARY KEY (offer_id);
ALTER TABLE ONLY public.inventory_stockadjustment
    ADD CONSTRAINT inventory_stockadjustment_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.jobs_jobrun
    ADD CONSTRAINT jobs_jobrun_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.mfa_authenticator
    ADD CONSTRAINT mfa_authenticator_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pricing_discountcode
    ADD CONSTRAINT one_discount_for_a_code UNIQUE NULLS NOT DISTINCT (code, sale_id);
ALTER TABLE ONLY public.access_grant
    ADD CONSTRAINT one_grant_for_a_customer UNIQUE (sale_id, customer_id);
ALTER TABLE ONLY public.access_accesscode
    ADD CONSTRAINT one_of_each_code_in_a_sale UNIQUE (sale_id, code);
ALTER TABLE ONLY public.sales_offer
    ADD CONSTRAINT one_offer_for_a_variant_in_a_sale UNIQUE (sale_id, variant_id);
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT one_order_for_a_key UNIQUE (customer_id, idempotency_key);
ALTER TABLE ONLY public.pricing_taxrate
    ADD CONSTRAINT one_rate_for_a_tax_in_a_place UNIQUE NULLS NOT DISTINCT (country, region, name, sale_id);
ALTER TABLE ONLY public.entries_reminder
    ADD CONSTRAINT one_reminder_of_a_sale UNIQUE (sale_id, customer_id);
ALTER TABLE ONLY public.payments_webhookevent
    ADD CONSTRAINT one_row_for_an_event UNIQUE (gateway, event_id);
ALTER TABLE ONLY public.jobs_jobrun
    ADD CONSTRAINT one_run_per_scheduled_time UNIQUE (job, scheduled_for);
ALTER TABLE ONLY public.orders_address
    ADD CONSTRAINT orders_address_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.outbox_outboxmessage
    ADD CONSTRAINT outbox_outboxmessage_key_key UNIQUE (key);
ALTER TABLE ONLY public.outbox_outboxmessage
    ADD CONSTRAINT outbox_outboxmessage_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pages_page
    ADD CONSTRAINT pages_page_kind_key UNIQUE (kind);
ALTER TABLE ONLY public.pages_page
    ADD CONSTRAINT pages_page_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pages_pageversion
    ADD CONSTRAINT pages_pageversion_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_payment
    ADD CONSTRAINT payments_payment_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_refund
    ADD CONSTRAINT payments_refund_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_webhookevent
    ADD CONSTRAINT payments_webhookevent_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pricing_codeuse
    ADD CONSTRAINT pricing_codeuse_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY public.pricing_discountcode
    ADD CONSTRAINT pricing_discountcode_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pricing_shippingrate
    ADD CONSTRAINT pricing_shippingrate_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pricing_taxrate
    ADD CONSTRAINT pricing_taxrate_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sales_offer
    ADD CONSTRAINT sales_offer_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sales_sale
    ADD CONSTRAINT sales_sale_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sales_sale
    ADD CONSTRAINT sales_sale_slug_key UNIQUE (slug);
ALTER TABLE ONLY public.warehouse_apiaction
    ADD CONSTRAINT warehouse_apiaction_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.warehouse_apikey
    ADD CONSTRAINT warehouse_apikey_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.warehouse_apikey
    ADD CONSTRAINT warehouse_apikey_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.warehouse_batch
    ADD CONSTRAINT warehouse_batch_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.warehouse_batch
    ADD CONSTRAINT warehouse_batch_sent_at_key UNIQUE (sent_at);
ALTER TABLE ONLY public.warehouse_delivery
    ADD CONSTRAINT warehouse_delivery_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.warehouse_parcel
    ADD CONSTRAINT warehouse_parcel_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.warehouse_trackingfile
    ADD CONSTRAINT warehouse_trackingfile_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.warehouse_webhook
    ADD CONSTRAINT warehouse_webhook_pkey PRIMARY KEY (id);
CREATE INDEX access_accesscode_used_by_id_a14df607 ON public.access_accesscode USING btree (used_by_id);
CREATE INDEX access_grant_customer_id_ca84d691 ON public.access_grant USING btree (customer_id);
CREATE INDEX access_invitation_sale_id_07250336 ON public.access_invitation USING btree (sale_id);
CREATE INDEX account_emailaddress_email_03be32b2 ON public.account_emailaddress USING btree (email);
CREATE INDEX account_emailaddress_email_03be32b2_like ON public.account_emailaddress USING btree (email varchar_pattern_ops);
CREATE INDEX account_emailaddress_user_id_2c513194 ON public.account_emailaddress USING btree (user_id);
CREATE INDEX account_emailconfirmation_email_address_id_5b7f8c58 ON public.account_emailconfirmation USING btree (email_address_id);
CREATE INDEX account_emailconfirmation_key_f43612bd_like ON public.account_emailconfirmation USING btree (key varchar_pattern_ops);
CREATE INDEX accounts_formermailbox_mailbox_adea2dba ON public.accounts_formermailbox USING btree (mailbox);
CREATE INDEX accounts_formermailbox_mailbox_adea2dba_like ON public.accounts_formermailbox USING btree (mailbox varchar_pattern_ops);
CREATE INDEX accounts_formermailbox_user_id_28a5a032 ON public.accounts_formermailbox USING btree (user_id);
CREATE INDEX accounts_user_email_b2644a56_like ON public.accounts_user USING btree (email varchar_pattern_ops);
CREATE INDEX accounts_user_groups_group_id_bd11a704 ON public.accounts_user_groups USING btree (group_id);
CREATE INDEX accounts_user_groups_user_id_52b62117 ON public.accounts_user_groups USING btree (user_id);
CREATE INDEX accounts_user_user_permissions_permission_id_113bb443 ON public.accounts_user_user_permissions USING btree (permission_id);
CREATE INDEX accounts_user_user_permissions_user_id_e4f0a161 ON public.accounts_user_user_permissions USING btree (user_id);
CREATE INDEX addresses_by_plain_name ON public.orders_address USING gin (public.name_vector((name)::text)) WITH (fastupdate=off);
CREATE INDEX auth_group_name_a6ea08ec_like ON public.auth_group USING btree (name varchar_pattern_ops);
CREATE INDEX auth_group_permissions_group_id_b120cbf9 ON public.auth_group_permissions USING btree (group_id);
CREATE INDEX auth_group_permissions_permission_id_84c5c92e ON public.auth_group_permissions USING btree (permission_id);
CREATE INDEX auth_permission_content_type_id_2f476e4b ON public.auth_permission USING btree (content_type_id);
CREATE INDEX backups_lastbackup_part_1b43b539_like ON public.backups_lastbackup USING btree (part varchar_pattern_ops);
CREATE INDEX catalog_productimage_file_ea00a5f3_like ON public.catalog_productimage USING btree (file varchar_pattern_ops);
CREATE INDEX catalog_productimage_product_id_1f42dd8c ON public.catalog_productimage USING btree (product_id);
CREATE INDEX catalog_upload_name_2ed11d9d_like ON public.catalog_upload USING btree (name varchar_pattern_ops);
CREATE INDEX catalog_variant_image_id_d10544da ON public.catalog_variant USING btree (image_id);
CREATE INDEX catalog_variant_product_id_8a21d193 ON public.catalog_variant USING btree (product_id);
CREATE INDEX catalog_variant_sku_92777037_like ON public.catalog_variant USING btree (sku varchar_pattern_ops);
CREATE INDEX dashboard_journalentry_made_by_id_724e61f8 ON public.dashboard_journalentry USING btree (made_by_id);
CREATE INDEX dashboard_journalentry_sale_id_4e8401ff ON public.dashboard_journalentry USING btree (sale_id);
CREATE INDEX django_admin_log_content_type_id_c4bce8eb ON public.django_admin_log USING btree (content_type_id);
CREATE INDEX django_admin_log_user_id_c564eba6 ON public.django_admin_log USING btree (user_id);
CREATE INDEX entries_entry_offer_id_0705f29f ON public.entries_entry USING btree (offer_id);
CREATE INDEX entries_entry_sale_id_e85545b5 ON public.entries_entry USING btree (sale_id);
CREATE INDEX entries_of_a_customer ON public.entries_entry USING btree (customer_id, sale_id);
CREATE INDEX entries_reminder_customer_id_04dd1cd8 ON public.entries_reminder USING btree (customer_id);
CREATE INDEX entries_to_be_drawn ON public.entries_entry USING btree (sale_id) WHERE ((state)::text = 'entered'::text);
CREATE INDEX failed_deliveries ON public.warehouse_delivery USING btree (webhook_id) WHERE ((state)::text = 'failed'::text);
CREATE INDEX holds_of_a_sale ON public.orders_order USING btree (sale_id, expires_at) WHERE ((status)::text = 'held'::text);
CREATE INDEX inventory_stockadjustment_made_by_id_6e1649cf ON public.inventory_stockadjustment USING btree (made_by_id);
CREATE INDEX inventory_stockadjustment_offer_id_23e27e09 ON public.inventory_stockadjustment USING btree (offer_id);
CREATE INDEX line_of_an_offer ON public.entries_entry USING btree (offer_id, place, id) WHERE ((state)::text = 'waiting'::text);
CREATE INDEX mfa_authenticator_user_id_0c3a50c0 ON public.mfa_authenticator USING btree (user_id);
CREATE UNIQUE INDEX one_invitation_for_a_mailbox ON public.access_invitation USING btree (public.mailbox_of((email)::text), sale_id);
CREATE UNIQUE INDEX one_open_and_one_paid_payment_for_an_order ON public.payments_payment USING btree (order_id, state) WHERE ((state)::text = ANY ((ARRAY['open'::character varying, 'paid'::character varying])::text[]));
CREATE UNIQUE INDEX one_open_run_per_job ON public.jobs_jobrun USING btree (job) WHERE (finished_at IS NULL);
CREATE UNIQUE INDEX one_refund_for_a_key ON public.payments_refund USING btree (order_id, key) WHERE (NOT ((key)::text = ''::text));
CREATE INDEX orders_by_tracking_number ON public.orders_order USING btree (upper((tracking_number)::text)) WHERE ((tracking_number)::text <> ''::text);
CREATE INDEX orders_of_a_sale ON public.orders_order USING btree (sale_id, created_at);
CREATE INDEX orders_orderline_offer_id_1c143a44 ON public.orders_orderline USING btree (offer_id);
CREATE INDEX orders_orderline_order_id_17f8f3ef ON public.orders_orderline USING btree (order_id);
CREATE INDEX outbox_open_by_queue ON public.outbox_outboxmessage USING btree (handler, urgent, due_at) WHERE (finished_at IS NULL);
CREATE INDEX outbox_outboxmessage_key_58be1415_like ON public.outbox_outboxmessage USING btree (key varchar_pattern_ops);
CREATE INDEX outbox_parked ON public.outbox_outboxmessage USING btree (id) WHERE ((state)::text = 'failed'::text);
CREATE INDEX outbox_refused ON public.outbox_outboxmessage USING btree (finished_at) WHERE ((state)::text = 'refused'::text);
CREATE INDEX pages_page_kind_9a5fa918_like ON public.pages_page USING btree (kind varchar_pattern_ops);
CREATE INDEX payments_by_state ON public.payments_payment USING btree (state, changed_at);
CREATE INDEX payments_payment_order_id_22c479b7 ON public.payments_payment USING btree (order_id);
CREATE INDEX payments_refund_order_id_ae6ad322 ON public.payments_refund USING btree (order_id);
CREATE INDEX payments_refund_payment_id_a70693f7 ON public.payments_refund USING btree (payment_id);
CREATE INDEX payments_webhookevent_payment_id_0cbcd3f3 ON public.payments_webhookevent USING btree (payment_id);
CREATE INDEX pricing_codeuse_code_id_125d752a ON public.pricing_codeuse USING btree (code_id);
CREATE INDEX pricing_discountcode_sale_id_9b01065b ON public.pricing_discountcode USING btree (sale_id);
CREATE INDEX pricing_shippingrate_sale_id_b67de64b ON public.pricing_shippingrate USING btree (sale_id);
CREATE INDEX pricing_taxrate_sale_id_88e738aa ON public.pricing_taxrate USING btree (sale_id);
CREATE INDEX sales_offer_sale_id_8ca6485b ON public.sales_offer USING btree (sale_id);
CREATE INDEX sales_offer_variant_id_416b989d ON public.sales_offer USING btree (variant_id);
CREATE INDEX sales_sale_slug_6ced63c0_like ON public.sales_sale USING btree (slug varchar_pattern_ops);
CREATE UNIQUE INDEX unique_authenticator_type ON public.mfa_authenticator USING btree (user_id, type) WHERE ((type)::text = ANY ((ARRAY['totp'::character varying, 'recovery_codes'::character varying])::text[]));
CREATE UNIQUE INDEX unique_primary_email ON public.account_emailaddress USING btree (user_id, "primary") WHERE "primary";
CREATE UNIQUE INDEX unique_verified_email ON public.account_emailaddress USING btree (email) WHERE verified;
CREATE INDEX users_of_a_mailbox ON public.accounts_user USING btree (public.mailbox_of((email)::text));
CREATE INDEX warehouse_apiaction_key_id_31e8aea6 ON public.warehouse_apiaction USING btree (key_id);
CREATE INDEX warehouse_apiaction_order_id_232f4e44 ON public.warehouse_apiaction USING btree (order_id);
CREATE INDEX warehouse_apikey_digest_622270ea_like ON public.warehouse_apikey USING btree (digest varchar_pattern_ops);
CREATE INDEX warehouse_apikey_role_id_cf6d0790 ON public.warehouse_apikey USING btree (role_id);
CREATE INDEX warehouse_batch_sent_by_id_548e27c6 ON public.warehouse_batch USING btree (sent_by_id);
CREATE INDEX warehouse_delivery_happened_at_00128355 ON public.warehouse_delivery USING btree (happened_at);
CREATE INDEX warehouse_delivery_order_id_aff98c77 ON public.warehouse_delivery USING btree (order_id);
CREATE INDEX warehouse_delivery_webhook_id_dc364986 ON public.warehouse_delivery USING btree (webhook_id);
CREATE INDEX warehouse_parcel_file_id_62d61fa7 ON public.warehouse_parcel USING btree (file_id);
CREATE INDEX warehouse_parcel_order_id_9a249c90 ON public.warehouse_parcel USING btree (order_id);
CREATE INDEX warehouse_trackingfile_confirmed_by_id_bef17d5d ON public.warehouse_trackingfile USING btree (confirmed_by_id);
ALTER TABLE ONLY public.access_accesscode
    ADD CONSTRAINT access_accesscode_sale_id_5d145f34_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.access_accesscode
    ADD CONSTRAINT access_accesscode_used_by_id_a14df607_fk_accounts_user_id FOREIGN KEY (used_by_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.access_grant
    ADD CONSTRAINT access_grant_customer_id_ca84d691_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.access_grant
    ADD CONSTRAINT access_grant_sale_id_e78d372a_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.access_invitation
    ADD CONSTRAINT access_invitation_sale_id_07250336_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.account_emailaddress
    ADD CONSTRAINT account_emailaddress_user_id_2c513194_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.account_emailconfirmation
    ADD CONSTRAINT account_emailconfirm_email_address_id_5b7f8c58_fk_account_e FOREIGN KEY (email_address_id) REFERENCES public.account_emailaddress(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_formermailbox
    ADD CONSTRAINT accounts_formermailbox_user_id_28a5a032_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_group_id_bd11a704_fk_auth_group_id FOREIGN KEY (group_id) REFERENCES public.auth_group(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_user_id_52b62117_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_p_permission_id_113bb443_fk_auth_perm FOREIGN KEY (permission_id) REFERENCES public.auth_permission(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_p_user_id_e4f0a161_fk_accounts_ FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissio_permission_id_84c5c92e_fk_auth_perm FOREIGN KEY (permission_id) REFERENCES public.auth_permission(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissions_group_id_b120cbf9_fk_auth_group_id FOREIGN KEY (group_id) REFERENCES public.auth_group(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.auth_permission
    ADD CONSTRAINT auth_permission_content_type_id_2f476e4b_fk_django_co FOREIGN KEY (content_type_id) REFERENCES public.django_content_type(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_productimage
    ADD CONSTRAINT catalog_productimage_product_id_1f42dd8c_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_image_id_d10544da_fk_catalog_productimage_id FOREIGN KEY (image_id) REFERENCES public.catalog_productimage(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_product_id_8a21d193_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.dashboard_journalentry
    ADD CONSTRAINT dashboard_journalentry_made_by_id_724e61f8_fk_accounts_user_id FOREIGN KEY (made_by_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.dashboard_journalentry
    ADD CONSTRAINT dashboard_journalentry_sale_id_4e8401ff_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.dashboard_latestaudit
    ADD CONSTRAINT dashboard_latestaudit_sale_id_eb915be0_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.django_admin_log
    ADD CONSTRAINT django_admin_log_content_type_id_c4bce8eb_fk_django_co FOREIGN KEY (content_type_id) REFERENCES public.django_content_type(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.django_admin_log
    ADD CONSTRAINT django_admin_log_user_id_c564eba6_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_draw
    ADD CONSTRAINT entries_draw_sale_id_7acc11b7_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_drawnlist
    ADD CONSTRAINT entries_drawnlist_draw_id_2adb4a64_fk_entries_draw_sale_id FOREIGN KEY (draw_id) REFERENCES public.entries_draw(sale_id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_entry
    ADD CONSTRAINT entries_entry_customer_id_4bed6664_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_entry
    ADD CONSTRAINT entries_entry_offer_id_0705f29f_fk_sales_offer_id FOREIGN KEY (offer_id) REFERENCES public.sales_offer(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_entry
    ADD CONSTRAINT entries_entry_order_id_d93f7944_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_entry
    ADD CONSTRAINT entries_entry_sale_id_e85545b5_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_reminder
    ADD CONSTRAINT entries_reminder_customer_id_04dd1cd8_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.entries_reminder
    ADD CONSTRAINT entries_reminder_sale_id_b1086d18_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.inventory_stock
    ADD CONSTRAINT inventory_stock_offer_id_5a849e77_fk_sales_offer_id FOREIGN KEY (offer_id) REFERENCES public.sales_offer(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.inventory_stockadjustment
    ADD CONSTRAINT inventory_stockadjus_made_by_id_6e1649cf_fk_accounts_ FOREIGN KEY (made_by_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.inventory_stockadjustment
    ADD CONSTRAINT inventory_stockadjustment_offer_id_23e27e09_fk_sales_offer_id FOREIGN KEY (offer_id) REFERENCES public.sales_offer(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.mfa_authenticator
    ADD CONSTRAINT mfa_authenticator_user_id_0c3a50c0_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_address
    ADD CONSTRAINT orders_address_order_id_9439af78_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_customer_id_0b76f6a4_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_sale_id_eeb1c28d_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_terms_id_aae532ef_fk_pages_pageversion_id FOREIGN KEY (terms_id) REFERENCES public.pages_pageversion(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_offer_id_1c143a44_fk_sales_offer_id FOREIGN KEY (offer_id) REFERENCES public.sales_offer(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_order_id_17f8f3ef_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_payment
    ADD CONSTRAINT payments_payment_order_id_22c479b7_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_refund
    ADD CONSTRAINT payments_refund_order_id_ae6ad322_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_refund
    ADD CONSTRAINT payments_refund_payment_id_a70693f7_fk_payments_payment_id FOREIGN KEY (payment_id) REFERENCES public.payments_payment(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_webhookevent
    ADD CONSTRAINT payments_webhookeven_payment_id_0cbcd3f3_fk_payments_ FOREIGN KEY (payment_id) REFERENCES public.payments_payment(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.pricing_codeuse
    ADD CONSTRAINT pricing_codeuse_code_id_125d752a_fk_pricing_discountcode_id FOREIGN KEY (code_id) REFERENCES public.pricing_discountcode(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.pricing_codeuse
    ADD CONSTRAINT pricing_codeuse_order_id_c84e6e24_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.pricing_discountcode
    ADD CONSTRAINT pricing_discountcode_sale_id_9b01065b_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.pricing_shippingrate
    ADD CONSTRAINT pricing_shippingrate_sale_id_b67de64b_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.pricing_taxrate
    ADD CONSTRAINT pricing_taxrate_sale_id_88e738aa_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.sales_offer
    ADD CONSTRAINT sales_offer_sale_id_8ca6485b_fk_sales_sale_id FOREIGN KEY (sale_id) REFERENCES public.sales_sale(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.sales_offer
    ADD CONSTRAINT sales_offer_variant_id_416b989d_fk_catalog_variant_id FOREIGN KEY (variant_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_apiaction
    ADD CONSTRAINT warehouse_apiaction_key_id_31e8aea6_fk_warehouse_apikey_id FOREIGN KEY (key_id) REFERENCES public.warehouse_apikey(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_apiaction
    ADD CONSTRAINT warehouse_apiaction_order_id_232f4e44_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_apikey
    ADD CONSTRAINT warehouse_apikey_role_id_cf6d0790_fk_auth_group_id FOREIGN KEY (role_id) REFERENCES public.auth_group(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_batch
    ADD CONSTRAINT warehouse_batch_sent_by_id_548e27c6_fk_accounts_user_id FOREIGN KEY (sent_by_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_delivery
    ADD CONSTRAINT warehouse_delivery_order_id_aff98c77_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_delivery
    ADD CONSTRAINT warehouse_delivery_webhook_id_dc364986_fk_warehouse_webhook_id FOREIGN KEY (webhook_id) REFERENCES public.warehouse_webhook(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_parcel
    ADD CONSTRAINT warehouse_parcel_file_id_62d61fa7_fk_warehouse_trackingfile_id FOREIGN KEY (file_id) REFERENCES public.warehouse_trackingfile(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_parcel
    ADD CONSTRAINT warehouse_parcel_order_id_9a249c90_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.warehouse_trackingfile
    ADD CONSTRAINT warehouse_trackingfi_confirmed_by_id_bef17d5d_fk_accounts_ FOREIGN KEY (confirmed_by_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
