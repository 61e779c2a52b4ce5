//! Fetches what articles cite and runs the text checks, with no database.
