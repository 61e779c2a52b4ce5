-- The tasks that `run` has tried to put in a sandbox. The drill and `status` look only at theirs.
CREATE TABLE sandboxed_tasks (
    task text PRIMARY KEY,
    has_ever_started boolean NOT NULL,
    failed_last_time boolean NOT NULL
);

-- An agent lists its task's articles.
CREATE INDEX revisions_of_a_task ON revisions (task, id) WHERE task IS NOT NULL;
