-- The state machine. A revision's state changes only by a row appended to `transitions`.

-- The triggers below keep this search path, so that a temporary table cannot stand in for a real one.
SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

CREATE TABLE edges (
    from_state text NOT NULL,
    to_state text NOT NULL,
    required_checks text[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (from_state, to_state)
);

-- `submit` and `import` are the two ways in; no revision is ever in them.
INSERT INTO edges VALUES
    ('submit',      'draft',       DEFAULT),
    ('draft',       'verified',    '{secrets,markup,links,figures,headline,model}'),
    ('verified',    'ready',       '{approval,schedule}'),
    ('ready',       'published',   '{quota,live}'),
    ('ready',       'draft',       DEFAULT),
    ('draft',       'quarantined', DEFAULT),
    ('verified',    'quarantined', DEFAULT),
    ('ready',       'quarantined', DEFAULT),
    ('quarantined', 'draft',       DEFAULT),
    ('ready',       'retracted',   DEFAULT),
    ('published',   'retracted',   DEFAULT),
    ('draft',       'replaced',    DEFAULT),
    ('verified',    'replaced',    DEFAULT),
    ('ready',       'replaced',    DEFAULT),
    ('quarantined', 'replaced',    DEFAULT),
    ('published',   'replaced',    DEFAULT),
    ('import',      'published',   DEFAULT);

CREATE TABLE revisions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    slug text COLLATE "C" NOT NULL,
    sha256 text NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    -- The bytes of its text and images.
    size bigint NOT NULL,
    -- Where its bytes were last seen on disk, for messages.
    file text NOT NULL,
    task text,
    previous_id bigint REFERENCES revisions,
    kind text NOT NULL CHECK (kind IN ('article', 'correction', 'import')),
    submitted_at timestamptz NOT NULL,
    due_at timestamptz,
    -- Why a person must approve it, even on a site that asks for no approval.
    review_reason text
);
CREATE INDEX ON revisions (slug, id);

CREATE TABLE images (
    revision_id bigint NOT NULL REFERENCES revisions,
    path text NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (revision_id, path)
);

-- Its trigger stands in for the foreign keys, and costs one query for a whole batch.
CREATE TABLE transitions (
    revision_id bigint NOT NULL,
    step integer NOT NULL,
    from_state text NOT NULL,
    to_state text NOT NULL,
    actor text NOT NULL CONSTRAINT someone_acted CHECK (actor <> ''),
    reason text,
    occurred_at timestamptz NOT NULL,
    CONSTRAINT one_winner_per_step PRIMARY KEY (revision_id, step),
    CONSTRAINT setting_aside_has_a_reason
        CHECK (to_state NOT IN ('quarantined', 'retracted') OR coalesce(reason, '') <> '')
);

