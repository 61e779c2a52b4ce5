-- Keeping watch: the drills, and the messages to people.

CREATE TABLE drills (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ran_at timestamptz NOT NULL,
    trials jsonb NOT NULL
);

-- A message is committed before it is sent, so one that fails is tried again.
CREATE TABLE messages (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel text NOT NULL,
    message jsonb NOT NULL,
    created_at timestamptz NOT NULL,
    trouble text
);
CREATE INDEX ON messages (channel, id);

-- The waits for approval that people have been told of.
CREATE TABLE requests (
    revision_id bigint NOT NULL,
    step integer NOT NULL,
    PRIMARY KEY (revision_id, step)
);
