//! Tests with outside programs. `make test-outside` installs them first.

mod agents;
mod sites;