-- The newest row of each history, kept by `apply_transitions` and by nothing else.
CREATE TABLE standings (
    revision_id bigint PRIMARY KEY,
    slug text COLLATE "C" NOT NULL,
    state text NOT NULL,
    step integer NOT NULL,
    since timestamptz NOT NULL,
    -- The step at which it last entered `draft`. Older check results count for nothing.
    draft_step integer NOT NULL,
    -- When it was submitted, or last retried by a person.
    queued_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX one_in_flight_per_slug ON standings (slug)
    WHERE state IN ('draft', 'verified', 'ready', 'quarantined');
CREATE UNIQUE INDEX one_live_per_slug ON standings (slug) WHERE state = 'published';
CREATE INDEX closed_slugs ON standings (slug) WHERE state = 'retracted';
CREATE INDEX ON standings (state, revision_id);

CREATE TABLE state_counts (state text PRIMARY KEY, revisions bigint NOT NULL);

CREATE TABLE check_results (
    revision_id bigint NOT NULL,
    id bigint GENERATED ALWAYS AS IDENTITY,
    -- The revision's step when the check ran.
    step integer NOT NULL,
    check_name text NOT NULL,
    verdict text NOT NULL CHECK (verdict IN ('pass', 'hold', 'fail')),
    examined integer NOT NULL,
    findings jsonb NOT NULL,
    checked_at timestamptz NOT NULL,
    PRIMARY KEY (revision_id, id)
);

-- Waiting is not a state: a held revision keeps its own, and a row here says why.
CREATE TABLE holds (
    revision_id bigint PRIMARY KEY REFERENCES revisions,
    check_name text NOT NULL,
    reason text NOT NULL,
    help text,
    since timestamptz NOT NULL,
    -- Null where the next batch tries again.
    next_try_at timestamptz,
    failed_days integer NOT NULL,
    last_failed_on date
);
CREATE INDEX ON holds (check_name, since);

CREATE TABLE snapshots (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cited text NOT NULL,
    digest bytea NOT NULL UNIQUE,
    fetched jsonb NOT NULL,
    seen_at timestamptz NOT NULL
);
CREATE INDEX ON snapshots USING hash (cited);

-- What a revision's text was last judged against.
CREATE TABLE verdicts (
    revision_id bigint PRIMARY KEY,
    settings_digest text NOT NULL,
    snapshot_ids bigint[] NOT NULL,
    judged_at timestamptz NOT NULL
);

CREATE TABLE approvals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    revision_id bigint NOT NULL REFERENCES revisions,
    destination text NOT NULL,
    actor text NOT NULL,
    reason text,
    approved_at timestamptz NOT NULL,
    spent_at timestamptz
);
CREATE UNIQUE INDEX one_open_approval ON approvals (revision_id, destination) WHERE spent_at IS NULL;

CREATE TABLE waivers (
    slug text COLLATE "C" NOT NULL,
    finding_id text NOT NULL,
    actor text NOT NULL,
    reason text NOT NULL CHECK (reason <> ''),
    waived_at timestamptz NOT NULL,
    PRIMARY KEY (slug, finding_id)
);

-- What people did, with who and why, where no transition says it.
CREATE TABLE acts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL,
    slug text COLLATE "C",
    detail text,
    actor text NOT NULL,
    reason text,
    occurred_at timestamptz NOT NULL
);
CREATE INDEX ON acts (slug, id);
CREATE INDEX freeze_acts ON acts (id) WHERE kind IN ('freeze', 'restore', 'thaw');

CREATE VIEW current_freeze AS
SELECT * FROM (SELECT * FROM acts WHERE kind IN ('freeze', 'restore', 'thaw') ORDER BY id DESC LIMIT 1) latest
WHERE kind <> 'thaw';

-- The intent to put a revision up, or to take a page down. It is committed before anything is done.
CREATE TABLE deliveries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    revision_id bigint NOT NULL,
    destination text NOT NULL,
    -- `publish` decides the revision's state; `follow` repeats it at a further destination.
    purpose text NOT NULL CHECK (purpose IN ('publish', 'follow', 'remove')),
    takes_slot boolean NOT NULL,
    begun_at timestamptz NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    trouble text,
    outcome text CHECK (outcome IN ('confirmed', 'withdrawn', 'declined')),
    ended_at timestamptz,
    CONSTRAINT delivered_once UNIQUE (revision_id, purpose, destination),
    CONSTRAINT an_end_has_an_outcome CHECK ((outcome IS NULL) = (ended_at IS NULL))
);
CREATE INDEX open_deliveries ON deliveries (destination, id) WHERE ended_at IS NULL;

-- Slots used, by the quarter of an hour, which is as fine as time zones get. Kept by triggers.
CREATE TABLE slots_used (quarter timestamptz PRIMARY KEY, slots bigint NOT NULL);

-- What copydesk believes to be at each destination.
CREATE TABLE pages (
    slug text COLLATE "C" NOT NULL,
    destination text NOT NULL,
    -- A file, or the platform's id.
    locator text NOT NULL,
    -- Absolute, or relative to the site's base URL.
    url text NOT NULL,
    -- The digest of everything that copydesk put there, by name.
    parts jsonb NOT NULL,
    -- Null until the destination has confirmed a revision.
    revision_id bigint,
    is_up boolean NOT NULL DEFAULT false,
    published_at timestamptz,
    updated_at timestamptz,
    drift text,
    -- A difference that a person has seen and accepted.
    accepted_drift text,
    visited_at timestamptz,
    PRIMARY KEY (slug, destination)
);
CREATE INDEX ON pages USING hash (url);
CREATE INDEX drifted_pages ON pages (slug) WHERE drift IS NOT NULL;

