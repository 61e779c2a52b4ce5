//! The record of who wrote what.
