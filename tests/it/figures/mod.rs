//! The figure and headline checks.
