PRAGMA journal_mode = WAL;
-- Commits outlive a killed process, without a wait for the disk on each one.
PRAGMA synchronous = NORMAL;

CREATE TABLE IF NOT EXISTS charges (
    number INTEGER PRIMARY KEY,
    reference TEXT NOT NULL UNIQUE,
    payment_id TEXT NOT NULL UNIQUE,
    order_id TEXT NOT NULL,
    amount INTEGER NOT NULL,
    currency TEXT NOT NULL,
    description TEXT NOT NULL,
    return_url TEXT NOT NULL,
    expires_at REAL NOT NULL,
    created_at REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    refunded INTEGER NOT NULL DEFAULT 0
);

-- What the page lists, as JSON.
CREATE TABLE IF NOT EXISTS bills (
    payment_id TEXT PRIMARY KEY,
    lines TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS part_refunds (
    reference TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (reference, key)
);

CREATE TABLE IF NOT EXISTS events (
    id TEXT PRIMARY KEY,
    reference TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS events_of_charge ON events (reference);

-- Copies of events that the shop has yet to accept.
CREATE TABLE IF NOT EXISTS deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id TEXT NOT NULL,
    due_at REAL NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS deliveries_by_time ON deliveries (due_at);
