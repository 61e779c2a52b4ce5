-- Agents: their runs and tokens, what they spend, and the evidence of who wrote each revision.

-- An agent with its own scheduler has no runs; a row with no holder notes that one was refused or degraded.
CREATE TABLE runs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task text NOT NULL,
    started_at timestamptz NOT NULL,
    -- The advisory lock of the process that supervises it. An open run whose lock is free was killed.
    holder bigint,
    ended_at timestamptz,
    outcome text CHECK (outcome IN
        ('ok', 'degraded', 'produced_nothing', 'refused', 'busy', 'timed_out', 'over_budget', 'crashed')),
    detail text NOT NULL DEFAULT '',
    drafts bigint NOT NULL DEFAULT 0,
    calls bigint NOT NULL DEFAULT 0,
    tokens bigint NOT NULL DEFAULT 0,
    microdollars bigint NOT NULL DEFAULT 0,
    CONSTRAINT an_end_has_an_outcome CHECK ((outcome IS NULL) = (ended_at IS NULL))
);
CREATE INDEX ON runs (task, id);
CREATE INDEX ON runs (ended_at);
CREATE INDEX successful_runs ON runs (task, ended_at) WHERE outcome = 'ok';
CREATE INDEX open_runs ON runs (task) WHERE outcome IS NULL;

CREATE TABLE tokens (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sha256 bytea NOT NULL UNIQUE,
    kind text NOT NULL CHECK (kind IN ('run', 'agent', 'person')),
    -- A task, or a person's name.
    holder text NOT NULL CHECK (holder <> ''),
    run_id bigint UNIQUE REFERENCES runs,
    grants text[] NOT NULL,
    destinations text[] NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz,
    CONSTRAINT dies_with_its_run CHECK ((kind = 'run') = (run_id IS NOT NULL) AND (kind <> 'run' OR expires_at IS NOT NULL))
);
CREATE INDEX standing_tokens ON tokens (id) WHERE kind <> 'run';

-- Days are the site's. The totals include what is reserved for calls in flight.
CREATE TABLE daily_spend (
    day date NOT NULL,
    task text NOT NULL,
    calls bigint NOT NULL DEFAULT 0,
    tokens bigint NOT NULL DEFAULT 0,
    microdollars bigint NOT NULL DEFAULT 0,
    -- Calls whose cost is not in the total, because their model has no price.
    unpriced_calls bigint NOT NULL DEFAULT 0,
    degraded_calls bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (day, task)
);

-- Until a call is settled, its amounts are the worst case.
CREATE TABLE calls (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task text NOT NULL,
    run_id bigint,
    day date NOT NULL,
    begun_at timestamptz NOT NULL,
    provider text NOT NULL,
    requested_model text NOT NULL,
    tokens bigint NOT NULL,
    microdollars bigint NOT NULL,
    settled boolean NOT NULL DEFAULT false,
    -- Null where the provider did not answer.
    status integer,
    responding_models text[] NOT NULL DEFAULT '{}',
    usage_reported boolean NOT NULL DEFAULT false,
    unpriced boolean NOT NULL DEFAULT false,
    degraded boolean NOT NULL DEFAULT false
);
CREATE INDEX ON calls (begun_at);

-- Books a call if it fits every cap, in one round trip. Amounts and caps are {calls, tokens, microdollars}, and a
-- null cap is no cap. It answers with what was used before, and with a null id if the call does not fit.
CREATE FUNCTION reserve_call(
    call_task text, call_run bigint, call_day date, call_at timestamptz, call_provider text, call_model text,
    amount bigint[], day_caps bigint[], run_caps bigint[],
    OUT call_id bigint, OUT day_used bigint[], OUT run_used bigint[]
) LANGUAGE plpgsql AS $$
BEGIN
    LOOP
        SELECT ARRAY[calls, tokens, microdollars] INTO day_used FROM daily_spend
        WHERE day = call_day AND task = call_task FOR UPDATE;
        EXIT WHEN FOUND;
        INSERT INTO daily_spend (day, task) VALUES (call_day, call_task) ON CONFLICT DO NOTHING;
    END LOOP;
    IF call_run IS NOT NULL THEN
        SELECT ARRAY[calls, tokens, microdollars] INTO run_used FROM runs WHERE id = call_run FOR NO KEY UPDATE;
    END IF;
    -- Waiting for the disk would slow every call. The server writes this out within a second.
    PERFORM set_config('synchronous_commit', 'off', true);
    FOR kind IN 1..3 LOOP
        IF day_used[kind] + greatest(amount[kind], 1) > day_caps[kind]
            OR run_used[kind] + greatest(amount[kind], 1) > run_caps[kind] THEN
            RETURN;
        END IF;
    END LOOP;

    UPDATE daily_spend SET calls = calls + amount[1], tokens = tokens + amount[2], microdollars = microdollars + amount[3]
    WHERE day = call_day AND task = call_task;
    IF call_run IS NOT NULL THEN
        UPDATE runs SET calls = calls + amount[1], tokens = tokens + amount[2], microdollars = microdollars + amount[3]
        WHERE id = call_run;
    END IF;
    INSERT INTO calls (task, run_id, day, begun_at, provider, requested_model, tokens, microdollars)
    VALUES (call_task, call_run, call_day, call_at, call_provider, call_model, amount[2], amount[3])
    RETURNING id INTO call_id;
END $$;

-- What one model wrote in one response: through a task's gateway, or in a bundle of files that the operator gave.
CREATE TABLE outputs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task text,
    bundle text,
    produced_at timestamptz NOT NULL,
    model_kind text NOT NULL CHECK (model_kind IN ('recorded', 'routed')),
    model text NOT NULL,
    -- Eight bytes each, little-endian.
    fingerprints bytea NOT NULL,
    CONSTRAINT has_one_origin CHECK ((task IS NULL) <> (bundle IS NULL))
);
ALTER TABLE outputs ALTER fingerprints SET STORAGE EXTERNAL;
CREATE INDEX ON outputs (task, produced_at) WHERE task IS NOT NULL;
CREATE INDEX ON outputs (bundle) WHERE bundle IS NOT NULL;

-- One row for each time that a revision was submitted.
CREATE TABLE evidence (
    revision_id bigint NOT NULL,
    id bigint GENERATED ALWAYS AS IDENTITY,
    kind text NOT NULL CHECK (kind IN ('none', 'responses', 'model', 'human', 'run')),
    -- A bundle, a model, a person or a run.
    detail text NOT NULL,
    task text,
    actor text NOT NULL,
    given_at timestamptz NOT NULL,
    PRIMARY KEY (revision_id, id)
);
CREATE INDEX drafts_without_a_run ON evidence (task, given_at) WHERE kind IN ('none', 'responses', 'model');
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON evidence
    EXECUTE FUNCTION refuse('history is append-only');

-- Who wrote each word. It outlives the fingerprints that it was drawn from.
CREATE TABLE attributions (
    revision_id bigint PRIMARY KEY,
    -- The newest evidence that it takes into account.
    evidence_id bigint NOT NULL,
    -- The revision's own task, or that of the draft which a person edited.
    task text,
    attribution jsonb NOT NULL
);