CREATE TABLE announcements (
    slug text COLLATE "C" PRIMARY KEY,
    -- Set before the command runs, so that it never runs twice.
    begun_at timestamptz,
    has_ended boolean NOT NULL DEFAULT false,
    trouble text
);
CREATE INDEX unended_announcements ON announcements (begun_at) WHERE NOT has_ended;

-- The copies that copydesk wrote into the quarantine folder.
CREATE TABLE filings (
    revision_id bigint PRIMARY KEY,
    step integer NOT NULL,
    name text NOT NULL,
    digest text NOT NULL
);

CREATE TABLE batches (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    started_at timestamptz NOT NULL,
    -- Null where the batch is running or was killed.
    ended_at timestamptz,
    succeeded boolean NOT NULL DEFAULT false,
    report jsonb
);
CREATE INDEX successful_batches ON batches (id) WHERE succeeded;

-- A lease ends at its expiry, or as soon as the session that holds the advisory lock `holder` is gone.
CREATE TABLE leases (
    name text PRIMARY KEY,
    holder bigint NOT NULL,
    description text NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE FUNCTION has_lapsed(lease leases) RETURNS boolean LANGUAGE sql AS $$
    SELECT lease.expires_at <= clock_timestamp() OR pg_try_advisory_xact_lock_shared(lease.holder)
$$;

-- One row. Whoever changes a state locks it first, so the quota is counted and taken in one step.
CREATE TABLE site (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    first_seen_at timestamptz,
    -- The latest time that the pipeline has acted at. A clock far behind it is wrong.
    last_seen_at timestamptz,
    -- The digest of the sitemap when the deploy command last succeeded.
    deployed_sitemap text
);
INSERT INTO site DEFAULT VALUES;

CREATE FUNCTION apply_transitions() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    fault record;
    leaving boolean;
BEGIN
    PERFORM FROM site FOR UPDATE;

    -- Each look-up is a subquery of its own, so the plan is by index however stale the statistics are.
    SELECT * INTO fault FROM (
        SELECT t.revision_id, t.from_state, t.to_state, CASE
            WHEN e.to_state IS NULL THEN 'no such edge'
            WHEN r.id IS NULL THEN 'no such revision'
            WHEN t.from_state <> coalesce(s.state, CASE r.kind WHEN 'import' THEN 'import' ELSE 'submit' END)
                OR t.step <> coalesce(s.step, 0) + 1 THEN 'that is not where it stands'
            WHEN lacking.checks IS NOT NULL THEN 'no passing result for ' || lacking.checks
            WHEN t.from_state = 'ready' AND (d.id IS NOT NULL) <> (t.to_state IN ('published', 'retracted')) THEN
                CASE WHEN d.id IS NULL THEN 'no delivery has begun' ELSE 'its delivery has begun' END
            WHEN t.from_state = 'ready' AND t.to_state = 'published' AND d.outcome IS DISTINCT FROM 'confirmed'
                THEN 'its destination has not confirmed it'
            WHEN t.to_state IN ('draft', 'published')
                AND (SELECT true FROM standings WHERE slug = r.slug AND state = 'retracted' LIMIT 1)
                THEN 'its slug was retracted'
            WHEN t.to_state = 'replaced' AND t.revision_id = (SELECT max(id) FROM revisions WHERE slug = r.slug)
                THEN 'there is no newer revision'
        END AS cause
        FROM appended t
        LEFT JOIN edges e USING (from_state, to_state)
        LEFT JOIN LATERAL (SELECT id, slug, kind FROM revisions WHERE id = t.revision_id LIMIT 1) r ON true
        LEFT JOIN LATERAL (SELECT * FROM standings WHERE revision_id = t.revision_id LIMIT 1) s ON true
        LEFT JOIN LATERAL (
            SELECT * FROM deliveries
            WHERE t.from_state = 'ready' AND revision_id = t.revision_id AND purpose = 'publish' LIMIT 1
        ) d ON true
        LEFT JOIN LATERAL (
            SELECT string_agg(name, ', ') AS checks FROM unnest(e.required_checks) name
            WHERE 'pass' IS DISTINCT FROM (
                SELECT verdict FROM check_results
                WHERE revision_id = t.revision_id AND check_name = name AND step >= s.draft_step
                ORDER BY id DESC LIMIT 1)
        ) lacking ON true
        OFFSET 0
    ) judged WHERE cause IS NOT NULL LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format('revision %s cannot go from %s to %s: %s',
            fault.revision_id, fault.from_state, fault.to_state, fault.cause);
    END IF;

    -- Those that make way go first, because a slug has room for one revision in flight and one live.
    FOREACH leaving IN ARRAY ARRAY[true, false] LOOP
        INSERT INTO standings AS s
        SELECT t.revision_id, (SELECT slug FROM revisions WHERE id = t.revision_id),
               t.to_state, t.step, t.occurred_at, t.step, t.occurred_at
        FROM appended t WHERE (t.to_state = 'replaced') = leaving
        ON CONFLICT (revision_id) DO UPDATE SET
            state = excluded.state, step = excluded.step, since = excluded.since,
            draft_step = CASE excluded.state WHEN 'draft' THEN excluded.step ELSE s.draft_step END,
            queued_at = CASE s.state WHEN 'quarantined' THEN excluded.since ELSE s.queued_at END;
    END LOOP;

    SELECT t.revision_id INTO fault FROM appended t
    WHERE t.from_state = 'published' AND t.to_state = 'replaced' AND (
        SELECT revision_id FROM standings
        WHERE slug = (SELECT slug FROM revisions WHERE id = t.revision_id) AND state = 'published') IS NULL;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'revision %s cannot go from published to replaced: no newer revision is live', fault.revision_id);
    END IF;

    DELETE FROM holds WHERE revision_id = ANY (ARRAY(SELECT revision_id FROM appended));
    UPDATE approvals a SET spent_at = t.occurred_at FROM appended t
    WHERE a.revision_id = t.revision_id AND t.to_state = 'quarantined' AND a.spent_at IS NULL;

    INSERT INTO state_counts AS c
    SELECT state, sum(change) FROM appended, LATERAL (VALUES (from_state, -1), (to_state, 1)) moves (state, change)
    WHERE state NOT IN ('submit', 'import') GROUP BY state
    ON CONFLICT (state) DO UPDATE SET revisions = c.revisions + excluded.revisions;
    RETURN NULL;
