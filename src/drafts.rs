//! Finds drafts on disk and reads them, within the limits.