END $$;

CREATE TRIGGER only_along_edges AFTER INSERT ON transitions
    REFERENCING NEW TABLE AS appended FOR EACH STATEMENT EXECUTE FUNCTION apply_transitions();

-- A worker acts on any delivery that it finds, so an intent needs the same proof as a transition.
CREATE FUNCTION begin_deliveries() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    fault record;
BEGIN
    PERFORM FROM site FOR UPDATE;

    SELECT * INTO fault FROM (
        SELECT d.revision_id, CASE
            WHEN s.state IS DISTINCT FROM
                CASE d.purpose WHEN 'publish' THEN 'ready' WHEN 'follow' THEN 'published' ELSE 'retracted' END
                THEN 'it is ' || coalesce(s.state, 'unknown')
            WHEN d.purpose <> 'publish' THEN NULL
            WHEN EXISTS (SELECT FROM current_freeze) THEN 'the site is frozen'
            WHEN 'pass' IS DISTINCT FROM (
                SELECT verdict FROM check_results
                WHERE revision_id = d.revision_id AND check_name = 'quota' AND step = s.step
                ORDER BY id DESC LIMIT 1) THEN 'no passing result for quota'
            WHEN NOT d.takes_slot AND (SELECT kind FROM revisions WHERE id = d.revision_id) = 'article'
                THEN 'a new article takes a slot'
        END AS cause
        FROM begun d
        LEFT JOIN LATERAL (SELECT * FROM standings WHERE revision_id = d.revision_id LIMIT 1) s ON true
        OFFSET 0
    ) judged WHERE cause IS NOT NULL LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'no such delivery of revision %s can begin: %s', fault.revision_id, fault.cause);
    END IF;

    UPDATE approvals a SET spent_at = d.begun_at FROM begun d
    WHERE a.revision_id = d.revision_id AND a.spent_at IS NULL;
    DELETE FROM holds WHERE revision_id = ANY (ARRAY(SELECT revision_id FROM begun));
    RETURN NULL;
END $$;

CREATE TRIGGER only_with_a_slot AFTER INSERT ON deliveries
    REFERENCING NEW TABLE AS begun FOR EACH STATEMENT EXECUTE FUNCTION begin_deliveries();

-- However a delivery ends, the page may have been up, so its slot stays used.
CREATE FUNCTION count_slots() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO slots_used AS u
    SELECT date_bin('15 minutes', ended_at, 'epoch'), count(*) FROM changed
    WHERE takes_slot AND ended_at IS NOT NULL GROUP BY 1
    ON CONFLICT (quarter) DO UPDATE SET slots = u.slots + excluded.slots;
    RETURN NULL;
END $$;

CREATE TRIGGER slots_stay_used AFTER UPDATE ON deliveries
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION count_slots();

-- A page that copydesk published and a database forgot has used a slot all the same. The detail is its date.
CREATE FUNCTION recount_slot() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO slots_used AS u VALUES (date_bin('15 minutes', NEW.detail::timestamptz, 'epoch'), 1)
    ON CONFLICT (quarter) DO UPDATE SET slots = u.slots + 1;
    RETURN NULL;
END $$;

CREATE TRIGGER slots_are_remembered AFTER INSERT ON acts
    FOR EACH ROW WHEN (NEW.kind = 'recover') EXECUTE FUNCTION recount_slot();

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = format('%s on %s is refused: %s', TG_OP, TG_TABLE_NAME, TG_ARGV[0]);
END $$;

CREATE FUNCTION has_entered(revision bigint) RETURNS boolean LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT EXISTS (SELECT FROM standings WHERE revision_id = revision)
$$;

CREATE TRIGGER come_with_the_text BEFORE INSERT ON images
    FOR EACH ROW WHEN (has_entered(NEW.revision_id)) EXECUTE FUNCTION refuse('a revision is immutable');
CREATE TRIGGER begins_open BEFORE INSERT ON deliveries
    FOR EACH ROW WHEN (NEW.ended_at IS NOT NULL) EXECUTE FUNCTION refuse('a delivery begins before it ends');
CREATE TRIGGER ends_once BEFORE UPDATE ON deliveries
    FOR EACH ROW WHEN (OLD.ended_at IS NOT NULL
        OR (OLD.revision_id, OLD.destination, OLD.purpose, OLD.takes_slot, OLD.begun_at)
        <> (NEW.revision_id, NEW.destination, NEW.purpose, NEW.takes_slot, NEW.begun_at))
    EXECUTE FUNCTION refuse('an intent is fixed, and ends once');
CREATE TRIGGER used_once BEFORE UPDATE ON approvals
    FOR EACH ROW WHEN (OLD.spent_at IS NOT NULL OR NEW.spent_at IS NULL)
    EXECUTE FUNCTION refuse('an approval is used once');
CREATE TRIGGER fixed BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON edges
    EXECUTE FUNCTION refuse('only a migration changes the machine');

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{revisions,images,transitions,check_results,waivers,acts}'::text[] LOOP
        EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
            EXECUTE FUNCTION refuse(''history is append-only'')', name);
    END LOOP;
    FOREACH name IN ARRAY '{deliveries,approvals}'::text[] LOOP
        EXECUTE format('CREATE TRIGGER kept BEFORE DELETE OR TRUNCATE ON %I
            EXECUTE FUNCTION refuse(''nothing is deleted'')', name);
    END LOOP;
    FOREACH name IN ARRAY '{standings,state_counts,slots_used}'::text[] LOOP
        EXECUTE format('CREATE TRIGGER derived BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON %I
            FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0)
            EXECUTE FUNCTION refuse(''it follows from the history'')', name);
    END LOOP;
END $$;
